// What happens to a post or a comment between the box and the forum.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../test/network.js';
import { shows } from './browser.js';
import { go, post, signIn, startDemo, write } from './forum.js';

/** @import {Page, Route} from 'playwright-core' */

/**
 * Hands the page's next attempt to publish to a fault.
 * @type {(page: Page, fault: (route: Route) => Promise<void>) => Promise<unknown>}
 */
function onNextPublish(page, fault) {
  let isNext = true;
  return page.route('**/demo/posts', (route) => {
    if (!isNext || route.request().method() !== 'POST') return route.fallback();
    isNext = false;
    return fault(route);
  });
}

/** @type {(page: Page, label: string, text: string) => Promise<void>} */
const holds = (page, label, text) => until(async () => (await page.getByLabel(label).inputValue()) === text);

test("a private user's post is hidden unless they choose Everyone for it", async (t) => {
  const demo = await startDemo(t);
  const page = await demo.open('#/');
  for (const text of ['Note: private', 'Note: public', 'Note: private again']) {
    if (text === 'Note: public') await page.getByLabel('Who can see it').selectOption('Everyone');
    await write(page, 'Your post', text);
    await holds(page, 'Your post', '');
  }
  const titles = (/** @type {Page} */ reader) => reader.locator('article h2').filter({ hasText: 'Note:' });
  await shows(titles(page), 'Note: private again', 'Note: public', 'Note: private');
  await shows(titles(await demo.open('?as=')), 'Note: public');
});

for (const { address, label } of [{ address: '#/', label: 'Your post' }, { address: '#/posts/2', label: 'Your comment' }]) {
  test(`"${label}" is published once if the reply is lost, even across a reload`, async (t) => {
    const page = await (await startDemo(t)).open(address);
    await onNextPublish(page, async (route) => {
      await route.fetch();
      await route.abort();
    });
    await write(page, label, 'Only once');
    await page.locator('#notice').getByText('try again').waitFor();
    await page.reload();
    await holds(page, label, 'Only once');
    await page.getByLabel(label).press('Enter');
    await holds(page, label, '');

    await write(page, label, 'Only the last');
    await shows(page.getByRole('main').getByText(/^Only/), 'Only the last', 'Only once');
  });

  test(`"${label}" keeps what is typed during a slow publish, and a draft that is left`, async (t) => {
    const page = await (await startDemo(t)).open(address);
    const hold = { released: false };
    await onNextPublish(page, async (route) => {
      await until(() => hold.released);
      await route.continue();
    });
    await write(page, label, 'The first');
    await page.getByLabel(label).fill('The second');
    hold.released = true;
    await page.getByRole('main').getByText('The first').waitFor();
    await page.locator('[aria-busy]').waitFor({ state: 'detached' });
    assert.equal(await page.getByLabel(label).inputValue(), 'The second');

    await go(page, 'Bookmarks');
    await page.goBack();
    await holds(page, label, 'The second');
    await signIn(page, 'Felix Fox');
    await holds(page, label, '');
    await signIn(page, 'Olive Otter');
    await holds(page, label, 'The second');
  });
}

test('a full forum says so and keeps the draft, and a deletion makes room', async (t) => {
  const demo = await startDemo(t);
  await until(async () => (await demo.call('squirrel', 'POST', 'posts', { title: 'Acorn', parent: 'post:2' })) === 409);
  const page = await demo.open('#/');
  await write(page, 'Your post', 'One more');
  await shows(page.locator('#notice'), 'You can’t publish your post, because the forum is full.');
  assert.equal(await demo.call('squirrel', 'DELETE', 'posts/post:2'), 204);
  await page.getByLabel('Your post').press('Enter');
  await post(page, 'One more').waitFor();
});
