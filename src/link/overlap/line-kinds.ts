import { ENDING } from '../../evidence/logs/endings.js';
import { anyOf } from '../../evidence/logs/runners/runner.js';
import { failedTestsCountedBy } from '../../evidence/logs/totals.js';

// What a line is, told by its shape alone. The readers are exact and know some formats; this is rough and knows none.

const FRAME = anyOf(
  // at store.load(Store.java:9), at /src/store.js:9:1, load() at store.cc:9
  /(?:^|[\s|│:])at [^\s(]{1,300} ?\(|(?:^\W{0,9}|\) )at \S{1,300}:\d|\(\w{1,99}\.(?:java|kt|scala):\d+\)$/,
  // File "store.py", line 9, store.py:9: in load, store.rb:9:in `load'
  /File "[^"]{1,300}", line \d|^\S+:\d+: in \S+$|:\d+:in [`'][^']{1,200}'$/,
  // #3 0x5e993 in load, 3: store::load, by 0x5E993: load, @ 0x5e993 load, load+0x1f
  /#\d+:? +(?:0x[0-9a-f]+ +)?(?:in )?[\w:~(<]|^\W{0,9}\d+:? +(?:0x[0-9a-f]+|[\w<]+::)|\b(?:at|by) 0x[0-9A-F]+: /,
  /^@ +(?:0x)?[0-9a-f]{6}|\[0x[0-9a-f]+\]|\w\+0x[0-9a-f]|@https?:\S{1,300}:\d+$/,
  // A call or a place on a line of its own.
  /^(?:created by )?[\w/-]+(?:\.|::)[\w/(*)[\].:~<>-]+?(?:\([^()]*\)| in goroutine \d+)$/,
  /^\W{0,9}\S{1,300}\.\w{1,3}:\d+(?::\d+)?(?: \+0x[0-9a-f]+)?$/,
);
const FOREIGN = anyOf(
  /\b(?:java|javax|jdk|sun|junit|testng|scala|scalatest|gradle|surefire|opentest4j|assertj|mockito|awaitility)\./,
  /\b(?:Xunit|System|runtime|testing|reflect|sync)\.|\b(?:std|core|testing)::/,
  /node:|node_modules|\/rustc\/|\/(?:go|x64)\/src\/(?!\w+\.\w+\/)|\/gems\/|libc[.-]|libpthread|gtest\.cc/,
  /lib\/python[\d.]+\/(?!site-|dist-)|_pytest|pluggy/,
);
/** A listing holds the messages of statements that did not fail. */
const SOURCE = anyOf(
  /^>? ?\d{1,6} ?\||^> {2}|^(?:async def|def|class|import|return|await|assert|const|let|var) |^self\.|^@\w+(?:[.(]|$)/,
  /^(?:if|elif|for|while|with|except)\b.*(?::$|: \w)|\b(?:raise|throw new) [\w.]+\(|^[a-z_][\w.]* = \S|\);$|\) \{$|^f?["'].*["'],?$/,
);
const PASSED = /\bPASS(?:ED)?\b|\[ +OK +\]|\.\.\. ok$|^\W{0,9}ok\b|[✓✔]|\bSKIP(?:PED)?\b|\bSUCCESS\b/;
/** A runner's headings, progress and advice, which stand around any failure. */
const FURNITURE = anyOf(
  /^[-=_!]{3,} .* [-=_!]{3,}$|^\[(?: +(?:RUN|FAILED) +|[-=]{10})\]|^(?:=== [A-Z]+|--- FAIL:|FAIL|ok)\s|^FAIL$|^not ok \d/,
  /^(?:FAILED|ERROR) \S+\.py::|^(?:FAIL|ERROR): \w+ \(|^Ran \d+ |^Traceback \(|^test \S+ \.\.\. FAILED$|^failures:$/,
  /^note: |^error: test failed, to rerun|^g?make(?:\[\d+\])?: \*\*\* |^Error Trace:|^Test: {2}|<<< (?:FAILURE|ERROR)!|^Cleaning up /,
);
const CHATTER = /\b(?:INFO|DEBUG|TRACE)\b|(?:level=|\t)(?:info|debug)\b|\[(?:I|D|info|debug)\]|^I\d{4,8} /;

/** `foreign` is a frame of a runtime or a test framework, `passed` is about another test, and `chatter` is routine logging. */
export type LineKind = 'frame' | 'foreign' | 'passed' | 'chatter' | 'source' | 'furniture' | 'text';

export function kindOfLine(line: string): LineKind {
  if (PASSED.test(line) && !/fail/i.test(line)) return 'passed';
  // A frame's arguments may be of any library's types.
  if (FRAME.test(line)) return FOREIGN.test(line.replace(/(?<=\w)\(.*/, '')) ? 'foreign' : 'frame';
  if (FURNITURE.test(line) || ENDING.test(line) || failedTestsCountedBy(line) > 0) return 'furniture';
  if (CHATTER.test(line)) return 'chatter';
  return SOURCE.test(line) ? 'source' : 'text';
}
