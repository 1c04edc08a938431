import { stripAnsi } from '../model/text.js';

// biome-ignore lint/suspicious/noControlCharactersInRegex: control characters are what it removes
const CONTROL_OR_REORDERING = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

const AGENT_MARKER = /##(?=(?:vso)?\[)/gi;

/**
 * Text that neither a terminal nor a CI agent will act on. GitHub's `##[cmd]` and Azure's `##vso[cmd]` count anywhere
 * in a line, and GitHub's `::cmd::` at its start.
 */
export function inertText(text: string): string {
  return stripAnsi(text)
    .replace(CONTROL_OR_REORDERING, ' ')
    .replace(AGENT_MARKER, '# #')
    .replace(/^([^\S\n\u2028\u2029]*)::/gm, '$1: :');
}

/** JSON that means the same, with the markers that a CI agent would act on written as escapes. */
export function inertJson(value: unknown): string {
  const json = JSON.stringify(value);
  return json.includes('##') ? json.replace(AGENT_MARKER, '#\\u0023') : json;
}
