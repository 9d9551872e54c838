import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Service } from '../test/service.js';
import { openWindow, shows } from './browser.js';

const service = new Service();

/**
 * Opens an operation, and waits until its replies are drawn.
 * @param {import('playwright-core').Page} page
 * @param {string} name the tag and the operation's id
 */
async function expand(page, name) {
  const operation = page.locator(`#operations-${name}`);
  await operation.locator('.opblock-summary-control').click();
  await operation.locator('.responses-table').waitFor();
  return operation;
}

test('Swagger UI keeps its authorization through a reload, and sends requests as they are prefilled', async (t) => {
  const page = await openWindow(t, `${service.url}/swagger`);
  assert.equal(await page.title(), 'socialsvc API');
  await page.getByRole('button', { name: 'Authorize', exact: true }).click();
  const form = page.locator('.auth-container', { has: page.getByRole('heading', { name: 'userToken' }) });
  await form.getByRole('textbox').fill(service.token('alice'));
  await form.locator('button.authorize').click();
  await page.reload();

  for (const name of ['follows-follow', 'likes-like']) {
    const operation = await expand(page, name);
    await operation.getByRole('button', { name: 'Try it out' }).click();
    await operation.getByRole('button', { name: 'Execute' }).click();
    await shows(operation.locator('.live-responses-table tbody .response-col_status'), '200');
  }
  assert.equal((await service.client('alice').user('bob')).hasFollowed, true);
  assert.equal((await service.client('alice').state('post', 42)).reaction, 'love');
});

test('Swagger UI does not offer to execute a stream', async (t) => {
  const page = await openWindow(t, service.url);
  const offers = [];
  for (const name of ['feeds-getStates', 'feeds-watchCounts', 'feeds-openSocket']) {
    offers.push(await (await expand(page, name)).getByRole('button', { name: 'Try it out' }).count());
  }
  assert.deepEqual(offers, [1, 0, 0]);
  assert.equal(await page.locator('.errors-wrapper').count(), 0);
});
