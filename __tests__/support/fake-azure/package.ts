import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { afterAll, beforeAll } from 'vitest';
import { ROOT, runNode } from '../cli.js';
import { writeFiles } from '../workspace.js';

/** Builds the `.vsix` once for this test file, and unpacks it outside the checkout. The result is filled in by then. */
export function useExtension() {
  const extension = {};
  beforeAll(async () => {
    const out = mkdtempSync(join(tmpdir(), 'dejafail-vsix-'));
    extension.out = out;
    const built = await runNode(['azure/package.mjs', '--out', out], { cwd: ROOT, env: { HOME: out } });
    if (built.code !== 0) throw new Error(`packaging failed: ${built.stdout}${built.stderr}`);
    const vsix = join(
      out,
      readdirSync(out).find((name) => name.endsWith('.vsix')),
    );
    const files = Object.entries(unzipSync(readFileSync(vsix))).filter(([name]) => !name.endsWith('/'));
    const root = join(out, 'unpacked');
    writeFiles(root, Object.fromEntries(files));
    const folder = join(root, 'task');
    Object.assign(extension, { root, folder, manifest: JSON.parse(readFileSync(join(folder, 'task.json'), 'utf8')) });
  });
  afterAll(() => rmSync(extension.out, { recursive: true, force: true }));
  return extension;
}
