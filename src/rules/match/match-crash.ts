import type { Crash } from '../../model/crash.js';
import type { Frame } from '../../model/frame.js';
import { isFunction, isLibrary, isName, isPath } from '../names.js';
import { bind, search, showPattern, TOO_SLOW, tooSlow } from '../patterns.js';
import type { CrashCondition, Name, Pattern } from '../rule.js';
import { type Finding, NO, proven, TIE, unknown } from './finding.js';
import { frameProof, framesInOrder } from './frames.js';
import { notFound } from './match-failure.js';
import type { Scope } from './scope.js';

function findFrame(crash: Crash, fits: (frame: Frame) => boolean): Frame | undefined {
  for (const { frames } of crash.threads) {
    const frame = frames.find(fits);
    if (frame) return frame;
  }
  return undefined;
}

/** The proof quotes the rule and not the text, which holds the values of variables. */
function matchPrivateText(part: 'title' | 'backtrace', text: string, pattern: Pattern, scope: Scope): Finding {
  const index = search(bind(pattern, scope.values), text);
  if (index === TOO_SLOW) return unknown(tooSlow(pattern));
  return index < 0 ? notFound(scope, part) : proven(TIE.none, { where: part, text: `holds ${showPattern(pattern)}` });
}

function matchLibrary(names: readonly Name[], crash: Crash, scope: Scope): Finding {
  const fits = (path: string | undefined): boolean => names.some((name) => isLibrary(name, path));
  const path = crash.libraries.find(fits) ?? findFrame(crash, ({ module }) => fits(module))?.module;
  return path ? proven(TIE.none, { where: 'library', text: path }) : notFound(scope, 'library');
}

/** A condition on one crash. */
export function matchCrash(condition: CrashCondition, crash: Crash, scope: Scope): Finding {
  switch (condition.kind) {
    case 'binary': {
      const { binary } = crash;
      if (binary === null) return unknown('the crash does not name its binary');
      const fits = condition.names.some((name) => isPath(name, binary));
      return fits ? proven(TIE.none, { where: 'binary', text: binary }) : NO;
    }
    case 'signal': {
      const { signal } = crash;
      if (signal === null) return crash.hang ? NO : unknown('the crash does not name its signal');
      const fits = condition.names.some((name) => isName(name, signal));
      return fits ? proven(TIE.none, { where: 'signal', text: signal }) : NO;
    }
    case 'hang':
      if (crash.hang !== condition.value) return NO;
      return proven(TIE.none, ...(crash.hang ? [{ where: 'signal', text: 'none: dumped while alive' }] : []));
    case 'title':
      if (crash.title === null) return unknown('the crash has no process title');
      return matchPrivateText('title', crash.title, condition.pattern, scope);
    case 'backtrace':
      return matchPrivateText('backtrace', crash.privateText, condition.pattern, scope);
    case 'library':
      return matchLibrary(condition.names, crash, scope);
    default:
      return matchThreads(condition.kind, condition.names, crash, scope);
  }
}

function matchThreads(kind: 'frames' | 'function' | 'file', names: Name[], crash: Crash, scope: Scope): Finding {
  if (kind === 'frames') {
    for (const thread of crash.threads) {
      const frames = framesInOrder(names, thread.frames);
      if (frames) return proven(TIE.none, ...frames.map(frameProof));
    }
  } else {
    const fits = kind === 'file' ? isPath : isFunction;
    const frame = findFrame(crash, (candidate) => names.some((name) => fits(name, candidate[kind])));
    if (frame) return proven(TIE.none, frameProof(frame));
  }
  // A stripped binary has the frames, though nobody can see them.
  const field = kind === 'file' ? 'file' : 'function';
  if (!findFrame(crash, (frame) => frame[field] !== null)) return unknown(`the backtrace names no ${field}`);
  return notFound(scope, 'threads');
}
