import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../bench/history/browser.mjs';
import { buildStore } from '../../bench/history/build-store.mjs';
import { misnamed, simulate } from '../../bench/history/simulate.mjs';
import { dejafail } from '../support/cli.js';
import { FAILURE, failThenPass, mainline, reportOf, storeOf } from '../support/history.js';
import { aReport, aReportedFailure } from '../support/report.js';
import { workspace } from '../support/workspace.js';

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** Opens the dashboard of `store`. The test fails if the page asks for anything, or logs an error. */
async function open(store, { flags = [], ...options } = {}) {
  const file = join(workspace(), 'dashboard.html');
  expect((await dejafail(['history', 'dashboard', '--store', store, '--out', file, ...flags])).code).toBe(0);
  const page = await browser.newPage(options);
  const url = pathToFileURL(file).href;
  const problems = [];
  page.on('request', (request) => request.url().startsWith(url) || problems.push(request.url()));
  page.on('console', (message) => problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  await page.goto(url);
  const signatures = () => page.locator('a.signature').allTextContents();
  return { page, file, signatures, focused: () => page.evaluate(() => document.activeElement.textContent) };
}

const issue = { number: 812, url: 'https://github.com/o/r/issues/812', label: '#812' };
const FLAKE = aReportedFailure({
  fingerprint: 'v1:00000000000000aa',
  signature: 'NoSuchJobException in fetch',
  frames: [{ function: 'fetch_next', file: 'src/jobs.py', line: 12 }],
  test: 'sort.SortTest.test_single',
  verdict: 'known',
  issue,
});
const small = () =>
  storeOf([...[1, 2, 3, 4].flatMap((n) => failThenPass(n, n, {}, FLAKE)), ...mainline('.xxx', { from: 1000 })]);

test('10,000 simulated runs: each planted fault is named, and the page holds them all in under 5 MB', async () => {
  const { reports, planted } = simulate({ runs: 10_000 });
  const { store } = buildStore(workspace(), reports);
  const { causes } = JSON.parse((await dejafail(['history', 'causes', '--json', '--store', store])).stdout);
  expect(misnamed(planted, causes)).toEqual([]);

  const { page, file, signatures } = await open(store);
  expect(statSync(file).size).toBeLessThan(5_000_000);
  expect(await page.locator('.figures b').first().textContent()).toBe('10,000');
  expect(await page.getByRole('status').textContent()).toBe(`50 of ${planted.length} causes`);
  await page.getByRole('button', { name: 'Show more' }).click();
  expect(await signatures()).toHaveLength(100);
  await page.getByRole('button', { name: 'Host-bound' }).click();
  expect(await page.locator('.gist').allTextContents()).toEqual([expect.stringContaining('on agent-04')]);
});

test('causes are ranked, and can be filtered, searched and limited to a period', async () => {
  const { page, signatures } = await open(small());
  expect(await signatures()).toEqual([FLAKE.signature, FAILURE.signature]);
  expect(await page.locator('tbody .timeline').first().getAttribute('aria-label')).toMatch(/^4 runs, 4 broken/);
  expect(await page.locator('.alert').textContent()).toBe('KeyError in load is failing on main since c001001');

  await page.getByRole('button', { name: 'No issue' }).click();
  expect(await signatures()).toEqual([FAILURE.signature]);
  await page.getByRole('button', { name: 'All' }).click();
  await page.getByRole('searchbox').fill('suchjob FETCH_N');
  expect(await signatures()).toEqual([FLAKE.signature]);
  await page.getByLabel('Period').selectOption('Last 7 days');
  expect(await page.locator('.empty').textContent()).toContain('No cause matches');
});

test('the keyboard alone finds a cause, opens its stack and runs, and comes back', async () => {
  const { page, focused } = await open(small());
  const dialog = page.getByRole('dialog');
  for (const key of ['/', 'o', 'ArrowDown', 'j']) await page.keyboard.press(key);
  expect([await page.getByRole('searchbox').inputValue(), await focused()]).toEqual(['o', FAILURE.signature]);
  for (const key of ['k', 'Enter']) await page.keyboard.press(key);

  expect(await dialog.locator('.stack li').textContent()).toBe('fetch_next src/jobs.py:12');
  expect(await dialog.locator('.runs a').first().getAttribute('href')).toBe('https://github.com/o/r/actions/runs/4');
  expect(await focused()).toBe('Close');
  await page.keyboard.press('Escape');
  await dialog.waitFor({ state: 'hidden' });
  expect(await focused()).toBe(FLAKE.signature);

  await page.waitForFunction(() => !location.hash);
  await page.keyboard.press('Enter');
  await dialog.waitFor();
  await page.reload();
  expect(await dialog.getByRole('heading', { level: 2 }).textContent()).toBe(FLAKE.signature);
});

/** The lowest WCAG contrast between any text on the page and what is behind it, and how light the page is. */
function measureColours() {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const luminance = (colours) => {
    for (const colour of colours) Object.assign(canvas, { fillStyle: colour }).fillRect(0, 0, 1, 1);
    const linear = (byte) => (byte <= 10 ? byte / 3294 : (byte / 269 + 0.0521) ** 2.4);
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map(linear);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const behind = (element) =>
    element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : [];
  const contrasts = [...document.querySelectorAll('main *, dialog *')]
    .filter((element) => [...element.childNodes].some((node) => node.data?.trim()) && element.checkVisibility())
    .map((element) => [behind(element), [getComputedStyle(element).color]].map((colours) => luminance(colours) + 0.05))
    .map((pair) => Math.max(...pair) / Math.min(...pair));
  return { contrast: Math.min(...contrasts), light: luminance(behind(document.body)) > 0.5 };
}

test.each(['light', 'dark'])('it follows a %s system, is legible in it, and can be switched', async (colorScheme) => {
  const { page } = await open(small(), { colorScheme });
  await page.getByRole('link', { name: FLAKE.signature }).click();
  await page.getByRole('dialog').waitFor();
  const { contrast, light } = await page.evaluate(measureColours);
  expect(light).toBe(colorScheme === 'light');
  expect(contrast).toBeGreaterThanOrEqual(4.5);

  await page.goBack();
  await page.getByLabel('Theme').selectOption(light ? 'dark' : 'light');
  expect((await page.evaluate(measureColours)).light).toBe(!light);
});

test('markup in any field stays text, and long text fits a phone', async () => {
  const text = `</script><img id=injected src=x onerror=console.log(1)>"'${'W'.repeat(90)}`;
  const failure = aReportedFailure({
    ...Object.fromEntries(['signature', 'message', 'trace', 'test', 'fingerprint', 'rule'].map((key) => [key, text])),
    frames: [{ function: text, file: text, line: 1 }],
    issue: { number: 1, label: text, title: text, url: 'javascript:console.log(1)' },
  });
  const run = { id: text, job: text, host: text, branch: text, commit: text, url: 'javascript:console.log(1)' };
  const viewport = { width: 380, height: 700 };
  const { page } = await open(storeOf([reportOf(1, [failure], run)]), { flags: ['--title', text], viewport });
  await page.locator('a.signature').click();
  expect(await page.locator('dialog pre').first().textContent()).toBe(text);
  expect(await page.locator('h1').textContent()).toBe(text);
  expect(await page.locator('#injected, a[href^=javascript]').count()).toBe(0);
  const widths = await page.locator('html, dialog').evaluateAll((all) => all.map(({ scrollWidth }) => scrollWidth));
  expect(Math.max(...widths)).toBeLessThanOrEqual(viewport.width);
});

test('a history with no failure, or with no dates, still makes a page', async () => {
  const green = await open(storeOf(mainline('..')));
  expect(await green.page.locator('.empty').textContent()).toBe('No run has failed.');

  const undated = await open(storeOf([aReport({ run: null, failures: [FAILURE] })]));
  await undated.page.locator('a.signature').click();
  expect(await undated.page.locator('.runs tbody').textContent()).toContain('no run named');
  expect(await undated.page.locator('body').innerText()).not.toMatch(/1970|NaN|undefined/);
});
