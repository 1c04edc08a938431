import type { Comparison } from './comparison.js';
import fitted from './fitted.json' with { type: 'json' };
import { DIFFERENCES, DOUBTS, LIKENESSES, type Sign } from './signs.js';

const POINTS: Readonly<Record<string, number>> = fitted.points;

export interface Score {
  /** From 0 up, the two are taken for one cause. */
  total: number;
  /** The points that their differences cost. */
  apart: number;
  /** What counted for one cause, the weightiest first. */
  shares: string[];
  /** What counted most against it. */
  but: string | undefined;
}

interface Counted {
  says: string;
  points: number;
}

function counted(signs: Readonly<Record<string, Sign>>, comparison: Comparison): Counted[] {
  return Object.entries(signs)
    .map(([name, { says, measure }]) => ({ says, points: Number(measure(comparison)) * Math.abs(POINTS[name] ?? 0) }))
    .filter(({ points }) => points > 0)
    .sort((a, b) => b.points - a.points);
}

function sum(signs: readonly Counted[]): number {
  return signs.reduce((total, { points }) => total + points, 0);
}

export function scoreOf(comparison: Comparison): Score {
  const likenesses = counted(LIKENESSES, comparison);
  const differences = counted(DIFFERENCES, comparison);
  const doubts = counted(DOUBTS, comparison);
  return {
    total: fitted.points.start + sum(likenesses) - sum(differences) - sum(doubts),
    apart: sum(differences),
    shares: [...new Set(likenesses.map(({ says }) => says).filter(Boolean))],
    but: (differences[0] ?? doubts[0])?.says,
  };
}
