// Runs each file in scripts/generators/. Its default export returns a list of { path, content }, or of
// { path, section, content } to replace what stands between <!-- generated:SECTION --> and <!-- /generated -->.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

function withSection(path, section, content) {
  const text = readFileSync(path, 'utf8');
  const opening = `<!-- generated:${section} -->`;
  const start = text.indexOf(opening);
  const end = text.indexOf('<!-- /generated -->', start);
  if (start < 0 || end < 0) throw new Error(`${path}: add ${opening} and <!-- /generated --> where the text belongs`);
  return `${text.slice(0, start + opening.length)}\n${content.trim()}\n${text.slice(end)}`;
}

for (const name of readdirSync('scripts/generators').sort()) {
  const outfile = resolve('out/generators', `${name}.mjs`);
  const entryPoints = [`scripts/generators/${name}`];
  await build({ entryPoints, outfile, bundle: true, format: 'esm', platform: 'node', packages: 'external' });
  const { default: generate } = await import(pathToFileURL(outfile).href);
  for (const { path, section, content } of await generate()) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, section ? withSection(path, section, content) : content);
  }
}
