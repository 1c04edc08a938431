import { existsSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { bundleOptions } from './esbuild-options.mjs';

rmSync('dist', { recursive: true, force: true });
const entryPoints = ['cli', 'action', 'action-post', 'artifact-worker', 'index']
  .map((name) => `src/entry/${name}.ts`)
  .filter(existsSync);
await build({ ...bundleOptions, entryPoints, outdir: 'dist' });
