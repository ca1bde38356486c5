import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { run } from '../../dist/src/index.js';
import { scratch } from '../support.js';

const NAMES = ['=1+1', '<script>alert(1)</script>', '$(x)', 'αβγ', '<img src=x.png>', '</text></svg><h1>'];
const LABEL = '"><iframe src=x.html>';
const FLAGS = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];

function findChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = ['chromium', 'chromium-browser'].flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM || onPath.find((path) => existsSync(path));
  if (!found) throw new Error('This test needs Chromium. Put it on PATH, or give its path in CHROMIUM.');
  return found;
}

const out = scratch();
const url = pathToFileURL(join(out, 'report.html')).href;
const requests = [];
const complaints = [];
let browser;
let page;

beforeAll(async () => {
  const scenario = {
    seed: 2027,
    instances: NAMES.map((name) => ({ name, means: [0.6, 0.4] })),
    regret: { budgets: [20, 200, 1e5] },
    pac: { algorithms: ['naive', { name: 'naive', constant: 0.001, label: LABEL }], epsilon: 0.1, delta: [0.1, 0.01] },
    replicates: 2000,
  };
  await run(scenario, { out, threads: 2 });
  browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
  page = await browser.newPage({ offline: true });
  page.on('request', (request) => requests.push(request.url()));
  page.on('console', (message) => complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  await page.goto(url);
}, 120_000);

afterAll(() => browser?.close());

test('the page asks for nothing but itself', () => {
  expect(requests).toEqual([url]);
  // A request that the page's own policy blocks shows only in the console.
  expect(complaints).toEqual([]);
});

test('the figures are visible, with all their text inside them', async () => {
  const figures = await page.locator('figure svg').all();
  expect(figures).toHaveLength(4);
  for (const figure of figures) {
    expect(await figure.isVisible()).toBe(true);
    expect((await figure.boundingBox()).width).toBeGreaterThan(600);
    expect(await figure.locator('.mark-symbol.role-mark path').count()).toBeGreaterThanOrEqual(18);
    const clipped = await figure.evaluate((svg) => {
      const frame = svg.getBoundingClientRect();
      const outside = [...svg.querySelectorAll('text')].filter((text) => {
        const { left, right } = text.getBoundingClientRect();
        return left < frame.left - 2 || right > frame.right + 2;
      });
      return outside.map((text) => text.textContent);
    });
    expect(clipped).toEqual([]);
  }
});

test('the verdicts and the seed are visible', async () => {
  expect(await page.locator('.headline').innerText()).toBe('A guarantee is violated in 12 of 42 rows.');
  for (const selector of ['header .violated', 'header .holds', '#regret td .holds', '#pac td .violated']) {
    expect(await page.locator(selector).first().isVisible(), selector).toBe(true);
  }
  expect(await page.locator('#methods').innerText()).toContain('the seed 2027');
});

test('names are text, in the tables and in the figures', async () => {
  for (const selector of ['#pac td', '#pac svg text']) {
    expect(await page.locator(selector).allTextContents()).toEqual(expect.arrayContaining([...NAMES, LABEL]));
  }
  expect(await page.locator('script, img, iframe').count()).toBe(0);
  expect(await page.locator('h1').count()).toBe(1);
});

test('the page fits a narrow screen', async () => {
  await page.setViewportSize({ width: 400, height: 800 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(400);
});
