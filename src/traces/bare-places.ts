import { frameAt, MAX_STACK_FRAMES, type TraceFormat, toMessage } from './trace.js';

// PHPUnit's `/src/Store.php:12`, Catch2's `at store.cpp:12`, and the last line of a doctest under pytest.
const PLACE = /^\s*(?:at )?((?:\w:)?[^\s:]+\.[a-z]{1,5}):(\d+)(?:: DocTestFailure|:)?$/;
// ScalaTest ends its message with the place.
const TRAILING = / \(([\w$]+\.scala):(\d+)\)$/;

/** A message with lines that give only a place. It stands in where no format knows the text. */
export const barePlaces: TraceFormat = {
  clues: [':'],
  read(lines) {
    const places = lines.map((line) => PLACE.exec(line));
    const frames = lines
      .map((line, at) => places[at] ?? TRAILING.exec(line))
      .flatMap((place) => (place ? frameAt(null, place[1], place[2]) : []))
      .slice(0, MAX_STACK_FRAMES);
    const message = toMessage(lines.filter((_, at) => !places[at]).map((line) => line.replace(TRAILING, '')));
    return frames.length > 0 ? [{ type: null, message, frames, start: 0, end: lines.length }] : [];
  },
};
