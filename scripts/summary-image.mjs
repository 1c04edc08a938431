// Draws a report's step summary with GitHub's styles, for the README. Needs Chromium on PATH.
// Usage: node scripts/summary-image.mjs REPORT.json [docs/images/summary.png]
// Given a .md file instead, it draws that.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import markdownIt from 'markdown-it';
import { chromium } from 'playwright-core';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const WIDTH = 900;

function fail(message) {
  console.error(message);
  process.exit(2);
}

async function summaryOf(file) {
  const outfile = join(ROOT, 'out/summary-image.mjs');
  const contents = "export * from './render/summary.js'; export * from './model/report-schema.js';";
  const stdin = { contents, resolveDir: join(ROOT, 'src') };
  await build({ stdin, outfile, bundle: true, format: 'esm', platform: 'node', packages: 'external' });
  const { parseReport, renderSummary } = await import(pathToFileURL(outfile).href);
  // A picture's links lead nowhere, but they should look like links.
  const anywhere = () => 'https://example.com/';
  const report = parseReport(readFileSync(file, 'utf8'), file);
  for (const { issue } of report.failures) if (issue) issue.url ??= anywhere();
  return renderSummary(report, { maxBytes: 2 ** 20, links: { file: anywhere, newIssue: anywhere } });
}

const [input, image = join(ROOT, 'docs/images/summary.png')] = process.argv.slice(2);
if (!input) fail('Usage: node scripts/summary-image.mjs REPORT.json [IMAGE.png]');
const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
  .find(existsSync);
if (!executablePath) fail('Chromium is not on PATH. Install it, for example with `apt-get install chromium`.');

const markdown = input.endsWith('.md') ? readFileSync(input, 'utf8') : await summaryOf(input);
const styles = createRequire(import.meta.url).resolve('github-markdown-css/github-markdown-light.css');
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage({ viewport: { width: WIDTH, height: 100 }, deviceScaleFactor: 1.5 });
  await page.setContent(
    `<!doctype html><style>${readFileSync(styles, 'utf8')} body.markdown-body { padding: 24px; font-size: 14px }</style>
     <body class="markdown-body">${markdownIt({ html: true, linkify: true }).render(markdown)}</body>`,
  );
  mkdirSync(dirname(image), { recursive: true });
  await page.screenshot({ path: image, fullPage: true });
} finally {
  await browser.close();
}
console.log(`Wrote ${image}`);
