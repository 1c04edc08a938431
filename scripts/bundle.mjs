import { existsSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { bundleOptions } from './esbuild-options.mjs';

rmSync('dist', { recursive: true, force: true });
const entryPoints = ['src/entry/cli.ts', 'src/entry/action.ts', 'src/entry/index.ts'].filter(existsSync);
await build({ ...bundleOptions, entryPoints, outdir: 'dist' });
