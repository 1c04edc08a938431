import { junit } from './junit.js';
import { workspace } from './workspace.js';

/** A pytest case that fails with `error` in `src/store.py`. */
export function failingCase(error, name = `test_${error}`) {
  const body = `Traceback (most recent call last):\n  File "src/store.py", line 2, in load_${error}\n${error}: no job`;
  return { name, message: `${error}: no job`, body };
}

/** Rules that call each error flaky, under the issue that it is given: `{ KeyError: 12 }`. */
export function flakyRules(issues) {
  const rule = ([error, issue]) =>
    `  - { id: r${issue}, issue: '#${issue}', flaky: true, match: { message: ${error} } }`;
  return { '.github/dejafail.yml': `rules:\n${Object.entries(issues).map(rule).join('\n')}\n` };
}

/** A workspace in which one test passed and `cases` did not. */
export function failingJob(cases = [failingCase('KeyError')], files = {}) {
  return workspace({
    'junit.xml': junit([{ name: 'passes' }, ...cases]),
    'src/store.py': 'def load():\n  1\n',
    ...files,
  });
}
