import { expect, it } from 'vitest';
import { gitAncestry } from '../../src/triage/git-ancestry.js';
import { commitAll, git } from '../support/git.js';
import { workspace, writeFiles } from '../support/workspace.js';

function history() {
  const dir = workspace();
  const commits = [1, 2, 3].map((step) => {
    writeFiles(dir, { step: String(step) });
    return commitAll(dir);
  });
  return { dir, commits };
}

it('tells an earlier commit from a later one, and from one that it does not know', async () => {
  const { dir, commits } = history();
  git(dir, 'checkout', '-q', commits[1]);
  expect(await Promise.all([...commits, 'f'.repeat(40), '--help'].map(gitAncestry(dir)))).toEqual([
    true,
    true,
    false,
    null,
    null,
  ]);
});

it('never says no from a shallow clone', async () => {
  const { dir, commits } = history();
  git(dir, 'tag', 'first', commits[0]);
  const clone = workspace();
  git(clone, 'clone', '-q', '--depth=1', `file://${dir}`, '.');
  git(clone, 'fetch', '-q', '--depth=1', 'origin', 'tag', 'first');
  expect(await gitAncestry(clone)(commits[0])).toBeNull();
});
