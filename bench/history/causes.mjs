// The faults of the simulated repository. All of them are made up.
import { createHash } from 'node:crypto';

export const hex = (text, length) => createHash('sha256').update(String(text)).digest('hex').slice(0, length);

const CALLERS = [
  'run_job src/queue/worker.py:211',
  'dispatch src/queue/leader.py:96',
  'main_loop src/queue/leader.py:58',
  'start src/queue/cli.py:33',
];

function fault(type, message, stack, tests, more = {}) {
  const frames = [...stack, ...CALLERS].map((entry) => {
    const [name, file, line] = entry.split(/[ :]/);
    return { function: name, file, line: Number(line) };
  });
  const signature = `${type} in ${frames[0].function} < ${frames[1].function}`;
  return { type, message, frames, tests, signature, fingerprint: `v1:${hex(signature, 16)}`, ...more };
}

/** `rate` is per run of a job. `retried` faults pass on the test runner's own retry. */
export const FLAKES = [
  fault(
    'NoSuchJobException',
    'job {n} does not exist',
    ['load src/queue/store.py:88', 'process_finished src/queue/leader.py:140'],
    ['tests.sort.SortTest.test_single', 'tests.sort.SortTest.test_cluster', 'tests.restart.RestartTest.test_resume'],
    { rate: 0.012, issue: { number: 812, title: 'A finished job is sometimes gone from the store' } },
  ),
  fault(
    'TimeoutError',
    'no heartbeat from worker {n} within 30 s',
    ['await_heartbeat src/queue/pool.py:57', 'scale_up src/queue/pool.py:120'],
    ['tests.pool.PoolTest.test_scale_up', 'tests.pool.PoolTest.test_drain'],
    { rate: 0.02, job: 'integration' },
  ),
  fault(
    'OSError',
    '[Errno 98] Address already in use: port {n}',
    ['bind_status_port src/queue/status.py:24', 'serve src/queue/status.py:41'],
    ['tests.status.StatusTest.test_health'],
    { rate: 0.002, issue: { number: 1044, title: 'Status tests race for a port' } },
  ),
  fault(
    'AssertionError',
    'expected 3 events, got 2 after {n} ms',
    ['assert_events tests/events.py:19', 'test_order tests/events.py:73'],
    ['tests.events.EventTest.test_order'],
    { rate: 0.01, retried: true },
  ),
];

export const STEADY_BREAK = fault(
  'KeyError',
  "'retry_policy'",
  ['from_dict src/queue/config.py:64', 'load_config src/queue/config.py:31'],
  ['tests.config.ConfigTest.test_old_format', 'tests.config.ConfigTest.test_defaults'],
);

export const FIXED_BREAK = fault(
  'ImportError',
  "cannot import name 'Mapping' from 'collections'",
  ['import_plugin src/queue/plugins.py:12', 'discover src/queue/plugins.py:45'],
  ['tests.plugins.PluginTest.test_discover'],
  { issue: { number: 967, title: 'Plugins no longer import' } },
);

export const HOST_FAULT = fault(
  'SSLCertVerificationError',
  'certificate is not yet valid (clock is {n} s behind)',
  ['connect src/queue/transport.py:77', 'fetch_inputs src/queue/files.py:102'],
  ['tests.files.FileTest.test_download'],
  { rate: 0.08, host: 'agent-04' },
);

/** What forks claim: that their own `main` fails like this in every run. */
export const FORK_ONLY = fault(
  'RuntimeError',
  'no credentials for the test bucket',
  ['open_bucket src/queue/buckets.py:15', 'setup_class tests/buckets.py:9'],
  ['tests.buckets.BucketTest.test_list'],
);

const TYPES = ['TypeError', 'ValueError', 'AttributeError', 'IndexError', 'AssertionError'];
const VERBS = ['parse', 'merge', 'render', 'resolve', 'encode', 'schedule', 'collect', 'validate', 'prune', 'flush'];
const NOUNS = ['batch', 'lease', 'graph', 'quota', 'cache', 'ticket', 'shard', 'label', 'token', 'window', 'limit'];

/** The mistake that pull request `number` makes, and mends before it is merged. */
export function mistake(number) {
  const [verb, noun] = [VERBS[number % VERBS.length], NOUNS[number % NOUNS.length]];
  const made = fault(
    TYPES[number % TYPES.length],
    `cannot ${verb} the ${noun} {n}`,
    [
      `${verb}_${noun} src/queue/${noun}.py:${10 + (number % 300)}`,
      `${VERBS[number % 7]}_all src/queue/${noun}.py:320`,
    ],
    [`tests.${noun}.test_${verb}_${number}`, `tests.${noun}.test_${verb}_empty_${number}`],
  );
  return { ...made, fingerprint: `v1:${hex(`mistake ${number}`, 16)}` };
}
