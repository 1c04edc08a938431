// A repository's CI over 120 days: pushes, pull requests, forks and re-runs, with known faults planted in it.
import { FIXED_BREAK, FLAKES, FORK_ONLY, HOST_FAULT, hex, mistake, STEADY_BREAK } from './causes.mjs';

const REPOSITORY = 'https://github.com/example/queue';
const JOBS = ['test (3.11)', 'test (3.12)', 'integration'];
const HOSTS = 8;
const DAYS = 120;
const DAY_MS = 86_400_000;
const START = Date.UTC(2026, 2, 2);
/** How busy each day of the week is, from Monday. */
const WEEK = [1, 1.15, 1.2, 1.1, 0.9, 0.3, 0.25];

function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    const mixed = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d);
    return ((mixed ^ (mixed >>> 13)) >>> 0) / 2 ** 32;
  };
}

function runTimes(runs, random) {
  const weights = Array.from({ length: DAYS }, (_, day) => WEEK[day % 7] * (0.75 + random() / 2));
  const times = [];
  while (times.length < runs) {
    const moment = random() * DAYS;
    if (random() * 1.5 < weights[Math.floor(moment)]) times.push(Math.floor(START + moment * DAY_MS));
  }
  return times.sort((a, b) => a - b);
}

function failureOf(fault, test, random) {
  const message = `${fault.type}: ${fault.message.replace('{n}', 1000 + Math.floor(random() * 9000))}`;
  const calls = fault.frames.toReversed().map((f) => `  File "${f.file}", line ${f.line}, in ${f.function}\n    ...\n`);
  const issue = fault.issue && { ...fault.issue, url: `${REPOSITORY}/issues/${fault.issue.number}` };
  return {
    source: 'junit',
    test,
    message,
    signature: fault.signature,
    fingerprint: fault.fingerprint,
    frames: fault.frames,
    location: { path: fault.frames[0].file, line: fault.frames[0].line },
    trace: `Traceback (most recent call last):\n${calls.join('')}${message}`,
    verdict: fault.retried ? 'flaky' : issue ? 'known' : 'new',
    blocking: !fault.retried,
    basis: fault.retried ? 'retry' : issue ? 'fingerprint' : null,
    rule: null,
    issue: issue ?? null,
    reason: 'simulated',
    related: [],
  };
}

function reportOf(run, certain, random) {
  const strikes = (fault) =>
    (fault.job ?? run.job) === run.job && (fault.host ?? run.host) === run.host && random() < fault.rate;
  const failures = [
    ...certain.flatMap((fault) => fault.tests.map((test) => failureOf(fault, test, random))),
    ...[...FLAKES, HOST_FAULT]
      .filter(strikes)
      .map((fault) => failureOf(fault, fault.tests[Math.floor(random() ** 2 * fault.tests.length)], random)),
  ];
  const failed = failures.filter(({ blocking }) => blocking).length;
  const tests = { total: 1240, failed, skipped: 12, flaky: failures.length - failed };
  return { schemaVersion: 1, ok: !failed, run, versions: {}, facts: { os: 'linux' }, tests, failures, warnings: [] };
}

/** Gives the reports of `runs` CI runs of three jobs each, and the truth about what was planted. */
export function simulate({ runs = 10_000, seed = 1 } = {}) {
  const random = seeded(seed);
  const reports = [];
  const mainCommits = [];
  const mistakes = new Map();
  let pullRequest = { number: 1100, pushesLeft: 0 };

  for (const [index, time] of runTimes(runs, random).entries()) {
    const progress = index / runs;
    const broken = [progress > 0.985 && STEADY_BREAK, progress > 0.41 && progress < 0.425 && FIXED_BREAK].filter(
      Boolean,
    );
    const id = String(5_000_000 + index);
    const commit = hex(`${seed} ${index}`, 40);
    let origin = { branch: 'main', event: 'push' };
    let own = [];
    if (random() < 0.3) {
      mainCommits.push({ commit, broken });
    } else {
      if (!pullRequest.pushesLeft) {
        const pushesLeft = 1 + Math.floor(random() * 4);
        pullRequest = { number: pullRequest.number + 1, pushesLeft, fork: random() < 0.01, wrong: random() < 0.15 };
      }
      const { number, fork, wrong } = pullRequest;
      origin = { branch: fork ? 'main' : `topic-${number}`, event: 'pull-request', pullRequest: number, fork };
      if (fork) own = [FORK_ONLY];
      else if (wrong && pullRequest.pushesLeft > 1) own = [mistakes.set(number, mistake(number)).get(number)];
      pullRequest.pushesLeft--;
    }

    for (const job of JOBS) {
      const certain = job === 'integration' ? [] : [...broken, ...own];
      for (let attempt = 1; ; attempt++) {
        const host = `agent-0${1 + Math.floor(random() * HOSTS)}`;
        const when = new Date(time + (attempt - 1) * 900_000).toISOString();
        const url = `${REPOSITORY}/actions/runs/${id}`;
        const run = { id, attempt, job, commit, host, time: when, url, defaultBranch: 'main', ...origin };
        reports.push(reportOf(run, certain, random));
        if (reports.at(-1).ok || attempt === 3 || random() < (certain.length ? 0.9 : 0.4)) break;
      }
    }
  }

  const boundsOf = (fault) => {
    const first = mainCommits.findIndex(({ broken }) => broken.includes(fault));
    const last = mainCommits.findLastIndex(({ broken }) => broken.includes(fault));
    const [lastGood, firstBad, goodAgain] = [first - 1, first, last + 1].map((at) => mainCommits[at]?.commit ?? null);
    return { lastGood, firstBad, goodAgain };
  };
  const planted = [
    ...FLAKES.map((fault) => ({ ...fault, pattern: 'flaky' })),
    { ...STEADY_BREAK, pattern: 'steady', ...boundsOf(STEADY_BREAK) },
    { ...FIXED_BREAK, pattern: 'fixed', ...boundsOf(FIXED_BREAK) },
    { ...HOST_FAULT, pattern: 'host' },
    { ...FORK_ONLY, pattern: 'unclear' },
    ...[...mistakes.values()].map((fault) => ({ ...fault, pattern: 'branch' })),
  ];
  return { reports, planted };
}

/** What `history causes --json` has wrong about each planted fault, as sentences. */
export function misnamed(planted, causes) {
  return planted.flatMap((fault) => {
    const evidence = causes.find(({ cause }) => cause === fault.fingerprint)?.evidence;
    const found = {
      pattern: evidence?.pattern,
      host: evidence?.host?.names.join(),
      ...Object.fromEntries(['firstBad', 'lastGood', 'goodAgain'].map((k) => [k, evidence?.steadyBreak?.[k]?.commit])),
      ...(fault.job && { job: evidence?.job?.names.join() }),
    };
    return Object.entries(found)
      .filter(([key, value]) => (value ?? null) !== (fault[key] ?? null))
      .map(([key, value]) => `${fault.signature}: ${key} is ${value}, and should be ${fault[key]}`);
  });
}
