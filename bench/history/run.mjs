// npm run bench:history [-- RUNS [SEED]]. Exits with 1 if a planted fault is misnamed or a target is missed.
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildStore, CLI, timed } from './build-store.mjs';
import { misnamed, simulate } from './simulate.mjs';

const MAX_SEARCH_RATIO = 10;
const MAX_DASHBOARD_BYTES = 5_000_000;
const ROUNDS = 11;
const SEARCHES = [['NoSuchJobException'], ['suchjob', '--json'], ['heartbeat', '--branch', 'main'], ['queue']];

const [runs = 10_000, seed = 1] = process.argv.slice(2).map(Number);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(2)} MB`;
const row = (name, value) => console.log(`${name.padEnd(44)}${value}`);

const dir = mkdtempSync(join(tmpdir(), 'dejafail-bench-'));
try {
  const { reports, planted } = simulate({ runs, seed });
  const failures = reports.flatMap((report) => report.failures).length;
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
  console.log(`${runs} runs, ${reports.length} reports, ${failures} failures, ${planted.length} planted causes\n`);

  const { store, ms } = buildStore(dir, reports);
  const size = readdirSync(store).reduce((sum, name) => sum + statSync(join(store, name)).size, 0);
  row('history add', `${Math.round(ms)} ms, store of ${megabytes(size)}`);
  const history = (...args) => timed([CLI, 'history', ...args, '--store', store]);

  const listed = history('causes', '--json');
  const problems = misnamed(planted, JSON.parse(listed.stdout).causes);
  row('history causes', `${Math.round(listed.ms)} ms, ${problems.length} misnamed`);

  for (const search of SEARCHES) {
    // In turn, so that a busy moment slows both.
    const rounds = Array.from({ length: ROUNDS }, () => [timed(['-e', '']).ms, history('search', ...search).ms]);
    const [bare, took] = [0, 1].map((column) => median(rounds.map((round) => round[column])));
    const name = `history search ${search.join(' ')}`;
    row(name, `${Math.round(took)} ms, ${(took / bare).toFixed(1)}× bare Node (${Math.round(bare)} ms)`);
    if (took / bare >= MAX_SEARCH_RATIO) problems.push(`${name}: not under ${MAX_SEARCH_RATIO}× bare Node`);
  }

  const page = join(dir, 'dashboard.html');
  const drawn = history('dashboard', '--out', page);
  row('history dashboard', `${Math.round(drawn.ms)} ms, ${megabytes(statSync(page).size)}`);
  if (statSync(page).size >= MAX_DASHBOARD_BYTES) problems.push('the dashboard is not under 5 MB');

  for (const problem of problems) console.error(problem);
  process.exitCode = problems.length ? 1 : 0;
} finally {
  rmSync(dir, { recursive: true, force: true });
}
