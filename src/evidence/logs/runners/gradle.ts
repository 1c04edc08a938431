import { joinChain, type Thrown } from '../../../traces/exception.js';
import { endOfBlock, findLastLine, findLine, frameAt } from '../../../traces/trace.js';
import { deadJvm } from './dead-jvm.js';
import { anyOf, MAX_BODY_LINES, matching, type Runner, type Sighting, type Stop } from './runner.js';

const RESULT = /^\s*((?:[\w.$]+|[A-Z][^>]*[^>\s]) > .*) (FAILED|PASSED)$/;
const FAILED = /^\s*(?:[\w.$]+|[A-Z][^>]*[^>\s]) > .* FAILED$/;
const EXECUTOR = /^Gradle Test Run \S+ > Gradle Test Executor \d+ > |^Gradle (?:suite|test) > (?:Gradle test > )?/;
const SHORT = /^\s*(?:Caused by: )?([\w.$]+)(?: at (\S+):(\d+))?$/;
const WORKER_DIED = /Process 'Gradle Test Executor \d+' finished with non-zero exit value \d+/;
const COMMAND = /^(?:\++ |\$ |##\[group\]Run |\[command\])?\S{0,200}\bgradlew?(?:\.bat)? /;
const TESTING_TASK = /(?<=^| )(?<!(?:-x|--tests) )(?:[\w:-]*:)?(?:test\w*|[a-z]\w*Test|check|build)(?= |$)/g;
const TASK_FAILED = /^Execution failed for task '(:.+)?:(\w+)'/;
const BODY_END = anyOf(
  RESULT,
  /^\d+ tests? completed|^> Task |^FAILURE: |^\S(?=.* > ).* (?:STANDARD_(?:OUT|ERROR)|STARTED|SKIPPED)$/,
);

/** By default Gradle prints only each exception's class, and the line of the test that it passed through. */
function shortForm(body: readonly string[]): Pick<Sighting, 'message' | 'frames'> | null {
  const links = body.filter((line) => line.trim()).map((line) => SHORT.exec(line));
  if (!links[0]?.[2]) return null;
  const chain = links.flatMap((link): Thrown[] =>
    link
      ? [{ type: link[1] ?? null, message: link[1] ?? '', frames: link[2] ? [frameAt(null, link[2], link[3])] : [] }]
      : [],
  );
  const { message, frames } = joinChain(chain);
  return { message, frames };
}

/**
 * Gradle starts no task after one has failed, and does not say which it left. That matters where the failed tests are
 * a subproject's and the command asked for those of all projects, or for another test task after them.
 */
function unrunTasks(lines: readonly string[]): Stop[] {
  let floor = 0;
  return [...matching(lines, TASK_FAILED)].flatMap(([at, [, project, task = '']]): Stop[] => {
    const command = lines[findLastLine(lines, floor, at, COMMAND)];
    floor = at;
    if (!command || command.includes(' --continue')) return [];
    const tasks = command.split(COMMAND)[1]?.match(TESTING_TASK) ?? [];
    const ofAllProjects = project && tasks.some((name) => !name.includes(':'));
    const more = tasks.length > 1 && !tasks.at(-1)?.endsWith(task);
    return ofAllProjects || more
      ? [{ at, reason: 'Gradle stops at the first task that fails, unless it is given --continue' }]
      : [];
  });
}

export const gradle: Runner = {
  needles: [
    ' FAILED',
    'Gradle Test Executor',
    'BUILD SUCCESSFUL',
    ' actionable ',
    'gradlew',
    'gradle ',
    'failed for task',
  ],
  marker: anyOf(COMMAND, TASK_FAILED, FAILED, /^BUILD SUCCESSFUL/, WORKER_DIED),
  totals: /\b\d+ tests? completed, /,
  repeatsTotals: true,
  // Only the count of tasks goes to standard output when the build fails.
  runs: [{ tool: 'Gradle', underWay: FAILED, closing: /^BUILD (?:FAILED|SUCCESSFUL)|^\d+ actionable tasks?: / }],
  read(lines) {
    const sightings: Sighting[] = [];
    const passedLater: string[] = [];
    const hasFailed = new Set<string>();
    for (const [start, [, name = '', result]] of matching(lines, RESULT)) {
      const test = name.replace(EXECUTOR, '').replace(' > ', '.');
      if (result === 'PASSED') {
        if (hasFailed.has(test)) passedLater.push(test);
        continue;
      }
      hasFailed.add(test);
      const limit = endOfBlock(lines, start + 1, MAX_BODY_LINES, BODY_END);
      const unindented = /^\s/.test(lines[start + 1] ?? '') ? findLine(lines, start + 1, limit, /^\S/) : -1;
      const end = unindented < 0 ? limit : unindented;
      const trace = lines.slice(start + 1, end);
      const short = shortForm(trace);
      sightings.push({ test, start, end, ...(short ? { ...short, brief: true } : { trace }) });
    }
    const [died] = matching(lines, WORKER_DIED);
    if (died) sightings.push(deadJvm(lines, died[0], died[1][0]));
    // The retry plug-in lets the build succeed, and by default does not print the attempt that passed.
    const succeeded = lines.findLastIndex((line) => line.startsWith('BUILD SUCCESSFUL'));
    return {
      sightings,
      stops: sightings.length > 0 ? unrunTasks(lines) : [],
      passedLater: [...passedLater, ...sightings.flatMap(({ test, start }) => (test && start < succeeded ? test : []))],
    };
  },
};
