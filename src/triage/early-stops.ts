import type { Failure } from '../model/failure.js';
import type { Gap } from '../model/report.js';
import { baseName } from '../model/text.js';
import type { RuleOutcome } from './rules/rulings.js';

const TEST_BINARY = /(?:^|[._-])(?:g|unit)?tests?(?:[._-]|$)|[a-z]Tests?$/;
const TEST_RUNNER_FRAME =
  /^(?:testing::(?:UnitTest|Test)::Run|Catch::Session::run|doctest::Context::run|boost::unit_test::|test::run_test)/;

function crashedTestRunner({ source, crash }: Failure): string | null {
  if (source !== 'core' || !crash) return null;
  const name = baseName(crash.binary ?? '');
  const runsTests =
    (TEST_BINARY.test(name) && !crash.binary?.includes('sbin/')) ||
    crash.threads.some(({ frames }) => frames.some((frame) => TEST_RUNNER_FRAME.test(frame.function ?? '')));
  return runsTests ? `the test binary ${name} ${crash.hang ? 'hung' : 'crashed'}` : null;
}

/** A waiver covers a failure, not the tests that it kept from running. `outcomes` run in parallel with `failures`. */
export function earlyStops(
  failures: readonly Failure[],
  outcomes: readonly RuleOutcome[],
  stepOutcome: 'success' | 'failure' | undefined,
): Gap[] {
  // Where a report tells of a failed test, a runner outlived the crash and went on with the other tests.
  const onlyCoresTell = stepOutcome === 'failure' && failures.every(({ source }) => source !== 'junit');
  const reasons = failures.flatMap((failure, index) => {
    const outcome = outcomes[index];
    const deciding = outcome?.ruling ? outcome : outcomes[outcome?.falloutOf ?? -1];
    const stop = failure.stoppedRun ?? (onlyCoresTell ? crashedTestRunner(failure) : null);
    return stop && !deciding?.acceptsIncomplete
      ? [`The run stopped early, so some tests may not have run: ${stop}.`]
      : [];
  });
  return [...new Set(reasons)].map((reason) => ({ kind: 'stopped', reason, blocking: true }));
}
