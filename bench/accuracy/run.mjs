// Measures links and wrong links. Usage: node bench/accuracy/run.mjs [--faults] [TOOL|short|long|neighbours|ordinary|held-out...]
// It needs g++ with GoogleTest, pytest, go, cargo and JUnit 4, and a built dist/.
import { triage } from '../../dist/index.js';
import { labelledPastes, TUNING_SETS } from './labelled.mjs';
import { realFailures } from './real-failures.mjs';
import { score } from './score.mjs';
import { TOOLS } from './tools.mjs';

const COUNTS = ['linked', 'repeats', 'wrong', 'alike', 'novel', 'equal', 'merged'];
const PASTE_SETS = [...TUNING_SETS, 'held-out'];
const names = process.argv.slice(2).filter((argument) => !argument.startsWith('--'));
const chosen = (name) => names.length === 0 || names.includes(name);

function printHeading(title) {
  console.log(
    `\n| ${title} | Linked | Wrongly linked | Of those, look-alikes | Equal fingerprint | Another cause's fingerprint |\n|---|---|---|---|---|---|`,
  );
}

function printRow(name, results) {
  const [linked, repeats, wrong, alike, novel, equal, merged] = COUNTS.map((key) =>
    results.reduce((sum, result) => sum + result[key], 0),
  );
  console.log(
    `| ${name} | ${linked}/${repeats} | ${wrong}/${novel} | ${alike} | ${equal}/${repeats} | ${merged}/${novel} |`,
  );
}

async function scoreRow(name, projects) {
  const results = [];
  for (const project of projects) results.push(await score(triage, project));
  printRow(name, results);
  return results;
}

const results = [];
const tools = TOOLS.filter(({ name }) => chosen(name));
if (tools.length > 0) printHeading('Real tool');
for (const tool of tools) results.push(...(await scoreRow(tool.name, [realFailures(tool)])));
if (tools.length > 0) printRow('**All**', results);

const sets = PASTE_SETS.filter(chosen);
if (sets.length > 0) printHeading('Model-labelled pastes');
for (const set of sets) results.push(...(await scoreRow(set, labelledPastes(set))));
if (process.argv.includes('--faults')) console.log(results.flatMap(({ faults }) => faults).join('\n'));
