import { anyOf } from './runner.js';

export const SWITCH = /(?:^|\s)=== (?:RUN|CONT|NAME|PAUSE) +(\S+)/;
export const RESULT = /(?:^\s*|\S)--- (FAIL|PASS|SKIP): (\S+)(?: \(|$)/;
// gotestsum's closing list.
export const SUMMED = /^=== (FAIL): \S+ (\S+)(?: \(re-run \d+\))? \(/;
export const FAILED_PACKAGE = /^FAIL\s+(\S+)\s+(?:[\d.]+s|\[(build|setup) failed\])$/;
export const PACKAGE = anyOf(FAILED_PACKAGE, /^(?:ok|\?)\s+\S+\s+(?:[\d.]+s|\(cached\)|\[no test)/);
export const DUMP_END = anyOf(PACKAGE, SWITCH, RESULT);
