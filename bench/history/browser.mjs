import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const OFFLINE = ['--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'];

/** The Chromium that CHROMIUM names, or else the one on PATH. */
export function launchChromium() {
  const onPath = NAMES.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error('No Chromium on PATH. Install it (apt-get install chromium) or set CHROMIUM.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--no-first-run', ...OFFLINE] });
}
