import { EventEmitter, once } from 'node:events';
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import type { OPERATIONS } from './artifact-operations.js';

type Operations = typeof OPERATIONS;

export interface ArtifactTask {
  operation: keyof Operations;
  args: unknown[];
  reply: MessagePort;
}

export type ArtifactReply = { result: unknown } | { error: string };

/**
 * Runs @actions/artifact in a thread of its own. Loading it takes longer than a small triage, and so overlaps with
 * it; its chatter stays out of the log; and the job's runtime token need not be in this thread's environment, where
 * the commands that we run would inherit it.
 */
export interface ArtifactThread {
  /** Begins loading. */
  start(): void;
  /** Emits `retry`, with the error's text, each time the library is about to try a request again. */
  events: EventEmitter<{ retry: [string] }>;
  run<Name extends keyof Operations>(
    operation: Name,
    ...args: Parameters<Operations[Name]>
  ): Promise<Awaited<ReturnType<Operations[Name]>>>;
}

/** The library's retries cannot be configured, and this line is its only sign of one. */
const RETRY_LINE = /^Attempt \d+ of \d+ failed with error: (.*)\. Retrying/gm;

/** Why @actions/artifact cannot work here, or null if it can. */
export function whyNoArtifactService(env: NodeJS.ProcessEnv): string | null {
  const { hostname } = new URL(env.GITHUB_SERVER_URL || 'https://github.com');
  if (!/^github\.com$|\.ghe\.com$|\.localhost$/.test(hostname)) {
    return 'GitHub Enterprise Server lacks the artifact service that Dejafail uses';
  }
  return env.ACTIONS_RUNTIME_TOKEN && env.ACTIONS_RESULTS_URL ? null : 'this runner offers no artifact service';
}

/** `script` is the built entry/artifact-worker.ts. The thread never ends by itself: the process must exit. */
export function createArtifactThread(script: URL, env: NodeJS.ProcessEnv): ArtifactThread {
  const events: ArtifactThread['events'] = new EventEmitter();
  let thread: { worker: Worker; died: Promise<ArtifactReply> } | undefined;

  function start(): NonNullable<typeof thread> {
    if (thread) return thread;
    const worker = new Worker(script, { env, stdout: true, stderr: true });
    worker.stdout.on('data', (chunk) => {
      for (const [, error = ''] of String(chunk).matchAll(RETRY_LINE)) events.emit('retry', error);
    });
    worker.stderr.resume();
    const died = new Promise<ArtifactReply>((resolve) => {
      worker.on('error', ({ message }) => resolve({ error: message }));
      worker.on('exit', () => {
        thread = undefined;
        resolve({ error: 'the artifact client stopped' });
      });
    });
    thread = { worker, died };
    return thread;
  }

  return {
    start,
    events,
    async run(operation, ...args) {
      const { worker, died } = start();
      const { port1: answers, port2: reply } = new MessageChannel();
      worker.postMessage({ operation, args, reply } satisfies ArtifactTask, [reply]);
      const answer = await Promise.race([once(answers, 'message').then(([message]) => message), died]);
      answers.close();
      if ('error' in answer) throw new Error(answer.error);
      return answer.result;
    },
  };
}
