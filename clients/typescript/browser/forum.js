// Runs the demo for a test, and finds the parts of its page.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { SocialClient } from 'socialsvc-client';
import { launch } from '../test/program.js';
import { openWindow, shows } from './browser.js';

/** @import {Locator, Page} from 'playwright-core' */

/**
 * Runs a demo of the test's own, so that each starts from the sample data.
 * @param {import('node:test').TestContext} t
 */
export async function startDemo(t) {
  let program = await launch(['demo', '--listen', '127.0.0.1:0']);
  const { url } = program;
  // `stop` sends any signal, and settles only when the program ends.
  const thaw = () => void program.stop('SIGCONT');
  t.after(() => {
    thaw();
    return program.stop('SIGINT');
  });
  /** @param {string} user */
  const tokenOf = async (user) => {
    /** @type {unknown} */
    const reply = await (await fetch(`${url}/demo/tokens/${user}`, { method: 'POST' })).json();
    return /** @type {{token: string}} */ (reply).token;
  };
  return {
    url,
    stop: () => program.stop(),
    freeze: () => void program.stop('SIGSTOP'),
    thaw,
    async startAgain() {
      program = await launch(['demo', '--listen', new URL(url).host]);
    },
    /**
     * An address with no # opens the page of all posts.
     * @type {(address?: string, options?: import('playwright-core').BrowserContextOptions) => Promise<Page>}
     */
    async open(address = '', options) {
      const page = await openWindow(t, `${url}/demo/${address}${address.includes('#') ? '' : '#/posts'}`, options);
      await shows(page.locator('#live'), 'Live');
      return page;
    },
    /** @param {string} user */
    clientOf: async (user) => new SocialClient({ baseUrl: url, token: await tokenOf(user) }),
    /**
     * Calls the forum's own backend as a user, and returns the status.
     * @type {(user: string, method: string, path: string, body?: object) => Promise<number>}
     */
    async call(user, method, path, body) {
      const headers = { Authorization: `Bearer ${await tokenOf(user)}`, 'Idempotency-Key': randomUUID() };
      return (await fetch(`${url}/demo/${path}`, { method, headers, body: JSON.stringify(body) })).status;
    },
  };
}

export const phone = { viewport: { width: 320, height: 640 }, hasTouch: true };

/** @type {(page: Page, title: string) => Locator} */
export const post = (page, title) => page.getByRole('article', { name: title });
/** @type {(card: Locator, pressed: boolean) => Locator} */
export const heart = (card, pressed) => card.getByRole('button', { name: /^Like/, pressed });
/** @type {(within: Page | Locator, name: string) => Locator} */
export const button = (within, name) => within.getByRole('button', { name, exact: true });
/** @type {(page: Page, name: string) => Locator} */
export const region = (page, name) => page.getByRole('region', { name });
/** @type {(within: Locator) => Locator} */
export const people = (within) => within.locator('.people a');
/** @type {(page: Page, name: string) => Promise<void>} */
export const go = (page, name) => page.getByRole('navigation').getByRole('link', { name, exact: true }).click();
/** @type {(page: Page, label: string) => Promise<unknown>} */
export const signIn = (page, label) => page.getByLabel('Signed in as').selectOption({ label });

/** @type {(page: Page) => Promise<string[]>} */
export const overflowing = (page) => page.locator('html, .bar, .card, .likers')
  .evaluateAll((/** @type {Element[]} */ boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className));

/**
 * Types into a box and sends it. A quick second click in one place would count as a double tap, so this uses the keyboard.
 * @type {(within: Page | Locator, label: string, text: string) => Promise<void>}
 */
export async function write(within, label, text) {
  await within.getByLabel(label).fill(text);
  await within.getByLabel(label).press('Enter');
}

/** @type {(control: Locator, key: string) => Promise<void>} */
export async function tabToAndPress(control, key) {
  const page = control.page();
  await control.waitFor();
  for (let tabs = 0; (await control.and(page.locator(':focus')).count()) === 0; tabs++) {
    assert.ok(tabs < 40, `Tab does not reach ${String(control)}`);
    await page.keyboard.press('Tab');
  }
  await page.keyboard.press(key);
}
