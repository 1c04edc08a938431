import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { captured, outline, readLog } from '../support/logs.js';
import { workspace } from '../support/workspace.js';

const PYTEST = 'pytest -q -p no:cacheprovider';
const FILES = {
  'test_passes.py': 'import warnings\ndef test_opens(): warnings.warn("old shelf")\n',
  'test_fails.py': 'def test_first(): raise OSError("port in use")\ndef test_second(): pass\n',
  'broken/conftest.py': 'import shelf\n',
  'hangs.py': 'import faulthandler, time\nfaulthandler.dump_traceback_later(1, exit=True)\ntime.sleep(60)\n',
};

async function outlines(commands) {
  const { stdout } = spawnSync('bash', ['-c', `exec 2>&1; ${commands.join('; ')}`], { cwd: workspace(FILES) });
  return (await readLog(stdout)).failures.map(outline);
}

describe('in a log of several commands', () => {
  const PORT = 'test_fails.py::test_first | OSError: port in use | test_first test_fails.py:1';

  it("pytest's -x is not hidden by an earlier run that reached 100%", async () => {
    expect(await outlines([`${PYTEST} test_passes.py`, `${PYTEST} -x test_fails.py`])).toEqual([`${PORT} | stopped`]);
  });

  it('a conftest.py that does not load is a failure beside a later one', async () => {
    expect(await outlines([`${PYTEST} broken`, `${PYTEST} test_fails.py`])).toEqual([
      expect.stringMatching(/^- \| ModuleNotFoundError: No module named 'shelf' \| .*conftest.py:1 \| stopped$/),
      PORT,
    ]);
  });

  it("faulthandler's dump on a timeout is a failure beside an earlier one", async () => {
    expect(await outlines([`${PYTEST} test_fails.py`, 'python3 hangs.py'])).toEqual([
      PORT,
      expect.stringMatching(/^- \| Timeout \(0:00:01\)! \| .*hangs.py:3 \| stopped$/),
    ]);
  });

  it("a later command's exception is not given to a test that pytest warned of", async () => {
    expect(await outlines([`${PYTEST} test_passes.py`, 'python3 broken/conftest.py'])).toEqual([
      expect.stringMatching(/^- \| ModuleNotFoundError: .*conftest.py:1$/),
    ]);
  });

  it("Mocha's last failure does not take in the next command's output", async () => {
    const last = async (log) => (await readLog(log)).failures.at(-1).trace;
    expect(await last(`${captured('mocha.log')}uploading coverage\n`)).toBe(await last(captured('mocha.log')));
  });
});
