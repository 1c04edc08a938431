import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { SILENT } from '../model/logger.js';
import type { Report } from '../model/report.js';
import { loadRules } from '../rules/load.js';
import type { TriageOptions } from '../triage/options.js';
import { triage } from '../triage/triage.js';
import { type RunSettings, runAndCapture } from './run.js';
import { redirectCores, restoreMachine } from './setup.js';

/** `dejafail run`. The command's output and the stacks of a hang are kept if the command failed or something blocks. */
export async function runLocally(
  command: readonly string[],
  options: TriageOptions,
  settings: Omit<RunSettings, 'machine' | 'dir' | 'rules'>,
): Promise<Report> {
  const { log = SILENT, rules = [] } = options;
  const dir = resolve(options.dir ?? '.');
  // A mistake in the rules should not come to light only after the tests have run.
  await loadRules(rules, dir);
  const machine = {
    temp: mkdtempSync(join(tmpdir(), 'dejafail-')),
    sharedMachine: true,
    jobStart: options.since ?? null,
    log,
  };
  let keep = false;
  try {
    await redirectCores(machine, settings, process.pid);
    const captured = await runAndCapture(command, { ...settings, machine, dir, rules });
    // Now rather than at the end, since a signal during the triage ends us at once.
    await restoreMachine(machine);
    const outcome = options.outcome === 'failure' ? 'failure' : captured.outcome;
    const report = await triage({ ...options, ...captured, outcome });
    keep = !settings.logFile && (!report.ok || outcome === 'failure');
    if (keep) log.info(`The command's output is in ${captured.extraLogs?.[0] ?? machine.temp}`);
    return report;
  } finally {
    await restoreMachine(machine);
    if (!keep) rmSync(machine.temp, { recursive: true, force: true });
  }
}
