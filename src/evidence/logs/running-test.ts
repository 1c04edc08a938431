import { splitPrefix } from './line-prefix.js';
import { runningPytest } from './runners/pytest.js';
import { runningUnittest } from './runners/unittest.js';

/** The test that a verbose runner had begun shortly before line `at`, and not ended. */
export function runningTest(lines: readonly string[], at: number): string | null {
  return runningPytest(lines, at) ?? runningUnittest(lines, at) ?? splitPrefix(lines[at] ?? '').test ?? null;
}
