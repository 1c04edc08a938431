import { spawn } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { decodeLenient } from '../../model/decode.js';
import { clip, firstLine } from '../../model/text.js';
import { LONGEST_TIMER_MS } from '../../model/time.js';

export interface ProgramResult {
  stdout: string;
  /** Null if it exited with 0; else what went wrong, in a line. */
  problem: string | null;
  /** Set if we ended it. */
  exceeded: 'time' | 'output' | null;
}

export interface ProgramLimits {
  timeoutMs: number;
  maxBytes?: number;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

const DEFAULT_MAX_BYTES = 2 ** 20;
const STDERR_TAIL = 2000;

export function findOnPath(name: string): string | null {
  for (const folder of (process.env.PATH ?? '').split(delimiter).filter(Boolean)) {
    try {
      accessSync(join(folder, name), constants.X_OK);
      return join(folder, name);
    } catch {
      // Not in this folder.
    }
  }
  return null;
}

/** Runs a program without a shell. Never rejects, and never waits past the time limit. */
export function runProgram([program = '', ...args]: readonly string[], limits: ProgramLimits): Promise<ProgramResult> {
  const { timeoutMs, maxBytes = DEFAULT_MAX_BYTES, cwd, env } = limits;
  return new Promise((resolve) => {
    const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
    const chunks: Buffer[] = [];
    let bytes = 0;
    let errors = '';
    const finish = (problem: string | null, exceeded: ProgramResult['exceeded'] = null): void => {
      clearTimeout(timer);
      resolve({ stdout: decodeLenient(Buffer.concat(chunks.splice(0))), problem, exceeded });
    };
    const abandon = (exceeded: 'time' | 'output'): void => {
      child.kill('SIGKILL');
      // What it started may still hold the pipes, and under sudo it may be beyond our signals.
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      child.unref();
      finish(exceeded === 'time' ? 'it did not finish in time' : 'it printed too much', exceeded);
    };
    const timer = setTimeout(() => abandon('time'), Math.min(timeoutMs, LONGEST_TIMER_MS));
    child.stdout.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > maxBytes) abandon('output');
    });
    child.stderr.on('data', (chunk: Buffer) => {
      errors = (errors + chunk.toString()).slice(-STDERR_TAIL);
    });
    child.on('error', (error) => finish(error.message));
    child.on('close', (code, signal) => {
      const said = clip(firstLine(errors.trimEnd().split('\n').at(-1) ?? ''), 200);
      finish(code === 0 ? null : signal ? `it died of ${signal}` : said || `it exited with ${code}`);
    });
  });
}
