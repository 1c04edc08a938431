import type { Explanation } from '../../rules/explain.js';

const MARKS = { true: 'held   ', false: 'missed ', unknown: 'unknown' } as const;

/** A tree with each condition's outcome in the margin. An outermost `all` goes without saying. */
export function explanationLines(top: Explanation): string[] {
  const lines = (node: Explanation, indent: string): string[] => [
    `  ${MARKS[`${node.truth}`]} ${indent}${node.condition}`,
    ...node.details.map((detail) => `          ${indent}  (${detail})`),
    ...node.parts.flatMap((part) => lines(part, `${indent}  `)),
  ];
  return (top.condition === 'all' ? top.parts : [top]).flatMap((node) => lines(node, ''));
}
