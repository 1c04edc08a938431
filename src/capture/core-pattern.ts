import { asRoot, CORE_PATTERN, systemPath } from '../evidence/cores/machine.js';
import { runProgram } from '../evidence/cores/run-program.js';
import { CORE_FOLDER } from '../evidence/cores/system-cores.js';

/** A job's claim on `core_pattern`. It lapses when the process `pid` ends, in case the job never gives it up. */
export interface Lease {
  id: string;
  pid: number;
}

/** Only root may write here: the saved pattern is put back as root, and a pattern can name a program to run. */
const STATE_FOLDER = '/run/dejafail';
const TIMEOUT_MS = 30_000;

// Each script runs as root under one lock, so that jobs which start and end together cannot lose the original.
const LOCKED = `set -eu
setting=$1 state=$2 folder=$3 ours=$4 lease=$5 pid=$6
mkdir -p "$state"
exec 9>"$state/lock"
flock 9
current=$(cat "$setting")
`;

const ACQUIRE = `${LOCKED}
mkdir -p "\${folder%/*}"
[ -e "$folder" ] || mkdir -m 1777 "$folder"
if [ -L "$folder" ] || [ ! -O "$folder" ]; then echo "$folder belongs to another user; remove it" >&2; exit 1; fi
if [ "$current" != "$ours" ]; then
  printf '%s\\n' "$current" >"$state/original"
  printf '%s\\n' "$ours" >"$setting"
fi
echo "$pid" >"$state/job.$lease"
`;

const RELEASE = `${LOCKED}
rm -f "$state/job.$lease"
for other in "$state"/job.*; do
  [ -e "$other" ] || continue
  [ ! -d "/proc/$(cat "$other")" ] || exit 0
  rm "$other"
done
if [ "$current" = "$ours" ] && [ -e "$state/original" ]; then cat "$state/original" >"$setting"; fi
rm -f "$state/original"
rmdir "$folder" 2>/dev/null || true
`;

/** Names each core by its program, process and time. */
export function ourCorePattern(): string {
  return `${systemPath(CORE_FOLDER)}/core.%e.%p.%t`;
}

async function runLocked(script: string, { id, pid }: Lease): Promise<string | null> {
  const paths = [CORE_PATTERN, STATE_FOLDER, CORE_FOLDER].map(systemPath);
  const command = ['sh', '-c', script, 'sh', ...paths, ourCorePattern(), id.replace(/\W/g, ''), String(pid)];
  return (await runProgram(asRoot(command), { timeoutMs: TIMEOUT_MS })).problem;
}

/** Points cores at our folder. Gives what went wrong, or null. */
export function acquireCorePattern(lease: Lease): Promise<string | null> {
  return runLocked(ACQUIRE, lease);
}

/** Puts the machine's own pattern back, unless another job still needs ours or somebody has set a third. */
export function releaseCorePattern(lease: Lease): Promise<string | null> {
  return runLocked(RELEASE, lease);
}
