// A browser allows six HTTP/1.1 connections to a host, for all of its tabs together.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { Service } from '../test/service.js';
import { openTabs, shows } from './browser.js';

const service = new Service('--cors-origins', 'http://127.0.0.1:*');

/**
 * Opens a feed of 600 posts in each tab, and waits until all of their counts are live.
 * @param {import('node:test').TestContext} t
 * @param {{tabs: number, sockets: boolean}} options
 */
async function openFeeds(t, { tabs, sockets }) {
  const feed = `<button id="like">Like</button><output></output><script type="module">
    import { SocialClient, SocialStore } from './index.js';
    const client = new SocialClient({ baseUrl: '${service.url}', token: '${service.token('ann')}', WebSocket: ${sockets ? 'undefined' : 'null'} });
    const live = new Set();
    const store = new SocialStore(client, { queue: { storage: localStorage, userId: 'ann' }, onCounts: (counts) => { live.add(counts.entityId); draw(); } });
    const ids = Array.from({ length: 600 }, (_, i) => '${t.name}' + i);
    let drawing;
    function draw() {
      drawing ??= setTimeout(() => {
        drawing = undefined;
        const liked = ids.map((id) => store.get('post', id)).filter((post) => post.hasLiked && post.likeCount === 1 && !post.pending);
        document.querySelector('output').textContent = live.size + ' live, ' + liked.length + ' liked';
      }, 20);
    }
    for (const id of ids) store.subscribe('post', id, draw);
    like.onclick = () => store.toggleLike('post', ids[599 - location.hash.slice(1)]);
  </script>`;
  const site = createServer((request, response) => {
    const script = /^\/\w+\.js$/.exec(request.url ?? '')?.[0];
    response.setHeader('Content-Type', script ? 'text/javascript' : 'text/html').end(script ? readFileSync(`dist${script}`) : feed);
  }).listen(0, '127.0.0.1');
  await once(site, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (site.address());
  const context = await openTabs(t);
  t.after(() => site.close());
  const pages = [];
  for (let i = 0; i < tabs; i++) {
    const page = await context.newPage();
    await page.goto(`http://127.0.0.1:${port}/#${i}`);
    await shows(page.locator('output'), '600 live, 0 liked');
    pages.push(page);
  }
  return pages;
}

test('ten tabs of 600 posts can each like at once, and each sees all ten likes as its own', async (t) => {
  const pages = await openFeeds(t, { tabs: 10, sockets: true });
  await Promise.all(pages.map((page) => page.locator('button').dispatchEvent('click')));
  for (const page of pages) await shows(page.locator('output'), '600 live, 10 liked');
  assert.equal((await service.client('ann').likes('ann', 'post').page()).total, 10);
});

test('without sockets, a tab of 600 posts leaves connections for its likes', async (t) => {
  const [page] = await openFeeds(t, { tabs: 1, sockets: false });
  await page.getByRole('button').click();
  await shows(page.locator('output'), '600 live, 1 liked');
});
