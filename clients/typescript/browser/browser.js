// Runs Chromium for a file of tests.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { chromium } from 'playwright-core';
import { until } from '../test/network.js';

function findChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = process.env.CHROMIUM ?? onPath.find((candidate) => existsSync(candidate));
  assert.ok(path, 'these tests need chromium on PATH, or its path in $CHROMIUM');
  return path;
}

const browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] });
after(() => browser.close());

/**
 * Opens a window. The test fails if the page throws, breaks its content policy or asks another origin for anything.
 * @param {import('node:test').TestContext} t
 * @param {string} url
 * @param {import('playwright-core').BrowserContextOptions} [options]
 */
export async function openWindow(t, url, options) {
  const page = await browser.newPage(options);
  /** @type {string[]} */
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
  page.on('request', (request) => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/**
 * Waits until the elements that a locator finds have exactly these texts.
 * @param {import('playwright-core').Locator} locator
 * @param {string[]} texts
 */
export async function shows(locator, ...texts) {
  await until(async () => isDeepStrictEqual(await locator.allTextContents(), texts)).catch(async () => {
    assert.deepEqual(await locator.allTextContents(), texts);
  });
}

/**
 * Opens a window whose tabs share their storage and connections. The test fails if one of them throws.
 * @param {import('node:test').TestContext} t
 */
export async function openTabs(t) {
  const context = await browser.newContext();
  /** @type {string[]} */
  const faults = [];
  context.on('weberror', (fault) => faults.push(fault.error().message));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context;
}
