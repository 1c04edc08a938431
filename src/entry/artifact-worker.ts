import { parentPort } from 'node:worker_threads';
import { OPERATIONS } from '../hosts/github-actions/artifact-operations.js';
import type { ArtifactReply, ArtifactTask } from '../hosts/github-actions/artifact-thread.js';
import { messageOf } from '../model/errors.js';

// The blob client asks whether each body is a FormData, which would load Node's whole fetch implementation.
Reflect.deleteProperty(globalThis, 'FormData');

parentPort?.on('message', async ({ operation, args, reply }: ArtifactTask) => {
  let answer: ArtifactReply;
  try {
    answer = { result: await Reflect.apply(OPERATIONS[operation], OPERATIONS, args) };
  } catch (error) {
    answer = { error: messageOf(error) };
  }
  reply.postMessage(answer);
});
