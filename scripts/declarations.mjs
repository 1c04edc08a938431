import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';

const STAGE = 'out/types';

/** Writes the API's type declarations under `outdir`: that of `entry/index.ts`, and only those that it needs. */
export function writeDeclarations(outdir) {
  rmSync(STAGE, { recursive: true, force: true });
  const flags = ['--noEmit', 'false', '--declaration', '--emitDeclarationOnly', '--noCheck', '--outDir', STAGE];
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...flags], { stdio: 'inherit' });
  const needed = new Set([join('entry', 'index.d.ts')]);
  for (const file of needed) {
    cpSync(join(STAGE, file), join(outdir, file));
    for (const [, path] of readFileSync(join(STAGE, file), 'utf8').matchAll(/["'](\.[^"']*)\.js["']/g)) {
      needed.add(join(dirname(file), `${path}.d.ts`));
    }
  }
}
