// The home timeline, publishing, close friends, control of notifications and taking a break on the demo's page.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../test/network.js';
import { shows } from './browser.js';
import { button, go, heart, people, post, region, startDemo } from './forum.js';

/** @import {Page} from 'playwright-core' */

/** @type {(page: Page, text: string, audience: string) => Promise<void>} */
async function publish(page, text, audience) {
  await page.getByLabel('Your post').fill(text);
  await page.getByLabel('Who can see it').selectOption(audience);
  await button(page, 'Publish').press('Enter'); // A quick second click in one place would count as a double tap.
  await post(page, text).waitFor();
  assert.equal(await page.getByLabel('Your post').inputValue(), '');
}

test('the front page has the posts of the user and of those followed, but not of the muted', async (t) => {
  const demo = await startDemo(t);
  const page = await demo.open('#/');
  const authors = page.locator('article header a');
  await shows(authors, 'Hattie Heron', 'Olive Otter', 'Felix Fox', 'Milo Mole', 'Orla Owl');
  await (await demo.clientOf('otter')).follow('user', 'squirrel');
  await shows(authors, 'Hattie Heron', 'Suki Squirrel', 'Olive Otter', 'Felix Fox', 'Milo Mole', 'Orla Owl');
});

test('a post reaches only its audience, and its markup stays text', async (t) => {
  const demo = await startDemo(t);
  const [fox, owl, visitor] = [await demo.open('?as=fox#/'), await demo.open('?as=owl#/posts'), await demo.open('?as=#/')];
  await publish(fox, 'For close friends', 'Close friends');
  await publish(fox, 'For followers', 'Followers');
  await publish(fox, '<b>For everyone</b>', 'Everyone');
  /** @param {Page} page */
  const titles = (page) => page.locator('article h2').filter({ hasText: /For (everyone|followers|close friends)/ });
  await shows(titles(owl), '<b>For everyone</b>', 'For followers');
  await shows(titles(visitor), '<b>For everyone</b>');
  assert.equal(await visitor.locator('b').count(), 0);

  await region(fox, 'The sample characters').getByRole('link', { name: 'Orla Owl' }).click();
  await button(fox, 'Add close friend Orla Owl').click();
  await heart(post(owl, 'For close friends'), false).click();
  await fox.getByRole('link', { name: /^Notifications/ }).click();
  await fox.locator('.news q').getByText('For close friends').waitFor();

  await go(fox, 'Privacy');
  await shows(people(region(fox, 'Close friends')), 'Orla Owl');
  await button(fox, 'Remove close friend Orla Owl').click();
  await shows(titles(owl), '<b>For everyone</b>', 'For followers');
});

test('one notification is marked and removed, and the text that came with it stays text', async (t) => {
  const page = await (await startDemo(t)).open('?as=fox#/inbox');
  const row = page.getByRole('listitem').filter({ hasText: 'replied to your post' });
  await shows(row.locator('q'), '<i>Number 12</i> has <b>the best</b> bins.');
  await page.getByRole('listitem').filter({ hasText: 'The Clearing has a message for you' }).getByText('Welcome').waitFor();
  assert.equal(await page.locator('b, i').count(), 0);

  const unread = await page.locator('.news .chip').count();
  await button(row, 'Mark as read').press('Enter');
  await page.getByRole('link', { name: `Notifications, ${unread - 1} unread` }).waitFor();
  assert.equal(await row.locator('.chip').count(), 0);
  await button(row, 'Remove').press('Enter');
  await row.waitFor({ state: 'detached' });
  await page.reload();
  await page.getByText('Welcome').waitFor();
  assert.equal(await row.count(), 0);
});

test('a notification setting is saved', async (t) => {
  const demo = await startDemo(t);
  const [page, otter] = [await demo.open('#/inbox'), await demo.clientOf('otter')];
  const likes = region(page, 'Notification settings').getByLabel('Likes');
  await likes.selectOption('Off');
  await until(async () => (await otter.notificationSettings()).types.like === 'off');
  await page.reload();
  await until(async () => (await likes.inputValue()) === 'off');
});

test("a break hides the user's posts until it ends", async (t) => {
  const demo = await startDemo(t);
  const [fox, otter] = [await demo.open('?as=fox#/privacy'), await demo.open('#/users/fox')];
  await post(otter, 'bins').waitFor();
  await fox.getByRole('switch', { name: 'Take a break', checked: false }).click();
  await otter.getByText('This post is hidden').waitFor();
  await otter.locator('.chips').getByText('On a break').waitFor();
  await fox.getByRole('switch', { name: 'Take a break', checked: true }).press('Enter');
  await shows(heart(post(otter, 'bins'), true), '5');
});
