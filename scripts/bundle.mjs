import { rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { writeDeclarations } from './declarations.mjs';
import { bundleOptions } from './esbuild-options.mjs';
import { licencesOf } from './licences.mjs';
import { withoutUnusedToolkitParts } from './unused-toolkit-parts.mjs';

rmSync('dist', { recursive: true, force: true });
const entryPoints = ['cli', 'action', 'action-post', 'index'].map((name) => `src/entry/${name}.ts`);
const { metafile } = await build({ ...bundleOptions, entryPoints, outdir: 'dist', metafile: true });
// The artifact thread shares no memory with the rest, and starts soonest from one CommonJS file.
const { metafile: thread } = await build({
  ...bundleOptions,
  entryPoints: ['src/entry/artifact-worker.ts'],
  outfile: 'dist/artifact-worker.cjs',
  format: 'cjs',
  splitting: false,
  define: { 'import.meta.url': '__fileUrl' },
  banner: { js: "const __fileUrl=require('node:url').pathToFileURL(__filename).href;" },
  plugins: [withoutUnusedToolkitParts],
  metafile: true,
});
writeFileSync('dist/licenses.txt', licencesOf({ outputs: { ...metafile.outputs, ...thread.outputs } }));
writeDeclarations('dist/types');
