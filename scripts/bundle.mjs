import { rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { writeDeclarations } from './declarations.mjs';
import { bundleOptions } from './esbuild-options.mjs';
import { licencesOf } from './licences.mjs';

rmSync('dist', { recursive: true, force: true });
const entryPoints = ['cli', 'action', 'action-post', 'artifact-worker', 'index'].map((name) => `src/entry/${name}.ts`);
const { metafile } = await build({ ...bundleOptions, entryPoints, outdir: 'dist', metafile: true });
writeFileSync('dist/licenses.txt', licencesOf(metafile));
writeDeclarations('dist/types');
