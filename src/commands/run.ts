import { existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { findWorker } from '../capture/core-limit.js';
import { dumpHang, findDaemons, type HangDumps } from '../capture/dump-hang.js';
import { OutputLog } from '../capture/output-log.js';
import type { LiveProcess } from '../capture/processes.js';
import { type Ending, supervise } from '../capture/supervise.js';
import { coreLimits, whyNoCore } from '../evidence/cores/missing-core.js';
import type { CoreOptions } from '../evidence/cores/options.js';
import { findOnPath } from '../evidence/cores/run-program.js';
import { CLOCK_SLACK_MS } from '../evidence/cores/system-cores.js';
import type { Host } from '../model/host.js';
import { loadRules } from '../rules/load.js';
import { coreSignalName } from '../traces/gdb/signals.js';
import type { TriageOptions } from '../triage/options.js';
import { type CoreSettings, coreSettingsFor, type Machine, redirectCores } from './setup.js';

export interface JobRunSettings extends CoreSettings {
  dir: string;
  timeoutMs?: number | null;
  /** The rule files, whose config names the daemons to dump on a timeout. */
  rules?: readonly string[];
}

export interface RunSettings extends JobRunSettings {
  machine: Machine;
  stdout: Writable;
  stderr: Writable;
  /** Default: `run.log` in a new folder under the machine's `temp`. */
  logFile?: string;
}

const MARKER = 'DEJAFAIL_RUN';
/** A shell reports that its command died of a signal as this plus the signal's number. */
const SHELL_SIGNAL_BASE = 128;

function spellDuration(milliseconds: number): string {
  return milliseconds % 60_000 === 0 ? `${milliseconds / 60_000}m` : `${milliseconds / 1000}s`;
}

/** What the way in which the command ended means for the reading of cores. */
function consequences(
  ending: Ending,
  dumps: HangDumps | null,
  timeoutMs: number,
): Pick<CoreOptions, 'interruption' | 'death' | 'ifNoCore'> {
  const noCore = (): string => whyNoCore(coreLimits()?.hard);
  if (ending.timedOut || ending.interruptedBy) {
    const { hung = [], waiting = [], triedCores } = dumps ?? {};
    const how = ending.timedOut
      ? `timed out after ${spellDuration(timeoutMs)}`
      : `was interrupted by ${ending.interruptedBy}`;
    const ifNoCore = triedCores
      ? `The hang left no stacks: ${triedCores} It left no core either. ${noCore()}`
      : undefined;
    return { interruption: { reason: `the command ${how}`, hung, waiting }, ifNoCore };
  }
  const number = ending.signal ? constants.signals[ending.signal] : (ending.code ?? 0) - SHELL_SIGNAL_BASE;
  const crash = coreSignalName(number);
  if (crash) return { death: crash, ifNoCore: `The command died of ${crash} and left no core. ${noCore()}` };
  return { death: ending.signal ?? (number === constants.signals.SIGKILL ? 'SIGKILL' : undefined) };
}

async function namedDaemons({ rules = [], dir }: RunSettings): Promise<string[]> {
  // A bad rule file is reported by the triage that follows.
  return loadRules(rules, dir).then(
    ({ config }) => config.daemons,
    () => [],
  );
}

/** Runs a test command with cores on, and gives what a triage needs to judge it. */
export async function runAndCapture(
  command: readonly string[],
  settings: RunSettings,
): Promise<Partial<TriageOptions>> {
  const { machine, dir, stdout, stderr, sudo = false, debuginfod = false } = settings;
  const timeoutMs = settings.timeoutMs ?? undefined;
  const began = Date.now() - CLOCK_SLACK_MS;
  const { since = began, coreOptions } = await coreSettingsFor(machine, settings);
  const folder = mkdtempSync(join(machine.temp, 'dejafail-run-'));
  const output = new OutputLog(settings.logFile ?? join(folder, 'run.log'));
  const marker = { name: MARKER, value: crypto.randomUUID() };

  let dumps = null as HangDumps | null;
  const onTimeout = async (tree: LiveProcess[]): Promise<void> => {
    machine.log.info(`No end after ${spellDuration(timeoutMs ?? 0)}. Saving the stacks of the command's processes.`);
    // A daemon that is older than the job is another job's, unless the machine is ours alone.
    const daemons = sudo ? findDaemons(await namedDaemons(settings), machine.sharedMachine ? since : 0) : [];
    // If this fails, so does the next try, when the cores are read; that one is reported.
    if (tree.length > 0 && !findOnPath('gdb')) await coreOptions.installGdb?.().catch(() => {});
    dumps = await dumpHang(tree, daemons, { folder, sudo, debuginfod });
    // What the processes say as we end them is no failure of theirs.
    output.close();
  };
  const supervision = { dir, marker, output, stdout, stderr, timeoutMs, sudo, onTimeout };
  const ending = await supervise(command, supervision).finally(() => output.close());

  const passed = ending.code === 0 && !ending.timedOut && !ending.interruptedBy;
  return {
    outcome: passed ? 'success' : 'failure',
    since,
    coreOptions: {
      ...coreOptions,
      coreLimit: coreLimits()?.hard,
      ...consequences(ending, dumps, timeoutMs ?? 0),
      markers: { ...coreOptions.markers, [marker.name]: marker.value },
    },
    extraLogs: existsSync(output.path) ? [output.path] : [],
    warnings: dumps?.warnings ?? [],
    gaps: output.problem
      ? [
          `${output.path}: the command's output could not all be kept (${output.problem}). Free some disk, or keep it elsewhere.`,
        ]
      : [],
  };
}

/** The `run` input: sets the machine up, and runs `script` as a CI step's own shell would. */
export async function runInJob(host: Host, script: string, settings: JobRunSettings): Promise<Partial<TriageOptions>> {
  await redirectCores(host, settings, findWorker() ?? process.pid);
  // From a file, so that the script is not in the shell's command line.
  const file = join(mkdtempSync(join(host.temp, 'dejafail-script-')), 'run.sh');
  writeFileSync(file, `${script.replaceAll('\r\n', '\n')}\n`);
  const hasBash = process.platform === 'win32' || findOnPath('bash');
  const shell = hasBash ? ['bash', '--noprofile', '--norc', '-eo', 'pipefail'] : ['sh', '-e'];
  const live = host.guardOutput();
  try {
    return await runAndCapture([...shell, file], {
      ...settings,
      machine: host,
      stdout: live.stdout,
      stderr: live.stderr,
    });
  } finally {
    live.end();
  }
}
