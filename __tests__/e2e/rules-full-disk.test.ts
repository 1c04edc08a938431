import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { groupCauses } from '../../src/model/causes.js';
import { CLI } from '../support/cli.js';
import { workspace } from '../support/workspace.js';

const SUITE = `import os, sqlite3, subprocess
DISK = os.environ["DISK"]

def test_stages_inputs():
    os.makedirs(DISK + "/small")
    open(DISK + "/small/a", "w").write("x" * 9000)
    os.makedirs(DISK + "/staging/inputs")
    for index in range(10000):
        with open(f"{DISK}/staging/inputs/{index}", "wb") as file:
            file.write(bytes(int(os.environ["FILE_BYTES"])))

def test_copies():
    subprocess.run(["cp", __file__, DISK + "/copy.py"], check=True)

def test_exports():
    for index in range(10000):
        os.symlink("x" * 2000, f"{DISK}/link{index}")

def test_wording():
    message = "saved"
    assert "No space left on device" in message
`;

/** Mounts a small filesystem in a namespace of its own, fills it under pytest, and triages there. */
function triageOnSmallDisk(mountOptions, fileBytes) {
  const dir = workspace({ 'test_disk.py': SUITE, 'disk/.keep': '' });
  const script = `export DISK="$PWD/disk" FILE_BYTES=${fileBytes} PYTHONDONTWRITEBYTECODE=1
    mount -t tmpfs -o ${mountOptions} none disk || exit
    pytest -p no:cacheprovider -o junit_logging=all --junitxml=junit.xml test_disk.py >&2
    "$0" "$1" triage --json`;
  const unprivileged = spawnSync('unshare', ['-rm', 'true']).status === 0;
  const [command, ...args] = unprivileged
    ? ['unshare', '-rm']
    : ['sudo', '-n', 'env', `PATH=${process.env.PATH}`, 'unshare', '-m'];
  const { stdout, stderr } = spawnSync(command, [...args, 'sh', '-c', script, process.execPath, CLI], {
    cwd: dir,
    encoding: 'utf8',
  });
  if (!stdout) throw new Error(`this test needs pytest, and user namespaces or sudo: ${stderr}`);
  return { disk: join(dir, 'disk'), causes: groupCauses(JSON.parse(stdout).failures) };
}

it('shows the different errors of a full disk as one cause, with the filesystem and what fills it', () => {
  const { disk, causes } = triageOnSmallDisk('size=2m', 100_000);
  expect(causes.map(({ lead, failures }) => [lead.verdict, failures.length])).toEqual([
    ['new', 1],
    ['infra', 3],
  ]);
  expect(causes[1].lead.notes).toEqual([
    `The filesystem at ${disk} is full: 0 B of 2 MiB is free. Largest folders: ${disk}/staging/inputs (2 MiB), ${disk}/small (12 KiB).`,
    expect.stringContaining('The code may be to blame'),
  ]);
});

it('tells a lack of inodes from a lack of space', () => {
  const { disk, causes } = triageOnSmallDisk('size=2m,nr_inodes=50', 1);
  expect(causes[1].lead.notes[0]).toContain(
    `${disk} has run out of inodes: 50 files on 2 MiB. Largest folders: ${disk}/staging/inputs (4`,
  );
});
