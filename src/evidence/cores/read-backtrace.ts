import { readFileSync } from 'node:fs';
import { decodeText } from '../../model/decode.js';
import { messageOf } from '../../model/errors.js';
import { createFailure, type Failure } from '../../model/failure.js';
import type { EvidenceFile } from '../../model/findings.js';
import { type CrashClues, describeCrash } from '../../traces/gdb/failure.js';
import { type GdbSession, parseGdbSession, renderBacktrace, splitGdbSessions } from '../../traces/gdb/gdb.js';
import { readGdbClues } from './gdb/command.js';

const MISMATCH = 'core file may not match specified executable file';

/** Of one saved backtrace, or of what gdb prints for one core. */
export const MAX_BACKTRACE_BYTES = 64 * 2 ** 20;

export function crashFailure(name: string, session: GdbSession, clues?: CrashClues): Failure {
  const { crash } = session;
  const evidence = { path: name, line: null };
  return createFailure({
    source: 'core',
    ...describeCrash(session, clues),
    trace: renderBacktrace(crash),
    crash,
    evidence,
  });
}

export function unreadableFailure(name: string, reason: string): Failure {
  const message = `Cannot read ${name}: ${reason}`;
  return createFailure({ source: 'core', message, unreadable: reason, evidence: { path: name, line: null } });
}

/** One failure for each process in a file of saved gdb output. */
export function readBacktrace(file: EvidenceFile): Failure[] {
  if (file.size > MAX_BACKTRACE_BYTES) {
    return [
      unreadableFailure(
        file.name,
        `it is over ${MAX_BACKTRACE_BYTES / 2 ** 20} MiB. Save fewer frames, as with "bt 256".`,
      ),
    ];
  }
  let text: string;
  try {
    text = decodeText(readFileSync(file.path));
  } catch (error) {
    return [unreadableFailure(file.name, messageOf(error))];
  }
  return splitGdbSessions(text).map((piece) => {
    const session = parseGdbSession(piece);
    if (!session)
      return unreadableFailure(file.name, 'it holds no gdb frames. Save the output of "thread apply all bt".');
    // gdb also warns of a mere difference in names, but then it can name every frame.
    if (
      piece.includes(MISMATCH) &&
      session.crash.threads[0]?.frames.some((frame) => !frame.function && !frame.module)
    ) {
      return unreadableFailure(
        file.name,
        'gdb was given another binary than the one that crashed. Save it again with that one.',
      );
    }
    return crashFailure(file.name, session, { abortMessage: readGdbClues(piece).abortMessage });
  });
}
