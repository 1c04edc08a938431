import type { Frame } from '../../model/frame.js';
import type { Proof } from '../../model/verdict.js';
import { isFunction } from '../names.js';
import type { Name } from '../rule.js';

export function frameProof({ function: name, file, line, module }: Frame): Proof {
  const place = file ? ` at ${file}${line === null ? '' : `:${line}`}` : module ? ` in ${module}` : '';
  return { where: 'frame', text: `${name ?? '??'}${place}` };
}

/** The frames that `names` pick out from the inside outwards, with any others between them; null if they do not. */
export function framesInOrder(names: readonly Name[], frames: readonly Frame[]): Frame[] | null {
  const found: Frame[] = [];
  for (const frame of frames) {
    const wanted = names[found.length];
    if (wanted === undefined) break;
    if (isFunction(wanted, frame.function)) found.push(frame);
  }
  return found.length === names.length ? found : null;
}
