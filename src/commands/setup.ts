import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Lease } from '../capture/core-pattern.js';
import { CORE_PATTERN, inContainer, kernelSetting } from '../evidence/cores/machine.js';
import { coreLimits, OTHER_PLATFORM } from '../evidence/cores/missing-core.js';
import type { CoreOptions } from '../evidence/cores/options.js';
import { CLOCK_SLACK_MS } from '../evidence/cores/system-cores.js';
import { messageOf } from '../model/errors.js';
import type { Host } from '../model/host.js';
import type { Logger } from '../model/logger.js';
import type { TriageOptions } from '../triage/options.js';

export interface CoreSettings {
  /** Read root's cores, and attach to hung processes and daemons, through sudo. */
  sudo?: boolean;
  /** Default: only on a hosted machine. */
  installGdb?: boolean | null;
  /** Default: only on a hosted machine. */
  changeCorePattern?: boolean | null;
  debuginfod?: boolean;
  deleteCores?: boolean;
  budgetMs?: number | null;
}

/** The part of a CI host that cores need, which a shell can play too. */
export type Machine = Pick<Host, 'temp' | 'sharedMachine' | 'jobStart' | 'log'>;

/** What the set-up step leaves for the later steps of its job. */
interface SetupState {
  version: 1;
  start: number;
  lease: Lease | null;
}

const STATE_FILE = 'dejafail-cores.json';
/** The runners give these a new value for each job, to find the processes that it leaves behind. */
const JOB_VARIABLES = ['RUNNER_TRACKING_ID', 'VSTS_PROCESS_LOOKUP_ID'];

function readState({ temp }: Machine): SetupState | null {
  try {
    const state = JSON.parse(readFileSync(join(temp, STATE_FILE), 'utf8')) as SetupState;
    return state.version === 1 ? state : null;
  } catch {
    return null;
  }
}

function writeState({ temp }: Machine, state: SetupState): void {
  writeFileSync(join(temp, STATE_FILE), JSON.stringify(state));
}

/** Has cores written to a known folder for as long as the process `holder` lives, where that is allowed and possible. */
export async function redirectCores(machine: Machine, settings: CoreSettings, holder: number): Promise<void> {
  const { log } = machine;
  const pattern = kernelSetting(CORE_PATTERN);
  const state = readState(machine) ?? { version: 1, start: Date.now() - CLOCK_SLACK_MS, lease: null };
  if (state.lease) return;
  const wanted = pattern !== null && (settings.changeCorePattern ?? !machine.sharedMachine);
  // core_pattern belongs to the container's host, which a privileged container could change by mistake.
  const possible = wanted && (settings.changeCorePattern === true || !inContainer());
  const lease = possible ? { id: crypto.randomUUID(), pid: holder } : null;
  // Written first, so that the pattern is restored even if this step is cancelled half way.
  writeState(machine, { ...state, lease });
  if (!wanted) return;
  if (!lease) {
    if (/^[|@]/.test(pattern)) {
      log.warning(
        'In a container, cores follow the host\'s core_pattern, which hands them to a program there. Run the container with --privileged and set "core-pattern: true", or set kernel.core_pattern to a path on the host.',
      );
    }
    return;
  }
  const { acquireCorePattern, ourCorePattern } = await import('../capture/core-pattern.js');
  const problem = await acquireCorePattern(lease);
  if (problem === null) return log.info(`Cores go to ${ourCorePattern()}.`);
  writeState(machine, state);
  log.warning(
    `core_pattern stays "${pattern}", since it could not be changed (${problem}). Cores are still looked for where it puts them. To change it, allow sudo without a password.`,
  );
}

/** `mode: setup`. Says what to do about whatever it cannot arrange, and never fails the job. */
export async function setUpCores(machine: Machine, settings: CoreSettings): Promise<void> {
  const { log } = machine;
  const { findWorker, liftCoreLimit } = await import('../capture/core-limit.js');
  const worker = findWorker();
  try {
    await redirectCores(machine, settings, worker ?? process.ppid);
  } catch (error) {
    log.warning(`Cores were not redirected, since ${machine.temp} cannot be written: ${messageOf(error)}`);
  }
  const pattern = kernelSetting(CORE_PATTERN);
  if (pattern === null) return log.warning(OTHER_PLATFORM);
  if (machine.sharedMachine && (settings.changeCorePattern ?? null) === null) {
    log.info(
      `This machine is shared, so core_pattern stays "${pattern}". Set "core-pattern: true" to let jobs change it.`,
    );
  }
  if (coreLimits()?.soft === 'unlimited') return;
  const mayUseRoot = !machine.sharedMachine || settings.sudo === true;
  const problem =
    worker === null ? "the runner's worker process is out of reach" : await liftCoreLimit(worker, mayUseRoot);
  if (problem === null) return log.info('The core size limit is lifted for the steps that follow.');
  const container = inContainer() ? ', or give the container --ulimit core=-1' : '';
  log.warning(
    `The core size limit could not be lifted (${problem}). Begin the test step with "ulimit -c unlimited", use the "run" input${container}.`,
  );
}

/** Undoes the set-up, if there was one. Never throws. */
export async function restoreMachine(machine: Machine): Promise<void> {
  const state = readState(machine);
  if (!state?.lease) return;
  const { releaseCorePattern } = await import('../capture/core-pattern.js');
  const problem = await releaseCorePattern(state.lease);
  if (problem)
    return machine.log.warning(
      `core_pattern could not be restored (${problem}). The original is in /run/dejafail/original.`,
    );
  try {
    writeState(machine, { ...state, lease: null });
  } catch {
    // Giving up a lease twice does no harm.
  }
}

function gdbInstaller(log: Logger): () => Promise<void> {
  return async () => (await import('../capture/install-gdb.js')).installGdb(log);
}

/** How a triage on this machine finds and reads this job's cores, with or without a set-up step. */
export async function coreSettingsFor(
  machine: Machine,
  settings: CoreSettings,
): Promise<Pick<TriageOptions, 'since'> & { coreOptions: CoreOptions }> {
  const { sharedMachine, jobStart, log } = machine;
  const { sudo, debuginfod, deleteCores, budgetMs } = settings;
  const markers = JOB_VARIABLES.flatMap((name) => (process.env[name] ? [[name, process.env[name]] as const] : []));
  return {
    since: jobStart ?? readState(machine)?.start,
    coreOptions: {
      system: true,
      sharedMachine,
      sudo,
      debuginfod,
      deleteCores,
      markers: Object.fromEntries(markers),
      budgetMs: budgetMs ?? undefined,
      installGdb: (settings.installGdb ?? !sharedMachine) ? gdbInstaller(log) : undefined,
    },
  };
}
