// Times the built Action on 200 cases, 2 of them failing, against a loopback API that answers at once.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const ROUNDS = Number(process.argv[2] ?? 30);
const root = mkdtempSync(join(tmpdir(), 'dejafail-bench-'));

function makeWorkspace(name, failing) {
  const cases = Array.from({ length: 200 }, (_, n) => {
    const trace = `Traceback (most recent call last):\n  File "store.py", line 1, in load_${n}\nKeyError: job`;
    const failure = n < failing ? `<failure message="KeyError: job">${trace}</failure>` : '';
    return `<testcase classname="store" name="test_${n}" time="0.01">${failure}</testcase>`;
  });
  mkdirSync(join(root, name));
  writeFileSync(join(root, name, 'junit.xml'), `<testsuite name="store">${cases.join('\n')}</testsuite>`);
  writeFileSync(join(root, name, 'store.py'), 'pass\n');
  return join(root, name);
}

const seen = { requests: 0, checks: 0, uploads: 0 };
const server = createServer(async (request, response) => {
  await request.toArray();
  const { method, url } = request;
  const answer = (status, body) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  if (method === 'PUT') return answer(201);
  if (url.endsWith('CreateArtifact')) return answer(200, { ok: true, signed_upload_url: `${api}/a/b/c` });
  if (url.endsWith('FinalizeArtifact')) return answer(200, { ok: true, artifact_id: String(++seen.uploads) });
  seen.requests++;
  if (method === 'POST') return answer(201, { id: ++seen.checks });
  return answer(200, /\/issues/.test(url) ? [] : { total_count: 0, check_runs: [], artifacts: [] });
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const api = `http://127.0.0.1:${server.address().port}`;

for (const name of ['output', 'summary']) writeFileSync(join(root, name), '');
const claims = Buffer.from('{"scp":"Actions.Results:1:1"}').toString('base64url');
const job = {
  INPUT_TOKEN: 'ghs_benchmark',
  GITHUB_API_URL: api,
  GITHUB_REPOSITORY: 'o/r',
  GITHUB_RUN_ID: '1',
  GITHUB_SHA: 'a'.repeat(40),
  GITHUB_EVENT_NAME: 'push',
  GITHUB_OUTPUT: join(root, 'output'),
  GITHUB_STEP_SUMMARY: join(root, 'summary'),
  GITHUB_WORKSPACE: makeWorkspace('red', 2),
  RUNNER_TEMP: root,
  ACTIONS_RESULTS_URL: api,
  ACTIONS_RUNTIME_TOKEN: `e30.${claims}.`,
};

const action = [resolve('dist/action.js')];
writeFileSync(
  join(root, 'bare.cjs'),
  `require('fs').createReadStream(${JSON.stringify(join(root, 'red/junit.xml'))}).resume()`,
);
const rows = [
  { name: 'Node streaming the report', args: [join(root, 'bare.cjs')], env: {} },
  {
    name: 'Check only',
    args: action,
    env: { ...job, INPUT_ISSUES: 'none', INPUT_HISTORY: 'false', 'INPUT_UPLOAD-REPORT': 'false' },
  },
  { name: 'Check, issues and history', args: action, env: { ...job, 'INPUT_UPLOAD-REPORT': 'false' } },
  { name: 'Defaults: also the upload', args: action, env: job },
  { name: 'Defaults, all tests passing', args: action, env: { ...job, GITHUB_WORKSPACE: makeWorkspace('green', 0) } },
].map((row) => ({ ...row, times: [] }));

// Rows take turns, so that a busy moment of the machine hits them alike.
for (let round = 0; round < ROUNDS; round++) {
  for (const row of rows) {
    Object.assign(seen, { requests: 0, checks: 0, uploads: 0 });
    const start = performance.now();
    const child = spawn(process.execPath, row.args, { env: row.env, stdio: ['ignore', 'pipe', 'inherit'] });
    const [output] = await Promise.all([child.stdout.toArray(), once(child, 'close')]);
    row.times.push(performance.now() - start);
    Object.assign(row, seen);
    const worked = row.args !== action || (seen.checks === 1 && !output.join('').includes('::warning'));
    if (!worked) throw new Error(`${row.name} did not publish cleanly:\n${output.join('')}`);
  }
}
server.close();
rmSync(root, { recursive: true });

const median = ({ times }) => times.toSorted((a, b) => a - b)[times.length >> 1];
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, median of ${ROUNDS}\n`);
console.log('| Run | Time | Ratio | API requests | Uploads |\n| --- | --- | --- | --- | --- |');
for (const row of rows) {
  const ratio = (median(row) / median(rows[0])).toFixed(1);
  console.log(`| ${row.name} | ${median(row).toFixed(0)} ms | ${ratio}× | ${row.requests} | ${row.uploads} |`);
}
