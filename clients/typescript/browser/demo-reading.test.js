// Reading the demo: published posts, breaks, settings and the way back.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../test/network.js';
import { shows } from './browser.js';
import { button, go, heart, overflowing, people, phone, post, region, signIn, startDemo, write } from './forum.js';

test('someone on a break has no name, picture or bio, is not called private, and cannot publish', async (t) => {
  const demo = await startDemo(t);
  const page = await demo.open('?as=mole#/users/fox');
  await page.getByText('lazy dog').waitFor();
  await demo.call('fox', 'PUT', 'account', { isDeactivated: true });
  /** Only the menu that signs in may still name them. */
  const isUnseen = () => until(async () => {
    const named = page.locator('.columns').getByText(/Felix Fox|lazy dog/).or(page.getByLabel(/Felix Fox/)).or(page.locator('use[href="#picture-fox"]'));
    return (await named.count()) === 0 && !(await page.title()).includes('Felix');
  });
  await shows(page.getByRole('heading', { level: 1 }), 'Someone on a break');
  await page.getByText('Its author is on a break.').waitFor();
  await isUnseen();
  await button(page.locator('.profile'), 'Follow Someone on a break').click();
  await shows(page.locator('#notice'), 'You can’t follow this account, because it is on a break.');
  await go(page, 'Followers');
  await page.getByText('This account is on a break.').waitFor();
  await page.goto(`${demo.url}/demo/#/users/hare/followers`);
  await shows(people(page.getByRole('main')), 'Suki Squirrel', 'Someone on a break');
  await isUnseen();

  await signIn(page, 'Felix Fox');
  await go(page, 'Home');
  await page.getByText('You are on a break.').waitFor();
  await write(page, 'Your post', 'Still here');
  await shows(page.locator('#notice'), 'You can’t publish your post, because you are on a break.');
});

test('a published post is live on Explore, and a tap on it counts as waiting', async (t) => {
  const demo = await startDemo(t);
  const page = await demo.open('#/explore');
  await demo.call('hare', 'POST', 'posts', { title: 'Fresh' });
  const scores = region(page, 'Trending').locator('.score');
  await page.getByLabel('Period').selectOption('All time');
  const like = async (/** @type {string[]} */ ...users) => {
    for (const user of users) await (await demo.clientOf(user)).like('post', 'new-1');
  };
  await like('fox', 'owl', 'mole', 'wren', 'newt', 'moth');
  await shows(scores, '12', '7', '6', '5');
  await page.route('**/demo/posts', (route) => route.abort()); // Now only news from the socket can move the page.
  await page.waitForTimeout(6000); // The page reads everything once more, 5.5 s after a change.
  await like('heron', 'badger');
  await shows(scores, '12', '8', '7', '5');

  await region(page, 'Trending').getByRole('link', { name: 'Fresh' }).click();
  await page.route('**/v1/changes', (route) => route.abort());
  await heart(post(page, 'Fresh'), false).click();
  await shows(page.locator('#outage'), 'One change is waiting to be saved.');
});

test('a long link wraps on a phone, wherever it is shown', async (t) => {
  const demo = await startDemo(t);
  const link = `https://example.com/${'w'.repeat(200)}`;
  await demo.call('fox', 'POST', 'posts', { title: link, topic: 'help' });
  await demo.call('owl', 'POST', 'posts', { title: link, parent: 'post:new-1' });
  await demo.call('fox', 'POST', 'posts', { title: link, parent: 'comment:new-2' });
  await demo.call('owl', 'POST', 'posts', { title: link, parent: 'group:lamp' });
  for (const user of ['owl', 'mole', 'wren', 'newt', 'moth', 'hare']) await (await demo.clientOf(user)).like('post', 'new-1');
  const page = await demo.open('?as=owl', phone);
  for (const [address, times] of /** @type {const} */ ([['explore', 1], ['posts/new-1', 3], ['topics/help', 1], ['group', 1], ['inbox', 1]])) {
    await page.goto(`${demo.url}/demo/#/${address}`);
    await until(async () => (await page.getByText(link).filter({ visible: true }).count()) === times);
    assert.deepEqual(await overflowing(page), [], address);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), phone.viewport.width, address);
  }
});

test('a notification setting that is changed twice quickly ends as the last choice', async (t) => {
  const demo = await startDemo(t);
  const [page, otter] = [await demo.open('#/inbox'), await demo.clientOf('otter')];
  const hold = { asked: false, released: false };
  await page.route('**/v1/me/notifications/settings', async (route) => {
    if (route.request().method() === 'PUT') {
      hold.asked = true;
      await until(() => hold.released);
    }
    await route.continue();
  });
  const likes = region(page, 'Notification settings').getByLabel('Likes');
  await likes.selectOption('Off');
  await until(() => hold.asked);
  await likes.selectOption('No push');
  assert.equal(await likes.inputValue(), 'silent');
  hold.released = true;
  await until(async () => (await otter.notificationSettings()).types.like === 'silent');
  await until(async () => (await likes.inputValue()) === 'silent');
});

test('a published post is loading until it is read, and opens offline', async (t) => {
  const demo = await startDemo(t);
  await demo.call('fox', 'POST', 'posts', { title: 'Fresh' });
  const page = await demo.open('#/posts/new-1');
  const hold = { released: false };
  await page.route('**/demo/posts', async (route) => {
    await until(() => hold.released);
    await route.continue();
  });
  await page.reload();
  await page.getByRole('main').getByText('Loading…').waitFor();
  hold.released = true;
  await post(page, 'Fresh').waitFor();
  await page.unrouteAll({ behavior: 'wait' });

  await go(page, 'Home');
  await post(page, 'six hours').waitFor();
  await demo.stop();
  await shows(page.locator('#live'), 'Offline');
  await post(page, 'Fresh').getByRole('link', { name: 'No comments' }).click();
  await region(page, 'Comments').getByText('This will load when the demo is back').waitFor();
  await post(page, 'Fresh').waitFor();
  await page.goto(`${demo.url}/demo/#/posts/new-2`);
  await region(page, 'Comments').waitFor({ state: 'detached' });
  await page.getByRole('main').getByText('This will load when the demo is back').waitFor();
});

test('Back returns to the same place in any list', async (t) => {
  const demo = await startDemo(t);
  const page = await demo.open('#/', phone);
  for (const [address, name] of [['#/', 'Orla Owl'], ['#/users/otter/liked', 'Hattie Heron'], ['#/posts/1', 'Nico Newt']]) {
    await page.goto(`${demo.url}/demo/${address}`);
    const author = page.locator('article header, .comment').getByRole('link', { name });
    await author.waitFor();
    await until(async () => (await page.getByRole('main').getByText('Loading…').filter({ visible: true }).count()) === 0);
    const place = await author.evaluate((/** @type {HTMLElement} */ link) => {
      link.scrollIntoView({ block: 'center' });
      link.click();
      return scrollY;
    });
    assert.ok(place > 300, `${address} is at ${place}`);
    await shows(page.getByRole('heading', { level: 1 }), name);
    assert.equal(await page.evaluate(() => scrollY), 0);
    await page.goBack();
    await author.waitFor();
    const scrolled = () => page.evaluate(() => scrollY);
    await until(async () => (await scrolled()) === place).catch(async () => assert.equal(await scrolled(), place, address));
  }
});
