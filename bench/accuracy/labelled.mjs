import { readdirSync, readFileSync } from 'node:fs';

const FOLDER = new URL('pastes/', import.meta.url);

/**
 * Made-up, model-labelled failures in the shapes that people paste. Each file is one project; a line `@@@ NAME`
 * starts a paste, and pastes of one name have one cause.
 */
export function labelledPastes() {
  return readdirSync(FOLDER).map((file) => {
    const pieces = readFileSync(new URL(file, FOLDER), 'utf8')
      .split(/^@@@ (.+)\n/m)
      .slice(1);
    const samples = [];
    for (let i = 0; i < pieces.length; i += 2)
      samples.push({ cause: pieces[i], log: pieces[i + 1], paste: fenced(pieces[i + 1]) });
    return { name: file.replace('.txt', ''), samples };
  });
}

export function fenced(text) {
  return `Seen in CI:\n\n\`\`\`\n${text.trimEnd()}\n\`\`\`\n`;
}
