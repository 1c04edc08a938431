import { type AST, visitRegExpAST } from '@eslint-community/regexpp';

/** A group repeated at most this often cannot blow up. */
const HARMLESS_REPEATS = 5;
/** Counted in steps and not in time, so that every machine gives the same answer. */
const BASE_STEPS = 1000;
const STEPS_PER_CHAR = 50;
const MAX_SCORE = 20;

/** The repeated groups that have a choice within them: only these can take exponential time. */
export function riskyLoops(pattern: AST.Pattern): string[] {
  const loops: string[] = [];
  visitRegExpAST(pattern, {
    onQuantifierEnter({ max, element, raw }) {
      if (max <= HARMLESS_REPEATS) return;
      let choice = false;
      let reference = false;
      visitRegExpAST(element, {
        onQuantifierEnter(inner) {
          choice ||= inner.min !== inner.max;
        },
        onAlternativeEnter({ parent }) {
          choice ||= parent.alternatives.length > 1;
        },
        onBackreferenceEnter() {
          reference = true;
        },
      });
      if (choice && !reference) loops.push(raw);
    },
  });
  return loops;
}

/** Whether a repeated group can match one text in ever more ways, each of which a failing search would try. */
export async function backtracksWithoutBound(loop: string, caseInsensitive: boolean): Promise<boolean> {
  // Bundled, this CommonJS package has only a default export.
  const { isSafePattern } = (await import('redos-detector')).default;
  const unnamed = loop.replace(/(?<!\\)\(\?<\w+>/g, '(');
  const maxSteps = BASE_STEPS + STEPS_PER_CHAR * loop.length;
  return !isSafePattern(`^(?:${unnamed})$`, { maxScore: MAX_SCORE, maxSteps, caseInsensitive }).safe;
}
