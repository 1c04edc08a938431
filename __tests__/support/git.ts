import { execFileSync } from 'node:child_process';

const IDENTITY = [
  '-c',
  'user.name=maintainer',
  '-c',
  'user.email=maintainer@example.com',
  '-c',
  'commit.gpgsign=false',
];

export const git = (dir, ...args) =>
  execFileSync('git', [...IDENTITY, ...args], { cwd: dir, encoding: 'utf8', stdio: 'pipe' }).trim();

/** Commits everything in `dir`, making it a repository first if need be, and gives the commit. */
export function commitAll(dir) {
  git(dir, 'init', '-q');
  git(dir, 'add', '-A');
  git(dir, 'commit', '-q', '--allow-empty', '-m', 'work');
  return git(dir, 'rev-parse', 'HEAD');
}
