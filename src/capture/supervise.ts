import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { asRoot } from '../evidence/cores/machine.js';
import { runProgram } from '../evidence/cores/run-program.js';
import { messageOf, UsageError } from '../model/errors.js';
import { LONGEST_TIMER_MS } from '../model/time.js';
import type { OutputLog } from './output-log.js';
import { type LiveProcess, processTree, sendSignal } from './processes.js';

/** How long processes get to clean up after SIGTERM. */
const GRACE_MS = 5000;
/** How long output is awaited after the command has ended: a daemon that it left may hold the pipes for ever. */
const LINGER_MS = 1000;
const MAX_LINGER_MS = 30_000;
const POLL_MS = 25;
const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
const WITH_CORES = 'ulimit -S -c "$(ulimit -H -c)" 2>/dev/null; exec "$@"';
const WINDOWS = process.platform === 'win32';

export interface Supervision {
  dir: string;
  /** Put in the command's environment, to tell its processes and their cores from all others. */
  marker: { name: string; value: string };
  output: OutputLog;
  stdout: Writable;
  stderr: Writable;
  timeoutMs: number | undefined;
  sudo: boolean;
  /** Gets the command's processes before they are ended. */
  onTimeout(tree: LiveProcess[]): Promise<void>;
}

export interface Ending {
  code: number | null;
  signal: NodeJS.Signals | null;
  timedOut: boolean;
  /** The signal that we were sent, and passed on. */
  interruptedBy: NodeJS.Signals | null;
}

async function start(command: readonly string[], { dir, marker }: Supervision): Promise<ChildProcess> {
  const [program = '', ...args] = WINDOWS ? command : ['/bin/sh', '-c', WITH_CORES, 'dejafail', ...command];
  const env = { ...process.env, [marker.name]: marker.value };
  // In a session of its own, the command gets each signal once, from us, and its processes can be told from ours.
  const child = spawn(program, args, { cwd: dir, env, detached: !WINDOWS, stdio: ['inherit', 'pipe', 'pipe'] });
  await once(child, 'spawn').catch((error: unknown) => {
    throw new UsageError(
      `Cannot start ${command[0]} in ${dir}: ${messageOf(error)}. Check the command and the folder.`,
    );
  });
  return child;
}

async function endTree(
  leader: number,
  tree: () => LiveProcess[],
  sudo: boolean,
  hasEnded: () => boolean,
): Promise<void> {
  if (WINDOWS) {
    await runProgram(['taskkill', '/pid', String(leader), '/t', '/f'], { timeoutMs: GRACE_MS });
    return;
  }
  const send = async (signal: NodeJS.Signals): Promise<void> => {
    // Without /proc, the process group is all that is known.
    if (process.platform !== 'linux') sendSignal(-leader, signal);
    const refused = tree().flatMap(({ pid }) => (sendSignal(pid, signal) ? [] : String(pid)));
    if (sudo && refused.length > 0)
      await runProgram(asRoot(['kill', '-s', signal.slice(3), ...refused]), { timeoutMs: GRACE_MS });
  };
  await send('SIGTERM');
  await send('SIGCONT');
  const end = Date.now() + GRACE_MS;
  while ((!hasEnded() || tree().length > 0) && Date.now() < end) await sleep(POLL_MS);
  await send('SIGKILL');
}

/** Waits for the last of the output, longer while a slow reader holds it up. */
async function drain(streams: readonly Readable[]): Promise<void> {
  const end = Date.now() + MAX_LINGER_MS;
  for (let waited = 0; waited < LINGER_MS && Date.now() < end; ) {
    const open = streams.filter((stream) => !stream.readableEnded);
    if (open.length === 0) break;
    if (!open.some((stream) => stream.isPaused())) waited += POLL_MS;
    await sleep(POLL_MS);
  }
  for (const stream of streams) stream.destroy();
}

/** Runs `command` with cores on until it ends, runs out of time, or we are told to stop. */
export async function supervise(command: readonly string[], supervision: Supervision): Promise<Ending> {
  const { marker, output, timeoutMs, sudo } = supervision;
  const child = await start(command, supervision);
  const leader = child.pid as number;
  const [stdout, stderr] = [child.stdout as Readable, child.stderr as Readable];
  output.follow(stdout, supervision.stdout);
  output.follow(stderr, supervision.stderr);
  const tree = (): LiveProcess[] => processTree(leader, `${marker.name}=${marker.value}`);
  const hasEnded = (): boolean => child.exitCode !== null || child.signalCode !== null;

  let interruptedBy: NodeJS.Signals | null = null;
  const timers: NodeJS.Timeout[] = [];
  let forward = (_signal: NodeJS.Signals): void => {};
  const cause = await new Promise<'exit' | 'timeout' | 'unheeded'>((resolve) => {
    forward = (signal) => {
      interruptedBy ??= signal;
      sendSignal(WINDOWS ? leader : -leader, signal);
      timers.push(setTimeout(resolve, GRACE_MS, 'unheeded'));
    };
    for (const signal of FORWARDED) process.on(signal, forward);
    if (timeoutMs !== undefined) timers.push(setTimeout(resolve, Math.min(timeoutMs, LONGEST_TIMER_MS), 'timeout'));
    child.once('exit', () => resolve('exit'));
  });
  try {
    if (cause === 'timeout') await supervision.onTimeout(tree());
  } finally {
    if (cause !== 'exit' || interruptedBy) await endTree(leader, tree, sudo, hasEnded);
    await drain([stdout, stderr]);
    for (const signal of FORWARDED) process.off(signal, forward);
    for (const timer of timers) clearTimeout(timer);
    // A process of root's, or one stuck in the kernel, may outlive us.
    child.unref();
  }
  return { code: child.exitCode, signal: child.signalCode, timedOut: cause === 'timeout', interruptedBy };
}
