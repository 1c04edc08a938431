// Remakes docs/images/dashboard.png from the simulated repository: npm run bundle && node bench/history/screenshot.mjs
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { launchChromium } from './browser.mjs';
import { buildStore, CLI, timed } from './build-store.mjs';
import { simulate } from './simulate.mjs';

const dir = mkdtempSync(join(tmpdir(), 'dejafail-screenshot-'));
const browser = await launchChromium();
try {
  const { store } = buildStore(dir, simulate().reports);
  const file = join(dir, 'dashboard.html');
  timed([CLI, 'history', 'dashboard', '--store', store, '--out', file]);
  const page = await browser.newPage({ viewport: { width: 1200, height: 852 }, deviceScaleFactor: 1.5 });
  await page.goto(pathToFileURL(file).href);
  await page.screenshot({ path: fileURLToPath(new URL('../../docs/images/dashboard.png', import.meta.url)) });
} finally {
  await browser.close();
  rmSync(dir, { recursive: true, force: true });
}
