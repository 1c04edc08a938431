// Rewrites src/link/overlap/fitted.json from the labelled pastes. It never reads the held-out ones.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { areStrangers, labelledPastes, TUNING_SETS } from '../labelled.mjs';
import { regress } from './regression.mjs';

const FITTED = new URL('../../../src/link/overlap/fitted.json', import.meta.url);
/** The share of projects that must print a word. */
const [COMMON, COMMONEST] = [0.07, 0.2];
const POINTS_PER_LOG_ODDS = 10;
/** A wrong link is worse than a missed one, so a link needs these odds. */
const ODDS_OF_A_LINK = 3;

async function loadInternals() {
  const entryPoints = [fileURLToPath(new URL('internals.mjs', import.meta.url))];
  const { outputFiles } = await build({ entryPoints, bundle: true, platform: 'node', format: 'esm', write: false });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].text).toString('base64')}`);
}

function save(fields) {
  writeFileSync(FITTED, `${JSON.stringify({ ...JSON.parse(readFileSync(FITTED, 'utf8')), ...fields }, null, 2)}\n`);
}

function commonWords({ isStock, maskNoise, wordsOf }, projects) {
  const counts = new Map();
  for (const { samples } of projects) {
    const words = samples.flatMap(({ log }) => log.split('\n')).flatMap((line) => wordsOf(maskNoise(line)));
    for (const word of new Set(words)) if (!isStock(word)) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const between = (low, high) =>
    [...counts]
      .filter(([, count]) => count >= low * projects.length && count < high * projects.length)
      .map(([word]) => word)
      .sort()
      .join(' ');
  return { commonestWords: between(COMMONEST, Infinity), commonWords: between(COMMON, COMMONEST) };
}

/** For each two pastes of a project: whether they have one cause, and the signs of each two failures in them. */
function pairsOf({ compareSpecimens, createExaminer, EMPTY_CONFIG, readPastes, rulesOut }, signs, { samples }) {
  const examine = createExaminer(EMPTY_CONFIG, []);
  const read = samples.map((sample) => ({ ...sample, failures: readPastes({ text: sample.paste }, examine) }));
  const signsOf = (a, b, around) => {
    const { likeness, comparison } = compareSpecimens(a, b, around);
    if (rulesOut(a, b, likeness)) return [];
    const compared = comparison();
    return [[1, ...Object.values(signs).map(({ measure }) => Number(measure(compared)))]];
  };
  return read.flatMap((first, at) =>
    read
      .slice(at + 1)
      .filter((second) => first.cause === second.cause || areStrangers(first, second))
      .map((second) => ({
        yes: first.cause === second.cause,
        signs: first.failures.flatMap((a) => second.failures.flatMap((b) => signsOf(a, b, second.paste))),
      })),
  );
}

/** Of two pastes with one cause, only one failure each need agree. A first fit without such pastes says which. */
function weigh(pairs, directions) {
  const rowsOf = (choose) =>
    pairs.flatMap(({ yes, signs }) => (yes ? choose(signs) : signs).map((values) => ({ yes, values })));
  const first = regress(
    rowsOf((signs) => (signs.length === 1 ? signs : [])),
    directions,
  );
  const total = (values) => values.reduce((sum, value, at) => sum + value * first[at], 0);
  return regress(
    rowsOf((signs) => signs.toSorted((a, b) => total(b) - total(a)).slice(0, 1)),
    directions,
  );
}

const projects = TUNING_SETS.flatMap(labelledPastes);
save(commonWords(await loadInternals(), projects));
const internals = await loadInternals();
const signs = { ...internals.LIKENESSES, ...internals.DIFFERENCES, ...internals.DOUBTS };
const names = Object.keys(signs);
const [start, ...weights] = weigh(
  projects.flatMap((project) => pairsOf(internals, signs, project)),
  [0, ...names.map((name) => (name in internals.LIKENESSES ? 1 : -1))],
);
const toPoints = (weight) => Math.round(weight * POINTS_PER_LOG_ODDS);
const points = {
  start: toPoints(start - Math.log(ODDS_OF_A_LINK)),
  ...Object.fromEntries(names.map((name, at) => [name, toPoints(weights[at])])),
};
save({ points });
console.log(points);
