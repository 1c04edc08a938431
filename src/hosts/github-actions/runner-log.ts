import { randomUUID } from 'node:crypto';
import * as core from '@actions/core';
import type { Host } from '../../model/host.js';
import type { Logger } from '../../model/logger.js';
import { clip } from '../../model/text.js';
import type { Annotation } from '../../model/tracker.js';
import { inertText } from '../../render/inert-text.js';

/** The runner keeps this many annotations of each level from a step, and this much of each. */
const MAX_PER_LEVEL = 10;
const MAX_MESSAGE = 4096;
const PROGRESS_EVERY_MS = 10_000;
const COMMANDS = { failure: core.error, warning: core.warning, notice: core.notice };

export interface RunnerLog extends Pick<Host, 'annotate' | 'guardOutput'> {
  log: Logger;
  error(message: string): void;
}

/** The only way to standard output: whatever the text holds, the runner finds no command in it but ours. */
export function createRunnerLog(redact: (text: string) => string): RunnerLog {
  const safe = (text: string): string => inertText(redact(text));
  const warnedOf = new Set<string>();
  let resumeToken: string | null = null;
  let lastProgress = Date.now();

  // The line break ends whatever the command left unfinished.
  const resumeCommands = (): void => core.info(`\n::${resumeToken}::`);
  function stopCommands(): void {
    // The runner prints a token once it is used, so none is used twice.
    resumeToken = randomUUID();
    core.info(`::stop-commands::${resumeToken}`);
  }

  function issue(level: Annotation['level'], message: string, properties?: core.AnnotationProperties): void {
    if (resumeToken) resumeCommands();
    COMMANDS[level](clip(safe(message), MAX_MESSAGE), properties);
    if (resumeToken) stopCommands();
  }

  /** One missing permission fails many requests, and should take one of the ten places. */
  function warning(message: string): void {
    const subject = /lacks `[^`]+`/.exec(message)?.[0] ?? message;
    if (warnedOf.has(subject)) core.info(safe(message));
    else issue('warning', message);
    warnedOf.add(subject);
  }

  return {
    log: {
      info: (message) => core.info(safe(message)),
      warning,
      progress(message) {
        if (!message || Date.now() - lastProgress < PROGRESS_EVERY_MS) return;
        lastProgress = Date.now();
        core.info(safe(message));
      },
    },
    error: (message) => issue('failure', message),

    annotate(annotations) {
      const shown = { failure: 0, warning: 0, notice: 0 };
      for (const { level, message, title, path, line } of annotations) {
        if (shown[level]++ >= MAX_PER_LEVEL) continue;
        issue(level, message, {
          title: safe(title),
          file: path ? safe(path) : undefined,
          startLine: line ?? undefined,
        });
      }
    },

    guardOutput() {
      stopCommands();
      // The runner reads the two streams independently, so on standard error a line could overtake the guard.
      return {
        stdout: process.stdout,
        stderr: process.stdout,
        end() {
          if (resumeToken) resumeCommands();
          resumeToken = null;
        },
      };
    },
  };
}
