import { expect, test } from 'vitest';
import { checkoutAncestry } from '../../../src/commands/ci/ancestry.js';
import { createGitHubTracker } from '../../../src/trackers/github/tracker.js';
import { startFakeGitHub } from '../../support/fake-github/index.js';
import { commitAll } from '../../support/git.js';
import { aRun } from '../../support/report.js';
import { workspace } from '../../support/workspace.js';

const [FIX, WITH_FIX, WITHOUT_FIX] = ['f', '1', '2'].map((digit) => digit.repeat(40));

async function setUp() {
  const hub = await startFakeGitHub();
  hub.addCommit(FIX);
  hub.addCommit(WITH_FIX, { parents: [FIX] });
  hub.addCommit(WITHOUT_FIX);
  const tracker = createGitHubTracker(hub.settings());
  return { hub, hasFix: (dir, run) => checkoutAncestry({ tracker, host: { run: aRun(run) } }, dir)(FIX) };
}

test("a checkout without the history is judged by its own commit, not the run's", async () => {
  const { hub, hasFix } = await setUp();
  const dir = workspace();
  const head = commitAll(dir);
  hub.addCommit(head, { parents: [WITHOUT_FIX] });
  expect(await hasFix(dir, { commit: WITH_FIX })).toBe(false);
  hub.addCommit(head, { parents: [WITHOUT_FIX, WITH_FIX] });
  expect(await hasFix(dir, { commit: WITHOUT_FIX, event: 'pull-request' })).toBe(true);
});

test("with no checkout, a pull request's head cannot show that a fix is missing, and neither can an outage", async () => {
  const { hub, hasFix } = await setUp();
  const dir = workspace();
  expect(await hasFix(dir, { commit: WITHOUT_FIX })).toBe(false);
  expect(await hasFix(dir, { commit: WITHOUT_FIX, event: 'pull-request' })).toBeNull();
  hub.fault({ kind: 'server-error', times: Infinity });
  expect(await hasFix(dir, { commit: WITHOUT_FIX })).toBeNull();
});
