// Builds the extension: node azure/package.mjs [--publisher ID] [--out FOLDER]. It uses no network.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { bundleOptions } from '../scripts/esbuild-options.mjs';
import { licencesOf } from '../scripts/licences.mjs';
import { checkManifests } from './check-manifests.mjs';

const MAX_PACKAGE_BYTES = 25 * 1024 ** 2;

const { values } = parseArgs({ options: { publisher: { type: 'string' }, out: { type: 'string', default: 'out' } } });
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const staged = resolve(values.out, 'azure-extension');
const vsix = resolve(values.out, `dejafail-${version}.vsix`);

function refuse(problems) {
  console.error(problems.join('\n'));
  process.exit(1);
}

for (const path of [staged, vsix]) rmSync(path, { recursive: true, force: true });
for (const path of ['task', 'icon.png', 'overview.md'])
  cpSync(join('azure', path), join(staged, path), { recursive: true });
cpSync('LICENSE', join(staged, 'LICENSE.txt'));
const manifest = JSON.parse(readFileSync('azure/vss-extension.json', 'utf8'));
const publisher = values.publisher ?? manifest.publisher;
writeFileSync(join(staged, 'vss-extension.json'), JSON.stringify({ ...manifest, publisher, version }));

// `.mjs`, so that no package.json in or above the agent's folder decides what kind of module these are.
const { metafile } = await build({
  ...bundleOptions,
  entryPoints: ['src/entry/azure-task.ts', 'src/entry/azure-task-post.ts'],
  outdir: join(staged, 'task'),
  outExtension: { '.js': '.mjs' },
  metafile: true,
});
writeFileSync(join(staged, 'task/licenses.txt'), licencesOf(metafile));

const problems = checkManifests(staged);
if (problems.length > 0) refuse(problems);

const tfx = createRequire(import.meta.url).resolve('tfx-cli/_build/tfx-cli.js');
const args = ['extension', 'create', '--root', staged, '--output-path', vsix, '--no-prompt', '--no-color'];
const said = execFileSync(process.execPath, [tfx, ...args], { encoding: 'utf8' });
const { size } = statSync(vsix);
if (size > MAX_PACKAGE_BYTES) refuse([`${vsix} has ${size} bytes, and the Marketplace takes ${MAX_PACKAGE_BYTES}.`]);
if (/^warning/im.test(said)) refuse([said]);
console.log(`${vsix} (${Math.round(size / 1024)} KiB)`);
