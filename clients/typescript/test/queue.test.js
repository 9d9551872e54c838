import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SocialError, SocialStore } from 'socialsvc-client';
import { Network, until } from './network.js';
import { Service } from './service.js';

const service = new Service('--dislikes', 'post', '--rate-limit', '0');
const strict = new Service('--rate-limit', '60');

/** Answers late, as React Native's does. */
class Storage {
  /** @type {Map<string, string>} */
  items = new Map();

  /** @param {string} key */
  async getItem(key) {
    await new Promise(setImmediate);
    return this.items.get(key) ?? null;
  }

  /** @type {(key: string, value: string) => Promise<void>} */
  async setItem(key, value) {
    await new Promise(setImmediate);
    this.items.set(key, value);
  }

  /** @param {string} text */
  has(text) {
    return [...this.items.values()].join().includes(text);
  }
}

/**
 * Starts an app with a queue, on a link that can be cut.
 * @param {import('node:test').TestContext} t
 * @param {{storage?: import('socialsvc-client').QueueStorage, userId?: string, signedIn?: string, offline?: boolean, of?: Service}} options
 */
function openApp(t, { storage = new Storage(), userId = 'ann', signedIn = userId, offline = false, of = service } = {}) {
  const network = new Network();
  network.offline = offline;
  /** @type {{errors: unknown[], refused: unknown[]}} */
  const heard = { errors: [], refused: [] };
  const codeOf = (/** @type {unknown} */ error) => (error instanceof SocialError ? error.code : String(error));
  const store = new SocialStore(of.client(signedIn, { fetch: network.fetch, retries: 0 }), {
    live: false,
    onError: (error) => heard.errors.push(codeOf(error)),
    queue: { storage, userId, onRefused: (error, change) => heard.refused.push([codeOf(error), change.entityId]) },
  });
  t.after(() => store.close());
  const reconnect = async () => {
    network.offline = false;
    await store.refresh();
  };
  return { store, network, reconnect, ...heard };
}

/** @param {string} id */
const stored = (id, user = 'ann') => service.client(user).state('post', id);

test('a tap made offline shows, says that it waits, and arrives by itself', async (t) => {
  const { store, network } = openApp(t, { offline: true });
  store.subscribe('post', t.name, () => undefined);
  const tap = store.toggleLike('post', t.name);
  await until(() => store.get('post', t.name).waiting);
  assert.equal(store.get('post', t.name).hasLiked, true);

  network.offline = false;
  await tap;
  await until(() => store.get('post', t.name).loaded);
  assert.deepEqual(store.get('post', t.name), { hasLiked: true, likeCount: 1, hasFollowed: false, followerCount: 0, loaded: true, pending: false });
  assert.equal((await stored(t.name)).hasLiked, true);
});

test('many taps are stored and sent in batches, and each entity is sent once', async (t) => {
  const storage = new Storage();
  const reads = t.mock.method(storage, 'getItem');
  const { store, network, reconnect, errors } = openApp(t, { storage, userId: 'busy', offline: true });
  const taps = [0, 1, 2].flatMap(() => Array.from({ length: 250 }, (_, id) => store.toggleLike('comment', id)));
  await until(() => errors.length > 1);
  await reconnect();
  await Promise.all(taps);
  assert.equal(network.count('POST /v1/changes'), 3);
  assert.ok(reads.mock.callCount() < 50);
  assert.equal((await store.client.likes('busy', 'comment').page()).total, 250);
});

test('a reload on a slow link keeps the last tap', async (t) => {
  const storage = new Storage();
  const before = openApp(t, { storage });
  const hold = before.network.holdReply('POST /v1/changes');
  t.after(() => (hold.released = true));
  void before.store.setReaction('post', t.name, 'wow');
  await until(() => hold.answered);
  void before.store.setReaction('post', t.name, 'sad');
  await until(() => storage.has('sad'));
  before.store.close();

  const after = openApp(t, { storage, offline: true });
  await until(() => after.store.get('post', t.name).reaction === 'sad' && after.store.get('post', t.name).waiting);
  await after.reconnect();
  await until(async () => (await stored(t.name)).reaction === 'sad' && !storage.has('sad'));
});

test("one user's taps are never sent as another's", async (t) => {
  const storage = new Storage();
  const ann = openApp(t, { storage, offline: true });
  void ann.store.toggleLike('post', t.name);
  await until(() => storage.has('wish'));
  ann.store.close();

  const bob = openApp(t, { storage, userId: 'bob' });
  await bob.store.toggleFollow('post', t.name);
  const mixedUp = openApp(t, { storage, signedIn: 'bob' });
  await until(() => mixedUp.errors.includes('wrong_user'));
  mixedUp.store.close();
  assert.equal((await stored(t.name)).likeCount, 0);

  openApp(t, { storage });
  await until(async () => (await stored(t.name)).hasLiked);
});

test('of two tabs that share storage, the later tap wins, even if it is sent first', async (t) => {
  const storage = new Storage();
  const first = openApp(t, { storage, offline: true });
  const like = first.store.toggleLike('post', t.name);
  await until(() => storage.has('wish'));
  const second = openApp(t, { storage, offline: true });
  await until(() => second.store.get('post', t.name).hasLiked);
  const unlike = second.store.toggleLike('post', t.name);
  await second.reconnect();
  await unlike;
  await until(() => !storage.has('wish'));

  await first.reconnect();
  await like;
  assert.equal((await stored(t.name)).hasLiked, false);
});

test('a refused tap rolls back alone', async (t) => {
  await service.backend.deleteEntity('post', 'gone');
  const { store, refused } = openApp(t);
  const [bad, good] = [store.toggleLike('post', 'gone'), store.toggleLike('post', t.name)];
  await assert.rejects(bad, { code: 'deleted', status: 410 });
  await good;
  assert.deepEqual([refused, store.get('post', 'gone').hasLiked], [[['deleted', 'gone']], false]);
});

test('a tap outlasts a captive portal, a lost reply and the rate limit', async (t) => {
  const { store, network, errors, refused } = openApp(t, { of: strict });
  network.once('POST /v1/changes', () => Promise.resolve(new Response('<html>', { status: 403 })));
  network.loseReply('POST /v1/changes');
  await store.toggleLike('question', 'first');
  await Promise.all(Array.from({ length: 61 }, (_, id) => store.toggleLike('question', id)));
  assert.deepEqual([[...new Set(errors)], refused], [['unexpected_reply', 'network_error', 'rate_limited'], []]);
  assert.equal((await store.client.likes('ann', 'question').page()).total, 62);
});

test('damaged or failing storage loses no new tap', async (t) => {
  const wish = [{ kind: 'like', entityType: 'post', entityId: 'whole', on: true }];
  const partly = { 'like post:whole': { at: 1, wish }, 'like post:..': { at: 1, wish: [{ ...wish[0], entityId: '..' }] }, a: null, b: { at: 1, wish: [] } };
  for (const text of ['{"cut', 'null', '"text"', JSON.stringify(partly)]) {
    const { store, errors } = openApp(t, { storage: { getItem: () => text, setItem: () => Promise.reject(new Error('full')) } });
    await store.setLiked('post', text.slice(0, 20), true);
    assert.ok(errors.includes('Error: full'));
    store.close();
  }
  assert.equal((await stored('whole')).hasLiked, true);
});

test('runs of offline taps end as the same taps made online, and as the screen showed', async (t) => {
  /** @type {((store: SocialStore, id: string) => Promise<void>)[]} */
  const taps = [
    (store, id) => store.setLiked('post', id, true),
    (store, id) => store.setLiked('post', id, false),
    (store, id) => store.setReaction('post', id, 'wow'),
    (store, id) => store.setReaction('post', id, null),
    (store, id) => store.setDisliked('post', id, true),
    (store, id) => store.setDisliked('post', id, false),
  ];
  // The first tap of a run is the state before the link is cut. Every seventh run of four taps is taken.
  const runs = taps.flatMap((a) => taps.flatMap((b) => taps.flatMap((c) => taps.map((d) => [a, b, c, d])))).filter((_, i) => i % 7 === 0);
  const [online, offline] = [openApp(t, { userId: 'on' }), openApp(t, { userId: 'off' })];
  /** @type {(store: SocialStore, name: string, step: number) => Promise<unknown>} */
  const tapAll = (store, name, step) => Promise.all(runs.map((run, i) => run[step](store, `${name}${i}`)));
  /** @param {Partial<import('socialsvc-client').Snapshot>} state */
  const view = ({ hasLiked, likeCount, reaction, reactions, hasDisliked, dislikeCount }) => ({ hasLiked, likeCount, reaction, reactions, hasDisliked, dislikeCount });
  /** @param {string} name */
  const read = async (name) => (await Promise.all(runs.map((_, i) => (name === 'on' ? online : offline).store.client.state('post', `${name}${i}`)))).map(view);

  for (const step of [0, 1, 2, 3]) await tapAll(online.store, 'on', step);
  for (const i of runs.keys()) offline.store.subscribe('post', `off${i}`, () => undefined);
  await tapAll(offline.store, 'off', 0);
  offline.network.offline = true;
  const sent = [1, 2, 3].map((step) => tapAll(offline.store, 'off', step));
  const shown = runs.map((_, i) => view(offline.store.get('post', `off${i}`)));
  await offline.reconnect();
  await Promise.all(sent);

  const [expected, ended] = [await read('on'), await read('off')];
  for (const [i, run] of runs.entries()) assert.deepEqual({ run, shown: shown[i], ended: ended[i] }, { run, shown: expected[i], ended: expected[i] });
});
