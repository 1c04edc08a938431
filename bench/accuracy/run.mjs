// Measures links and wrong links. Usage: node bench/accuracy/run.mjs [--faults] [SET...]
// It needs g++ with GoogleTest, pytest, go, cargo and JUnit 4, and a built dist/.
import { triage } from '../../dist/index.js';
import { labelledPastes } from './labelled.mjs';
import { realFailures } from './real-failures.mjs';
import { score } from './score.mjs';
import { TOOLS } from './tools.mjs';

const COUNTS = ['linked', 'repeats', 'wrong', 'alike', 'novel', 'equal', 'merged'];
const names = process.argv.slice(2).filter((argument) => !argument.startsWith('--'));
const chosen = ({ name }) => names.length === 0 || names.includes(name);

function printRow({ name, linked, repeats, wrong, alike, novel, equal, merged }) {
  console.log(
    `| ${name} | ${linked}/${repeats} | ${wrong}/${novel} | ${alike} | ${equal}/${repeats} | ${merged}/${novel} |`,
  );
}

async function printTable(title, sets) {
  if (sets.length === 0) return;
  console.log(
    `\n| ${title} | Linked | Wrongly linked | Of those, look-alikes | Equal fingerprint | Another cause's fingerprint |\n|---|---|---|---|---|---|`,
  );
  const results = [];
  for (const set of sets) {
    results.push(await score(triage, set));
    printRow(results.at(-1));
  }
  const total = (key) => results.reduce((sum, result) => sum + result[key], 0);
  printRow({ name: '**All**', ...Object.fromEntries(COUNTS.map((key) => [key, total(key)])) });
  if (process.argv.includes('--faults')) console.log(results.flatMap(({ faults }) => faults).join('\n'));
}

await printTable('Real tool', TOOLS.filter(chosen).map(realFailures));
await printTable('Model-labelled pastes', labelledPastes().filter(chosen));
