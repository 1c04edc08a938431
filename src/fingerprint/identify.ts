import { createHash } from 'node:crypto';
import type { ProjectConfig } from '../model/config.js';
import type { Failure, Identity } from '../model/failure.js';
import { firstLine } from '../model/text.js';
import { projectFrames } from './frames.js';

export function createIdentifier(config: ProjectConfig): (failure: Failure) => Identity {
  return (failure) => {
    const names = projectFrames(failure.frames, config)
      .slice(0, 2)
      .map((frame) => frame.function);
    const message = firstLine(failure.message).replace(/\d+/g, '#');
    const hash = createHash('sha256')
      .update([failure.type, message, ...names].join('\n'))
      .digest('hex');
    const what = failure.type ?? failure.crash?.signal ?? message;
    return {
      fingerprint: `v1:${hash.slice(0, 16)}`,
      signature: names.length ? `${what} in ${names.join(' < ')}` : what,
    };
  };
}
