import type { Frame } from '../../model/frame.js';
import { frameAt } from '../../traces/trace.js';

const PLACE = /^\s*((?:\w:)?[^\s:(]+\.[a-z]{1,5})[:(](\d+)\)?(?::\d+)?[:\]]? +(?=\S)/;
/** glog and its like end their columns with the place of the statement. */
const LOGGED_PLACE = /^.{0,60}?\d\d:\d\d:\d\d.{0,60}? ([\w-]+\.(?:cc?|cpp|h|go|py|rs)):(\d+)[:\]] +(?=\S)/;
/** libtest and pytest leave a test's line open while it runs, so that what is printed next goes on that line. */
const OPEN_TEST_LINE = /^(?:test (\S+) \.\.\.|([^\s:]+\.py::\S+)|::([Tt]est\S*)) +(?!FAILED|ERROR +\[)(?:-- )?(?=\S)/;

/** What a line of no known format says, apart from the place or the test with which it begins. */
export function splitPrefix(line: string): { said: string; frames: Frame[]; test: string | undefined } {
  const open = OPEN_TEST_LINE.exec(line);
  const rest = line.slice(open?.[0].length ?? 0);
  const place = PLACE.exec(rest) ?? LOGGED_PLACE.exec(rest);
  return {
    said: rest.slice(place?.[0].length ?? 0),
    frames: place ? [frameAt(null, place[1], place[2])] : [],
    test: open?.slice(1).find(Boolean),
  };
}
