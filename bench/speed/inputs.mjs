// Writes the benchmark's inputs. Each writer returns the files that the baseline must stream.
import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createRandom } from './random.mjs';

const TOPICS = ['Order', 'Invoice', 'Session', 'Ledger', 'Cache', 'Index', 'Queue', 'Replica'];
const ACTIONS = ['creates', 'updates', 'rejects', 'retries', 'expires', 'merges', 'restores'];
const TRACE_LINES = 30;
const SOURCE_LINES = 200;

const escapeXml = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

function writePieces(path, pieces) {
  mkdirSync(dirname(path), { recursive: true });
  const descriptor = openSync(path, 'w');
  for (const piece of pieces) writeFileSync(descriptor, piece);
  closeSync(descriptor);
  return path;
}

function logLines(amount, random) {
  let text = '';
  for (let line = 0; line < amount; line++) {
    text +=
      `2024-01-01 00:00:00.${String(random(1000)).padStart(3, '0')} INFO [worker-${random(8)}] ` +
      `com.example.${random.pick(TOPICS)}Service - ${random.pick(ACTIONS)} ` +
      `record id=${100000 + random(900000)} shard=${random(64)} took=${random(500)}ms state=ok\n`;
  }
  return text;
}

function assertionFailure(className, method, random) {
  const type = 'org.opentest4j.AssertionFailedError';
  const message = `expected: <${random(1000)}> but was: <${1000 + random(1000)}>`;
  const lines = [
    `${type}: ${message}`,
    '\tat org.junit.jupiter.api.AssertionUtils.fail(AssertionUtils.java:55)',
    '\tat org.junit.jupiter.api.Assertions.assertEquals(Assertions.java:527)',
    `\tat ${className}.${method}(${className.split('.').at(-1)}.java:${1 + random(SOURCE_LINES)})`,
  ];
  while (lines.length < TRACE_LINES) {
    const frame = `${random.pick(TOPICS)}Interceptor`;
    lines.push(`\tat org.example.engine.execution.${frame}.proceed(${frame}.java:${1 + random(400)})`);
  }
  return { type, message, trace: lines.join('\n') };
}

function* reportPieces(className, { cases, failures, outputLines }, random, traces) {
  yield `<?xml version="1.0" encoding="UTF-8"?>\n<testsuite name="${className}" time="${cases / 4}" tests="${cases}" errors="0" failures="${failures}">\n`;
  const stride = Math.floor(cases / failures);
  for (let index = 0; index < cases; index++) {
    const method = `${random.pick(ACTIONS)}${random.pick(TOPICS)}WhenTheStoreIsBusy${index}`;
    let children = index % stride === 0 ? '<skipped message="disabled on this platform"/>' : '';
    if (index % stride === stride - 1) {
      const { type, message, trace } = assertionFailure(className, method, random);
      children = `<failure message="${escapeXml(message)}" type="${type}">${escapeXml(trace)}</failure>`;
      traces.push(trace);
    }
    if (outputLines > 0) children += `<system-out><![CDATA[${logLines(outputLines, random)}]]></system-out>`;
    const tag = `<testcase name="${method}" classname="${className}" time="${random(500) / 1000}"`;
    yield children ? `  ${tag}>${children}</testcase>\n` : `  ${tag}/>\n`;
  }
  yield '</testsuite>\n';
}

/** Surefire-style reports, with a source file for each class. The failures' traces are added to `traces`. */
export function writeReports(dir, shape, traces = []) {
  const random = createRandom();
  return Array.from({ length: shape.files }, (_, file) => {
    const className = `com.example.module${file % 20}.${random.pick(TOPICS)}${file}Test`;
    writePieces(join(dir, 'src/test/java', `${className.replaceAll('.', '/')}.java`), [
      '// stub\n'.repeat(SOURCE_LINES),
    ]);
    return writePieces(join(dir, 'reports', `TEST-${className}.xml`), reportPieces(className, shape, random, traces));
  });
}

const TROUBLES = ['lease expired', 'checksum mismatch', 'quorum lost', 'stale handle', 'replay gap'];
const PARTS = [
  'journal',
  'segment',
  'snapshot',
  'cursor',
  'manifest',
  'tablet',
  'bucket',
  'token ring',
  'outbox',
  'ballot',
];
const PHASES = ['compaction', 'failover', 'start-up', 'rebalancing'];

/** 200 different complaints, half as substrings and half as regular expressions. Only the last is in the log. */
function logRules() {
  const complaints = TROUBLES.flatMap((trouble) =>
    PARTS.flatMap((part) => PHASES.map((phase) => [trouble, part, phase])),
  );
  const rules = complaints.map(([trouble, part, phase], index) => ({
    id: `trouble-${index}`,
    flaky: true,
    match: {
      message: 'timed out',
      log: {
        name: 'server',
        has: index % 2 ? `${trouble} on ${part} during ${phase}` : { regex: `${part} \\d+: ${trouble} in ${phase}` },
      },
    },
  }));
  return { rules };
}

/** One failed test, a server's log of about `bytes`, and 200 rules about that log. */
export function writeLog(dir, bytes) {
  const random = createRandom();
  const blocks = Array.from({ length: 16 }, () => logLines(8000, random));
  function* pieces() {
    for (let written = 0; written < bytes; written += blocks[0].length) yield random.pick(blocks);
    yield '2024-01-01 00:00:01.000 WARN replay gap on ballot during rebalancing\n';
  }
  const report =
    '<testsuite><testcase classname="cluster" name="joins"><failure message="timed out"/></testcase></testsuite>';
  return [
    writePieces(join(dir, 'server.log'), pieces()),
    writePieces(join(dir, 'junit.xml'), [report]),
    writePieces(join(dir, '.github/dejafail.yml'), [JSON.stringify(logRules(), null, 1)]),
  ];
}

/** Issues as `gh issue list` prints them: half hold a trace from the same code base, and one in 50 a failure of this run. */
export function writeIssues(dir, amount, traces) {
  const random = createRandom(7);
  const issues = Array.from({ length: amount }, (_, index) => {
    const className = `com.example.module${random(20)}.${random.pick(TOPICS)}${1000 + index}Test`;
    const own =
      index % 50 === 0
        ? traces[(index / 50) * 7]
        : assertionFailure(className, `${random.pick(ACTIONS)}Twice`, random).trace;
    const prose = `The ${random.pick(PARTS)} is slow during ${random.pick(PHASES)} when the service ${random.pick(ACTIONS)} a record. `;
    return {
      number: index + 1,
      title: `${random.pick(TOPICS)} trouble during ${random.pick(PHASES)}`,
      body: index % 2 ? prose.repeat(6) : `${prose}\n\n\`\`\`\n${own}\n\`\`\`\n`,
      state: index % 5 ? 'CLOSED' : 'OPEN',
      labels: [],
      comments: [{ body: prose }],
      url: `https://github.com/example/shop/issues/${index + 1}`,
    };
  });
  return writePieces(join(dir, 'issues.json'), [JSON.stringify(issues)]);
}

const EXTENSIONS = ['.c', '.h', '.o', '.d', '.py', '.java', '.class', '.json', '.md', '.ts'];

/** A built source tree, 20 files to a folder. One file in 100 has no telling extension and must be opened. */
export function writeWorkspace(dir, files) {
  for (let index = 0; index < files; index++) {
    const folder = join(dir, `part${Math.floor(index / 2000)}`, `unit${Math.floor(index / 20)}`);
    if (index % 20 === 0) mkdirSync(folder, { recursive: true });
    if (index % 100 === 0) writeFileSync(join(folder, 'Makefile'), 'all:\n');
    else writeFileSync(join(folder, `file${index}${EXTENSIONS[index % EXTENSIONS.length]}`), '');
  }
}
