import { readdirSync, readFileSync } from 'node:fs';

/** The sets that the score is fitted on. `held-out` is only measured. */
export const TUNING_SETS = ['short', 'long', 'neighbours', 'ordinary'];

/**
 * Made-up, model-labelled failures in the shapes that people paste, from a folder of `pastes/`. Each file is one
 * project. A line `@@@ CAUSE` starts a paste, and `@@@ CAUSE FAMILY` one whose text does not tell it from the other
 * causes of that family.
 */
export function labelledPastes(set) {
  const folder = new URL(`pastes/${set}/`, import.meta.url);
  return readdirSync(folder).map((file) => {
    const pieces = readFileSync(new URL(file, folder), 'utf8')
      .split(/^@@@ (.+)\n/m)
      .slice(1);
    const samples = [];
    for (let i = 0; i < pieces.length; i += 2) {
      const [cause, family = cause] = pieces[i].trim().split(' ');
      samples.push({ cause, family, log: pieces[i + 1], paste: fenced(pieces[i + 1]) });
    }
    return { name: file.replace('.txt', ''), samples };
  });
}

export function areStrangers(a, b) {
  return a.cause !== b.cause && (a.family ?? a.cause) !== (b.family ?? b.cause);
}

export function fenced(text) {
  return `Seen in CI:\n\n\`\`\`\n${text.trimEnd()}\n\`\`\`\n`;
}
