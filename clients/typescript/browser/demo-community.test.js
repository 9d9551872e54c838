// Comments, topics, the group, reposts, the bar of new posts and deleting on the demo's page.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../test/network.js';
import { shows } from './browser.js';
import { button, go, heart, people, post, region, startDemo, write } from './forum.js';

test('comments are sorted by newest or top, take replies, stay text and are deleted', async (t) => {
  const demo = await startDemo(t);
  const [page, newt] = [await demo.open('#/posts/1'), await demo.open('?as=newt#/inbox')];
  const comments = page.locator('.thread > li > div > .comment p');
  const [thinking, leg, tried] = ['What do you think about all that time?', 'Which leg is the better one?', 'I tried it for six seconds. Never again.'];
  await shows(comments, tried, leg, thinking);
  await write(page, 'Your comment', '<b>Bravo</b>');
  await shows(comments, '<b>Bravo</b>', tried, leg, thinking);
  await page.getByRole('link', { name: '4 comments' }).waitFor();
  await page.getByLabel('Sort by').selectOption('Top');
  await shows(comments, thinking, leg, '<b>Bravo</b>', tried);

  const first = page.locator('.thread > li').first();
  await button(first, 'Reply').click();
  await write(first, 'Your reply', 'And <i>fish</i>');
  await shows(first.locator('.replies p'), 'Newts, mostly.', 'And <i>fish</i>');
  const news = newt.getByRole('listitem').filter({ hasText: 'Olive Otter replied to your comment' });
  await shows(news.locator('q'), 'And <i>fish</i>');
  assert.equal(await news.getByRole('link').getAttribute('href'), '#/posts/1');
  assert.equal(await page.locator('b, i').count(), 0);

  await button(first, 'Delete this comment').click();
  await button(page.getByRole('dialog'), 'Delete').press('Enter');
  await shows(first.locator('.replies p'), 'Newts, mostly.');
  await newt.getByText('And <i>fish</i>').waitFor({ state: 'detached' });
});

test("a topic lists its hot posts, and once it is followed they come in the timeline", async (t) => {
  const demo = await startDemo(t);
  await demo.call('hare', 'POST', 'posts', { title: 'How do I slow down?', topic: 'help' });
  const page = await demo.open();
  await region(page, 'Topics and groups').getByRole('link', { name: 'Help' }).click();
  const authors = page.locator('article header a');
  await shows(authors, 'Suki Squirrel', 'Hazel Hare', '<b>x</b>');
  await go(page, 'Newest');
  await shows(authors, 'Hazel Hare', 'Suki Squirrel', '<b>x</b>');
  await button(page.getByRole('main'), 'Follow Help').click();
  await go(page, 'Home');
  await post(page, 'slow down').waitFor();

  await page.getByLabel('Topic', { exact: true }).selectOption('Help');
  await write(page, 'Your post', 'Try floating');
  await post(page, 'Try floating').getByRole('link', { name: 'Help' }).waitFor();
});

test('the group is asked, declines, accepts, shows its posts and removes a member', async (t) => {
  const demo = await startDemo(t);
  const [fox, owl] = [await demo.open('?as=fox#/group'), await demo.open('?as=owl#/group')];
  await fox.getByText('Only members can see').waitFor();
  await button(fox, 'Ask to join').click();
  await button(owl, 'Decline Felix Fox').click();
  await button(fox, 'Ask to join').press('Enter');
  await button(fox, 'Withdraw request').waitFor();
  assert.equal(await fox.getByText('porch light').count(), 0);
  await button(owl, 'Accept Felix Fox').press('Enter');
  await post(fox, 'porch light').waitFor();
  await shows(people(region(fox, 'Members')), 'Felix Fox', 'Hugo Hedgehog', 'Mabel Moth', 'Orla Owl');

  await write(fox, 'Your post', 'Bins at midnight');
  await post(owl, 'Bins at midnight').waitFor();
  await button(owl, 'Remove Felix Fox').press('Enter');
  await button(owl.getByRole('dialog'), 'Remove').press('Enter');
  await fox.getByText('Only members can see').waitFor();
  assert.equal(await fox.getByText('porch light').count(), 0);
});

test('a repost shows at once, waits out an outage, and reaches the profile and the followers', async (t) => {
  const demo = await startDemo(t);
  const [fox, otter] = [await demo.open('?as=fox'), await demo.open('#/')];
  await post(otter, 'six hours').waitFor();
  await fox.route('**/v1/changes', (route) => route.abort());
  await button(post(fox, 'acorns'), 'Repost').click();
  await post(fox, 'acorns').getByRole('button', { name: 'Repost (1)', pressed: true }).waitFor();
  await shows(fox.locator('#outage'), 'One change is waiting to be saved.');
  await fox.unroute('**/v1/changes');

  await button(otter, '1 new post').click();
  await post(otter, 'acorns').getByText('Reposted by Felix Fox').waitFor();
  await go(fox, 'Profile');
  await go(fox, 'Reposts');
  await button(post(fox, 'acorns').filter({ hasText: 'Reposted by you' }), 'Repost (1)').click();
  await post(otter, 'acorns').waitFor({ state: 'detached' });
});

test("other people's new posts wait behind a bar, and the user's own do not", async (t) => {
  const demo = await startDemo(t);
  const page = await demo.open('#/');
  await post(page, 'six hours').waitFor();
  for (const title of ['News 1', 'News 2', 'News 3']) await demo.call('fox', 'POST', 'posts', { title });
  await demo.call('squirrel', 'POST', 'posts', { title: 'News from a stranger' });
  await button(page, '3 new posts').waitFor();
  await write(page, 'Your post', 'News of my own');
  const titles = page.locator('article h2').filter({ hasText: /^News/ });
  await shows(titles, 'News of my own');
  await button(page, '3 new posts').click();
  await shows(titles, 'News of my own', 'News 3', 'News 2', 'News 1');
  await page.locator('.new-posts button').waitFor({ state: 'hidden' });
});

test('only its author can delete a post, which then leaves every window', async (t) => {
  const demo = await startDemo(t);
  const [heron, otter] = [await demo.open('?as=heron'), await demo.open('#/posts/1')];
  await heart(post(otter, 'six hours'), true).waitFor();
  assert.equal(await button(otter, 'Delete this post').count(), 0);
  await button(heron, 'Delete this post').click();
  await button(heron.getByRole('dialog'), 'Delete').press('Enter');
  await otter.getByText('There is no such post.').waitFor();
  for (const page of [heron, otter]) await until(async () => (await page.getByText(/six hours|Newts, mostly/).count()) === 0);
});
