const ROUNDS = 300;
/** Pulls each weight towards 0, so that a sign which is seldom seen stays small. */
const SHRINKAGE = 3;

/**
 * Logistic regression by coordinate descent. Each row is `{ values, yes }`. A weight keeps the sign that `directions`
 * gives it (1, -1), or is free and not shrunk (0).
 */
export function regress(rows, directions) {
  const weights = directions.map(() => 0);
  const sums = new Float64Array(rows.length);
  const columns = directions.map((_, column) => rows.flatMap(({ values }, row) => (values[column] ? row : [])));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [column, direction] of directions.entries()) {
      const shrinkage = direction === 0 ? 0 : SHRINKAGE;
      let [slope, curvature] = [shrinkage * weights[column], SHRINKAGE];
      for (const row of columns[column]) {
        const [value, chance] = [rows[row].values[column], 1 / (1 + Math.exp(-sums[row]))];
        slope += (chance - Number(rows[row].yes)) * value;
        curvature += chance * (1 - chance) * value * value;
      }
      const wanted = weights[column] - Math.max(-0.5, Math.min(0.5, slope / curvature));
      const step = (wanted * direction < 0 ? 0 : wanted) - weights[column];
      weights[column] += step;
      for (const row of columns[column]) sums[row] += step * rows[row].values[column];
    }
  }
  return weights;
}
