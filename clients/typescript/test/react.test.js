import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { JSDOM } from 'jsdom';
import { createElement as h, StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { renderToString } from 'react-dom/server';
import { SocialError, SocialStore } from 'socialsvc-client';
import { SocialProvider, useEntityTimeline, useLike, useList, useNewPosts, useNotifications, useRepost, useTimeline } from 'socialsvc-client/react';
import ts from 'typescript';
import { Network, until } from './network.js';
import { Service } from './service.js';
import { Sockets } from './sockets.js';

const service = new Service();
const { window } = new JSDOM();
Reflect.set(globalThis, 'window', window);

/** @param {string} user */
function signIn(user) {
  const [sockets, network] = [new Sockets(), new Network()];
  return { sockets, network, store: new SocialStore(service.client(user, { WebSocket: sockets.WebSocket, fetch: network.fetch, retries: 0 })) };
}

/**
 * Makes a page that React draws in strict mode. The test fails if React complains.
 * @param {import('node:test').TestContext} t
 */
function openPage(t) {
  const complaints = t.mock.method(console, 'error');
  const container = window.document.body.appendChild(window.document.createElement('main'));
  const root = createRoot(container);
  t.after(() => {
    root.unmount();
    assert.equal(complaints.mock.callCount(), 0);
  });
  const buttons = () => [...container.querySelectorAll('button')];
  return {
    container,
    /** @param {import('react').ReactNode} tree */
    draw: (tree) => root.render(h(StrictMode, null, tree)),
    /** @param {string[]} texts */
    shows: (...texts) => until(() => buttons().map((button) => button.textContent).join('|') === texts.join('|')),
    /** @param {number} index */
    click: (index) => buttons()[index].click(),
  };
}

/** @param {unknown} error */
const codeOf = (error) => (error instanceof SocialError ? ` ${error.code}` : '');

/** @param {{id: string}} props */
function Heart({ id }) {
  const { loaded, hasLiked, likeCount, reaction, error, toggle, react } = useLike('post', id);
  const text = loaded ? `${hasLiked ? '♥' : '♡'}${likeCount}${codeOf(error)}` : '…';
  return h('p', null, h('button', { onClick: toggle }, text), h('button', { onClick: () => react('wow') }, reaction ?? 'react'));
}

/** @param {{id: string}} props */
function Followers({ id }) {
  const { items, first, error, loadMore } = useList((client) => client.followers('user', id, { limit: 2 }), [id]);
  return h('button', { onClick: loadMore }, `${items.map((row) => row.userId).join('')}/${first?.total ?? '?'}${codeOf(error)}`);
}

test("the README's example likes, follows, lists and shows news, over one socket", async (t) => {
  const readme = readFileSync(new URL('../README.md', import.meta.resolve('socialsvc-client')), 'utf8');
  const compilerOptions = { jsx: ts.JsxEmit.ReactJSX, module: ts.ModuleKind.ESNext, target: ts.ScriptTarget.ES2022 };
  const code = ts
    .transpileModule(/```jsx\n([^]*?)```/.exec(readme)?.[1] ?? '', { compilerOptions })
    .outputText.replace(/from ["'](.+?)["']/g, (_, /** @type {string} */ name) => `from '${import.meta.resolve(name)}'`);
  /** @type {unknown} */
  const example = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const { App } = /** @type {{App: import('react').FC<{store: SocialStore}>}} */ (example);

  const [page, { store, sockets }] = [openPage(t), signIn('reader')];
  page.draw(h(App, { store }));
  await page.shows('♥ 0', 'Follow', '0 unread');
  page.click(0);
  page.click(1);
  await service.client('cat').like('post', 42);
  await service.client('cat').follow('user', 'reader');
  await page.shows('♥ 2', 'Following', '1 unread');
  await until(() => page.container.querySelector('li')?.textContent === 'reader');
  page.click(2);
  await page.shows('♥ 2', 'Following', '0 unread');
  assert.equal(sockets.open, 1);

  page.draw(null);
  await until(() => sockets.open === 0);
});

test('hearts of one post agree, and follow a change of post or of user', async (t) => {
  const [page, ann, bob] = [openPage(t), signIn('ann'), signIn('bob')];
  /** @type {(store: SocialStore, second: string) => void} */
  const draw = (store, second) => page.draw(h(SocialProvider, { store }, h(Heart, { id: 'one' }), h(Heart, { id: second })));
  draw(ann.store, 'one');
  await page.shows('♡0', 'react', '♡0', 'react');
  assert.equal(ann.network.count('POST /v1/state'), 1);
  page.click(1);
  await page.shows('♥1', 'wow', '♥1', 'wow');

  draw(ann.store, 'two');
  await page.shows('♥1', 'wow', '♡0', 'react');
  draw(bob.store, 'two');
  await page.shows('♡1', 'react', '♡0', 'react');
  await until(() => ann.sockets.open === 0);
});

test('a refusal rolls back, and shows only beside its own post', async (t) => {
  await service.backend.putEntity('post', 'guarded', { ownerId: 'grump' });
  await service.client('grump').block('ann');
  const [page, { store }] = [openPage(t), signIn('ann')];
  page.draw(h(SocialProvider, { store }, h(Heart, { id: 'guarded' })));
  await page.shows('♡0', 'react');
  page.click(0);
  await page.shows('♡0 blocked', 'react');
  page.draw(h(SocialProvider, { store }, h(Heart, { id: 'open' })));
  await page.shows('♡0', 'react');
});

test('a list loads a page for each request, recovers from an outage, and shows a refusal', async (t) => {
  for (const fan of 'abcde') await service.client(fan).follow('user', 'star');
  await service.backend.putUser('shy', { isPrivate: true });
  const [page, { store, network }] = [openPage(t), signIn('ann')];
  network.offline = true;
  page.draw(h(SocialProvider, { store }, h(Followers, { id: 'star' })));
  await page.shows('/? network_error');
  network.offline = false;
  await page.shows('ed/5');

  page.click(0);
  page.click(0);
  await page.shows('edcb/5');
  assert.equal(network.requests.length, 2);
  network.offline = true;
  page.click(0);
  await page.shows('edcb/5 network_error');
  network.offline = false;
  await page.shows('edcba/5');

  page.draw(h(SocialProvider, { store }, h(Followers, { id: 'shy' })));
  await page.shows('/? private');
});

test('a server draws the unloaded state without a request, and a hook with no provider says so', async () => {
  const { store, network } = signIn('ann');
  assert.match(renderToString(h(SocialProvider, { store }, h(Heart, { id: 'one' }), h(Followers, { id: 'star' }))), /….*\/\?/);
  await new Promise(setImmediate);
  assert.deepEqual(network.requests, []);
  assert.throws(() => renderToString(h(Heart, { id: 'one' })), /SocialProvider/);
});

test('the hooks are marked as client code for frameworks with server components', () => {
  assert.match(readFileSync(new URL(import.meta.resolve('socialsvc-client/react')), 'utf8'), /^'use client';/);
});

/** @param {{userId?: string}} props */
function Feed({ userId }) {
  const { items, hasMore, loadMore } = useTimeline({ userId, limit: 2, types: ['post'] });
  return h('div', null, items.map((row) => h(Heart, { key: row.entityId, id: row.entityId })), hasMore && h('button', { onClick: loadMore }, 'more'));
}

test("a timeline's hearts need no read of their own, and are live", async (t) => {
  for (const day of [1, 2, 3]) await service.backend.putEntity('post', `day ${day}`, { ownerId: 'diarist', publishedAt: new Date(2020, 0, day) });
  await service.client('fan').follow('user', 'diarist');
  await service.client('fan').like('post', 'day 2');
  const [page, { store, network }] = [openPage(t), signIn('fan')];
  page.draw(h(SocialProvider, { store }, h(Feed)));
  await page.shows('♡0', 'react', '♥1', 'react', 'more');
  page.click(4);
  await service.client('cat').like('post', 'day 3');
  await page.shows('♡1', 'react', '♥1', 'react', '♡0', 'react');
  assert.equal(network.count('POST /v1/state'), 0);

  page.draw(h(SocialProvider, { store }, h(Feed, { userId: 'cat' })));
  await page.shows();
});

function Notices() {
  const { items, markRowRead, remove } = useNotifications({ types: ['notice'] });
  return items.map(({ id, isUnread, data }) => h('button', { key: id, onClick: () => (isUnread ? markRowRead(id) : remove(id)) }, `${String(data?.text)} ${isUnread}`));
}

test('one row of a filtered inbox is marked and then removed', async (t) => {
  await service.client('cat').follow('user', 'member');
  for (const text of ['a', 'b']) await service.backend.notify({ userId: 'member', type: 'notice', data: { text } });
  const page = openPage(t);
  page.draw(h(SocialProvider, { store: signIn('member').store }, h(Notices)));
  await page.shows('b true', 'a true');
  page.click(1);
  await page.shows('b true', 'a false');
  page.click(1);
  await page.shows('b true');
});

test('comments follow their order, and a repost shows at once', async (t) => {
  const { backend } = service;
  await backend.putEntity('post', 'thread', { ownerId: 'op' });
  await backend.putEntity('comment', 'a', { parent: 'post:thread', publishedAt: '2020-01-01T00:00:00Z' });
  await backend.putEntity('comment', 'b', { parent: 'post:thread', publishedAt: '2020-01-02T00:00:00Z' });
  /** @param {{order: 'newest' | 'oldest'}} props */
  function Thread({ order }) {
    const { items } = useEntityTimeline('post', 'thread', { order, types: ['comment'] });
    const { hasReposted = false, repostCount = 0, childCount = 0, toggle } = useRepost('post', 'thread');
    return h('button', { onClick: toggle }, `${items.map((row) => row.entityId).join('')} of ${childCount}, ${String(hasReposted)} ${repostCount}`);
  }
  const [page, { store, network }] = [openPage(t), signIn('commenter')];
  page.draw(h(SocialProvider, { store }, h(Thread, { order: 'newest' })));
  await page.shows('ba of 2, false 0');
  page.draw(h(SocialProvider, { store }, h(Thread, { order: 'oldest' })));
  await page.shows('ab of 2, false 0');

  const hold = network.holdRequest('PUT /v1/reposts');
  page.click(0);
  await page.shows('ab of 2, true 1');
  hold.released = true;
  await service.client('sharer').repost('post', 'thread');
  await backend.putEntity('comment', 'c', { parent: 'post:thread' });
  await page.shows('ab of 3, true 2');
});

test('new posts are counted from the marker, whatever their dates, until the timeline is refreshed', async (t) => {
  const [page, { store }] = [openPage(t), signIn('subscriber')];
  const publishedAt = new Date();
  await store.client.follow('user', 'columnist');
  await service.backend.putEntity('post', 'n1', { ownerId: 'columnist', publishedAt });
  function Home() {
    const { items, first, refresh } = useTimeline({ types: ['post'] });
    const { count } = useNewPosts(first?.marker, { types: ['post'], intervalMs: 20 });
    return h('button', { onClick: refresh }, `${items.length} shown, ${count} new`);
  }
  page.draw(h(SocialProvider, { store }, h(Home)));
  await page.shows('1 shown, 0 new');
  await service.backend.putEntity('post', 'n2', { ownerId: 'columnist', publishedAt });
  await page.shows('1 shown, 1 new');
  page.click(0);
  await page.shows('2 shown, 0 new');
});
