import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Service } from '../test/service.js';
import { openWindow, shows } from './browser.js';

/** @import {Locator, Page} from 'playwright-core' */

const service = new Service();
const fresh = new Service('--entity-types', 'post=1,comment=2,user=3,question=4,group=5', '--dislikes', 'comment', '--public-leaderboards', 'post');

/**
 * Opens an operation, and waits until its replies are drawn.
 * @param {Page} page
 * @param {string} name the tag and the operation's id
 */
async function expand(page, name) {
  const operation = page.locator(`#operations-${name}`);
  await operation.locator('.opblock-summary-control').click();
  await operation.locator('.responses-table').waitFor();
  return operation;
}

/**
 * Sends an operation as it is prefilled, or with another id.
 * @type {(page: Page, name: string, id?: string) => Promise<Locator>}
 */
async function execute(page, name, id) {
  const operation = await expand(page, name);
  await operation.getByRole('button', { name: 'Try it out' }).click();
  if (id) await operation.getByPlaceholder('id', { exact: true }).fill(id);
  await operation.getByRole('button', { name: 'Execute' }).click();
  return operation;
}

/** @param {Locator} operation */
const statusOf = (operation) => operation.locator('.live-responses-table tbody .response-col_status');

/** @type {(page: Page, credentials: Record<string, string>) => Promise<void>} */
async function authorize(page, credentials) {
  await page.getByRole('button', { name: 'Authorize', exact: true }).click();
  for (const [name, value] of Object.entries(credentials)) {
    const form = page.locator('.auth-container', { has: page.locator('h4 code', { hasText: name }) });
    await form.getByRole('textbox').fill(value);
    await form.locator('button.authorize').click();
  }
  await page.locator('.close-modal').click();
}

test('Swagger UI keeps its authorization through a reload, and sends requests as they are prefilled', async (t) => {
  const page = await openWindow(t, `${service.url}/swagger`);
  assert.equal(await page.title(), 'socialsvc API');
  await authorize(page, { userToken: service.token('alice') });
  await page.reload();

  for (const name of ['follows-follow', 'likes-like']) {
    await shows(statusOf(await execute(page, name)), '200');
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

test('Authorize is on the first screen, and opens on the box for a token', async (t) => {
  const viewport = { width: 1280, height: 600 };
  const page = await openWindow(t, service.url, { viewport });
  const opener = page.getByRole('button', { name: 'Authorize', exact: true });
  const box = await opener.boundingBox();
  assert.ok(box && box.y + box.height < viewport.height, JSON.stringify(box));
  await opener.click();
  await shows(page.locator('.auth-container:has(input:focus) h4 code'), 'userToken');
  assert.equal(await page.locator('.modal-ux-content').evaluate((/** @type {Element} */ dialog) => dialog.scrollTop), 0);
});

test("a user's data is downloaded as the service sent it", async (t) => {
  await service.client('alice').like('post', 'exported');
  const page = await openWindow(t, service.url);
  await authorize(page, { userToken: service.token('alice') });
  const operation = await execute(page, 'users-exportUser');
  const [download] = await Promise.all([page.waitForEvent('download'), operation.getByRole('link', { name: 'Download file' }).click()]);
  assert.equal(readFileSync(await download.path(), 'utf8'), await service.client('alice').exportUser('alice'));
});

test("someone who acts as a user is refused the backend's operations", async (t) => {
  const page = await openWindow(t, service.url);
  await authorize(page, { apiKey: service.apiKey, actAs: 'alice' });
  await shows(statusOf(await execute(page, 'backend-deleteUser')), '403');
  await assert.rejects(service.backend.deletion('user', 'leaver'), { status: 404 });
});

test("the padlock of a backend's operation shows the actAs that refuses it, and can log out of that", async (t) => {
  const page = await openWindow(t, service.url);
  await authorize(page, { apiKey: service.apiKey, actAs: 'alice' });
  await page.locator('#operations-backend-checkAccess .authorization__btn').click();
  const form = page.locator('.auth-container', { has: page.locator('h4 code', { hasText: 'actAs' }) });
  await form.getByRole('button', { name: 'Logout' }).click();
  await page.locator('.close-modal').click();
  await shows(statusOf(await execute(page, 'backend-checkAccess')), '200');
});

test('an id that would reach another route is not sent', async (t) => {
  const page = await openWindow(t, service.url);
  for (const [name, id] of [['follows-listFollowers', '.'], ['likes-like', '..']]) {
    const operation = await execute(page, name, id);
    await operation.locator('input.invalid').waitFor();
    assert.equal(await statusOf(operation).count(), 0);
  }
  await shows(statusOf(await execute(page, 'users-getUser', '...')), '200');
});

/**
 * Sends each of an open operation's examples, and returns the replies as one text.
 * @type {(page: Page, operation: Locator) => Promise<string>}
 */
async function sendExamples(page, operation) {
  const menus = await operation.locator('.opblock-section .examples-select select').all(); // of the request, not of its replies
  const names = menus.length ? await menus[0].locator('option').allTextContents() : [''];
  let replies = '';
  for (const label of names) {
    for (const menu of label === names[0] ? [] : menus) await menu.selectOption({ label }); // The first is prefilled.
    const [reply] = await Promise.all([page.waitForResponse(/\/v1\//), operation.getByRole('button', { name: 'Execute' }).click()]);
    assert.ok(reply.ok(), `${reply.url()}: ${await reply.text()}`);
    replies += await reply.text();
  }
  return replies;
}

// tests/description compares every reply with its example. This shows that the page has the same order, and prefills the same requests.
test('going down the page on a fresh store, the reads show what the writes above them did', async (t) => {
  const page = await openWindow(t, fresh.url);
  await authorize(page, { apiKey: fresh.apiKey });
  const expected = new Map([
    ['putUser', '"isPrivate":true'], ['putEntity', '"members"'], ['getEntity', '"childCount":1'], ['listDislikers', '"spammer"'],
    ['getFollowState', '"hasFollowed":true'], ['listFollowers', '"alice"'], ['listRequests', '"carol"'], ['listRequestsTo', '"dave"'], ['unfollow', '"changed":true'],
    ['toggleLike', '"hasLiked":true'], ['getLikeState', '"love"'], ['listEarliestLikers', '"alice"'], ['listLikers', '"alice"'], ['listReposters', '"alice"'],
    ['unlike', '"changed":true'], ['getStates', '"hasLiked":true'], ['getHomeTimeline', '"42"'], ['countNewPosts', '"count":1'],
    ['getEntityTimeline', '"comment"'], ['getUserTimeline', '"repostedBy"'],
    ['listFollows', '"bob"'], ['listLikes', '"42"'], ['listBlocks', '"spammer"'], ['listMutes', '"chatterbox"'],
  ]);
  const ids = await page.locator('.opblock').evaluateAll((/** @type {Element[]} */ blocks) => blocks.map((block) => block.id));
  let replies = '';
  for (const id of ids) {
    const [, tag, name] = id.split('-');
    const isWrite = await page.locator(`#${id}:not(.opblock-get)`).count();
    if (!isWrite && !expected.has(name)) continue;
    if (name === 'follow') await authorize(page, { actAs: 'alice' }); // The backend's section is over.

    const operation = await expand(page, `${tag}-${name}`);
    for (const [, user, path] of (await operation.innerText()).matchAll(/In the story, (\w+) first sends PUT (\S+)\./g)) {
      const reply = await fetch(fresh.url + path, { method: 'PUT', headers: { Authorization: `Bearer ${fresh.token(user)}` } });
      assert.equal(reply.status, 200);
    }
    await operation.getByRole('button', { name: 'Try it out' }).click();
    if (name === 'countNewPosts') await operation.getByPlaceholder('marker').fill(/"marker": *"(.+?)"/.exec(replies)?.[1] ?? '');
    replies = await sendExamples(page, operation);
    assert.ok(replies.includes(expected.get(name) ?? ''), `${name}: ${replies}`);
    expected.delete(name);
    await operation.locator('.opblock-summary-control').click();
  }
  assert.deepEqual([...expected.keys()], []);
});
