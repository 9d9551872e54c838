import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../test/network.js';
import { shows } from './browser.js';
import { button, go, heart, overflowing, people, phone, post, region, signIn, startDemo, tabToAndPress } from './forum.js';

/** @import {Locator} from 'playwright-core' */

test('a heart toggles, is kept, and belongs to one user', async (t) => {
  const page = await (await startDemo(t)).open();
  const acorns = post(page, 'acorns');
  await heart(acorns, false).click();
  await acorns.locator('summary').click();
  await shows(acorns.locator('.likers a').last(), 'Olive Otter');
  await page.reload();
  await shows(heart(acorns, true), '8');

  await signIn(page, 'Milo Mole');
  await shows(heart(acorns, false), '8');
  await signIn(page, 'Olive Otter');
  await heart(acorns, true).click();
  await shows(heart(acorns, false), '7');
});

test('the earliest ten likers are in order, and move up when one leaves', async (t) => {
  const card = post(await (await startDemo(t)).open(), 'six hours');
  const next = ['Nico Newt', 'Winnie Wren', 'Felix Fox', 'Tilda Toad', 'Orla Owl', 'Milo Mole', 'Mabel Moth', 'Bram Badger', 'Hazel Hare'];
  await card.locator('summary').click();
  await shows(card.getByRole('listitem'), 'Olive Otter', ...next);
  await shows(card.locator('.more'), 'and 2 more');
  await heart(card, true).click();
  await shows(card.getByRole('listitem'), ...next, 'Suki Squirrel');
  await shows(card.locator('.more'), 'and 1 more');
});

test('bookmarks are listed newest first, and leave the list when undone', async (t) => {
  const page = await (await startDemo(t)).open();
  await post(page, 'dawn chorus').getByRole('button', { name: 'Bookmark' }).click();
  await go(page, 'Bookmarks');
  const authors = page.locator('article header a');
  await shows(authors, 'Orla Owl', 'Milo Mole', 'Suki Squirrel');
  await post(page, 'tunnels').getByRole('button', { name: 'Bookmark', pressed: true }).click();
  await shows(authors, 'Orla Owl', 'Suki Squirrel');
});

test('a profile has its counts and lists, and a follow button only for another user', async (t) => {
  const page = await (await startDemo(t)).open('#/users/hare');
  const follow = page.locator('.profile').getByRole('button', { name: /^Follow/ });
  await shows(page.locator('dd'), '2', '3', '0');
  await go(page, 'Following');
  await shows(people(page.getByRole('main')), 'Suki Squirrel', 'Winnie Wren', 'Felix Fox');
  await go(page, 'Followers');
  await follow.click();
  await shows(people(page.getByRole('main')), 'Olive Otter', 'Suki Squirrel', 'Felix Fox');
  await shows(follow, 'Following');

  for (const viewer of ['Hazel Hare', 'Signed out']) {
    await signIn(page, viewer);
    await shows(page.locator('dd'), '3', '3', '0');
    assert.equal(await follow.count(), 0);
  }
});

test('a visitor reads, and is asked to sign in for more', async (t) => {
  const page = await (await startDemo(t)).open('?as=');
  await heart(post(page, 'six hours'), false).click();
  await page.getByRole('status').getByText('You are signed out').waitFor();
  await shows(heart(post(page, 'six hours'), false), '12');
  await go(page, 'Bookmarks');
  await page.getByText('to see their bookmarks').waitFor();
});

test("windows show each other's changes", async (t) => {
  const demo = await startDemo(t);
  const [otter, squirrel] = [await demo.open(), await demo.open('?as=squirrel#/users/squirrel')];
  await shows(squirrel.locator('dd'), '2', '3', '7');

  await heart(post(otter, 'acorns'), false).click();
  await shows(heart(post(squirrel, 'acorns'), false), '8');
  await shows(squirrel.locator('dd'), '2', '3', '8');

  await heart(post(squirrel, 'acorns'), false).click();
  await shows(heart(post(otter, 'acorns'), true), '9');
  await shows(otter.locator('.leaders .score'), '12', '9', '5', '4');

  await signIn(squirrel, 'Olive Otter');
  await heart(post(squirrel, 'acorns'), true).click();
  await shows(heart(post(otter, 'acorns'), false), '8');
  await button(squirrel.getByRole('main'), 'Follow Suki Squirrel').click();
  await go(otter, 'Profile');
  await shows(otter.locator('dd'), '9', '6', '9');
});

test('the keyboard alone switches user, likes and follows', async (t) => {
  const page = await (await startDemo(t)).open();
  await tabToAndPress(page.getByLabel('Signed in as'), 'ArrowDown');
  const card = post(page, 'six hours');
  await tabToAndPress(heart(card, true), 'Space');
  await card.getByText(/^Liked by (?!you).* and 9 others/).waitFor();
  await shows(heart(card, false).and(page.locator(':focus')), '11');
  await page.keyboard.press('Shift+Tab');
  await tabToAndPress(card.locator('summary'), 'Enter');
  await tabToAndPress(card.getByRole('link', { name: 'Nico Newt' }), 'Enter');
  await tabToAndPress(button(page.getByRole('main'), 'Follow Nico Newt'), 'Enter');
  await tabToAndPress(page.getByRole('link', { name: 'Followers' }), 'Enter');
  await shows(people(page.getByRole('main')), 'Felix Fox', 'Tilda Toad', 'Hattie Heron');
  await shows(page.locator(':focus'), 'Followers');
});

test('names stay text, and nothing overflows a phone', async (t) => {
  const page = await (await startDemo(t)).open('?as=markup', phone);
  /** @param {Locator} name */
  const check = async (name) => {
    await shows(name, '<b>x</b>');
    assert.equal(await page.locator('b, i').count(), 0);
    assert.deepEqual(await overflowing(page), []);
  };

  await post(page, 'acorns').locator('summary').tap();
  await check(post(page, 'acorns').getByRole('listitem').nth(2));
  await go(page, 'Profile');
  await check(page.getByRole('heading', { level: 1 }));
  await go(page, 'Explore');
  await region(page, 'The sample characters').getByRole('link', { name: 'Felix Fox' }).tap();
  await go(page, 'Followers');
  await check(people(page.getByRole('main')).first());
});

test('a name too wide for a phone in any font wraps', async (t) => {
  const demo = await startDemo(t);
  const name = 'W'.repeat(40);
  const page = await demo.open('', phone);
  await page.route('**/v1/**', async (route) => {
    if (!/\/(earliest|followers|state|notifications|suggestions)\b/.test(route.request().url())) return route.continue();
    const response = await route.fetch();
    return route.fulfill({ response, body: (await response.text()).replaceAll('Felix Fox', name) });
  });
  await page.reload();

  await post(page, 'acorns').locator('summary').tap();
  await post(page, 'acorns').getByRole('link', { name }).waitFor();
  assert.deepEqual(await overflowing(page), []);
  await page.goto(`${demo.url}/demo/#/users/hare`);
  await go(page, 'Followers');
  await page.getByRole('main').getByRole('link', { name }).waitFor();
  assert.deepEqual(await overflowing(page), []);
  await page.getByRole('link', { name: /^Notifications/ }).tap();
  await page.getByText('liked your post').waitFor();
  assert.deepEqual(await overflowing(page), []);
  await page.unrouteAll({ behavior: 'ignoreErrors' });
});

test('every section fits a phone', async (t) => {
  const page = await (await startDemo(t)).open('', phone);
  await button(post(page, 'acorns'), 'React').tap();
  const picker = await page.getByRole('group', { name: 'Reactions' }).boundingBox();
  assert.ok(picker && picker.x >= 0 && picker.x + picker.width <= phone.viewport.width, JSON.stringify(picker));
  await page.keyboard.press('Escape');

  for (const [section, text] of [['Home', 'six hours'], ['Explore', 'Followed by'], ['Bookmarks', 'tunnels'], ['Profile', 'same stone'], ['Privacy', 'Decline']]) {
    await go(page, section);
    await page.getByText(text).filter({ visible: true }).first().waitFor();
    assert.deepEqual(await overflowing(page), [], section);
  }
});

test('the content policy lets the socket through, and no stream is needed', async (t) => {
  const page = await (await startDemo(t)).open();
  const [streams, frames] = /** @type {string[][]} */ ([[], []]);
  page.on('request', (request) => request.url().includes('/v1/live') && streams.push(request.url()));
  page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => frames.push(String(payload))));
  await page.reload();
  await until(() => frames.some((frame) => frame.includes('"state"')));
  assert.deepEqual(streams, []);
});
