import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

function describe(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (!license && files.length === 0) throw new Error(`${name} declares no licence, so it cannot be bundled`);
  const texts = files.sort().map((file) => readFileSync(join(folder, file), 'utf8').replaceAll('\r', '').trim());
  const credit = `The package ships no licence text. It declares ${license}${author ? `, by ${author.name ?? author}` : ''}.`;
  return [`${name} ${version} (${license ?? 'see below'})`, ...(texts.length > 0 ? texts : [credit])].join('\n\n');
}

/** The licences of every package with code in a bundle, from esbuild's metafile. */
export function licencesOf({ outputs }) {
  const inputs = Object.values(outputs).flatMap((output) => Object.entries(output.inputs));
  const folders = inputs.flatMap(
    ([path, { bytesInOutput }]) => (bytesInOutput > 0 && /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0]) || [],
  );
  const entries = new Set([...new Set(folders)].map(describe));
  return `${[...entries].sort().join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
