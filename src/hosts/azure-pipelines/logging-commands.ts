import { Writable } from 'node:stream';
import taskCommand from 'azure-pipelines-task-lib/taskcommand.js';
import type { Logger } from '../../model/logger.js';
import { inertText } from '../../render/inert-text.js';

export type Print = (line: string) => void;

// The agent obeys `##vso[` anywhere in a line, and has no command to stop it. Characters that a decoder or a
// culture-aware comparison may drop do not count as breaking the marker.
const INVISIBLE = '[^ -~\\r\\n]';
const MARKER = '##vso';
const MARKER_BEFORE_BRACKET = new RegExp(`${[...MARKER].join(`${INVISIBLE}*`)}${INVISIBLE}*(?=\\[)`, 'gi');
const ALL_INVISIBLE = new RegExp(INVISIBLE, 'g');

/** `##vso[task.complete]` becomes `##vso [task.complete]`. */
function defuse(text: string): string {
  return text.replace(MARKER_BEFORE_BRACKET, '$& ');
}

export function loggingCommand(name: string, properties: Record<string, string | null>, data: string): string {
  const safe = Object.entries(properties).map(([key, value]) => [key, defuse(value ?? '')]);
  return new taskCommand.TaskCommand(name, Object.fromEntries(safe), defuse(data)).toString();
}

export function pipelineLogger(print: Print, redact: (text: string) => string): Logger {
  return {
    info: (message) => print(defuse(inertText(redact(message)))),
    warning: (message) => print(loggingCommand('task.logissue', { type: 'warning' }, inertText(redact(message)))),
    progress() {},
  };
}

/** Passes bytes on at once, defused wherever the chunks are cut. `endLine` finishes a line that was left open. */
export function defusingStream(target: NodeJS.WritableStream): { stream: Writable; endLine(): void } {
  let tail = '';
  const stream = new Writable({
    write(chunk: Buffer, _encoding, done) {
      const text = tail + chunk.toString('latin1');
      const safe = defuse(text).slice(tail.length);
      tail = text.replace(ALL_INVISIBLE, '').slice(-MARKER.length);
      target.write(Buffer.from(safe, 'latin1'), () => done());
    },
  });
  const endLine = (): void => {
    if (tail && !tail.endsWith('\n')) stream.write('\n');
  };
  return { stream, endLine };
}
