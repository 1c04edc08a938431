import type { Logger } from '../../model/logger.js';
import type { Report } from '../../model/report.js';
import { clip } from '../../model/text.js';
import { inertJson, inertText } from '../../render/inert-text.js';
import { renderTerminal } from '../../render/terminal.js';

const CLEAR_LINE = '\r\x1b[2K';
/** Work that ends sooner shows no progress at all. */
const PROGRESS_DELAY_MS = 500;
const PROGRESS_INTERVAL_MS = 100;

/** Writes to standard error, so that standard output holds only the result. */
export function consoleLogger(): Logger {
  let nextProgress = Date.now() + PROGRESS_DELAY_MS;
  let showing = false;
  const write = (text: string): void => {
    process.stderr.write(showing ? CLEAR_LINE + text : text);
    showing = false;
  };
  return {
    info: (message) => write(`${inertText(message)}\n`),
    warning: (message) => write(`warning: ${inertText(message)}\n`),
    progress(message) {
      if (message === null) {
        if (showing) write('');
      } else if (Date.now() >= nextProgress && process.stderr.isTTY) {
        write(clip(inertText(message).replaceAll('\n', ' '), (process.stderr.columns || 80) - 1));
        showing = true;
        nextProgress = Date.now() + PROGRESS_INTERVAL_MS;
      }
    },
  };
}

function useColour(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (FORCE_COLOR) return FORCE_COLOR !== '0';
  return !NO_COLOR && TERM !== 'dumb' && process.stdout.isTTY === true;
}

/** Also sets the exit code. */
export function printReport(report: Report, { json }: { json?: boolean }): void {
  process.exitCode = report.ok ? 0 : 1;
  process.stdout.write(json ? `${inertJson(report)}\n` : renderTerminal(report, { colour: useColour() }));
}
