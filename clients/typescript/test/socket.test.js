import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SocialError, SocialStore } from 'socialsvc-client';
import { Network, until } from './network.js';
import { Service } from './service.js';
import { Sockets } from './sockets.js';

const service = new Service();
const closed = new Service('--require-auth');

/**
 * Makes a client whose sockets and requests can be seen.
 * @param {string | null} user
 * @param {Partial<import('socialsvc-client').ClientOptions>} [options]
 */
function device(user, options, of = service) {
  const [sockets, network] = [new Sockets(), new Network()];
  return { sockets, network, client: of.client(user, { WebSocket: sockets.WebSocket, fetch: network.fetch, ...options }) };
}

/**
 * Watches entities until the test ends, and notes what is heard.
 * @param {import('node:test').TestContext} t
 * @param {import('socialsvc-client').SocialClient} client
 * @param {(string | number)[]} ids
 */
function watch(t, client, ids, entityType = 'post') {
  /** @type {{likes: Map<string, number>, liked: Map<string, boolean>, errors: unknown[], via: string[]}} */
  const heard = { likes: new Map(), liked: new Map(), errors: [], via: [] };
  const stop = client.watch(ids.map((entityId) => ({ entityType, entityId })), {
    onCounts: (counts) => heard.likes.set(counts.entityId, counts.likeCount),
    onState: (state) => heard.liked.set(state.entityId, state.hasLiked),
    onError: (error) => heard.errors.push(error instanceof SocialError ? error.code : error),
    onConnect: (via) => heard.via.push(via),
  });
  t.after(stop);
  return { ...heard, stop };
}

/**
 * Draws the post that is named after the test, and waits until its counts are live.
 * @param {import('node:test').TestContext} t
 * @param {import('socialsvc-client').SocialClient} client
 */
async function openScreen(t, client) {
  /** @type {string[]} */
  const drawn = [];
  let live = false;
  const store = new SocialStore(client, { onCounts: () => (live = true) });
  t.after(() => store.close());
  store.subscribe('post', t.name, ({ hasLiked, likeCount, isHidden }) => {
    const heart = `${hasLiked ? '♥' : '♡'}${likeCount}${isHidden ? ' hidden' : ''}`;
    if (heart !== drawn.at(-1)) drawn.push(heart);
  });
  await until(() => live);
  return { store, drawn };
}

test('all watches share one socket, which closes after the last', async (t) => {
  const { client, sockets, network } = device('ann');
  const first = watch(t, client, [...Array(600).keys()]);
  await until(() => first.likes.size === 600);
  await service.client('bob').like('post', 599);
  await until(() => first.likes.get('599') === 1);

  const second = watch(t, client, [599, 'a:b 雪']);
  await until(() => second.likes.get('599') === 1 && second.likes.has('a:b 雪'));
  first.stop();
  await service.client('cat').like('post', 599);
  await until(() => second.likes.get('599') === 2);
  assert.deepEqual([first.likes.get('599'), sockets.all.length, network.requests, second.via], [1, 1, [], ['socket']]);

  second.stop();
  await until(() => sockets.open === 0);
});

test('entities past the limit of a socket are kept up to date too, also with the longest ids', async (t) => {
  const { client, sockets, network } = device(null);
  const ids = Array.from({ length: 1100 }, (_, i) => String(i).padEnd(255, '"'));
  const heard = watch(t, client, ids);
  await until(() => heard.likes.size === 1100);
  for (const id of [ids[0], ids[1099]]) await service.client('bob').like('post', id);
  await until(() => heard.likes.get(ids[0]) === 1 && heard.likes.get(ids[1099]) === 1);
  assert.deepEqual([sockets.all.length, network.count('GET /v1/live'), heard.errors], [1, 0, []]);
});

test("a like on one device shows on another as the user's own", async (t) => {
  const { store, drawn } = await openScreen(t, device('ann').client);
  await service.client('ann').like('post', t.name);
  await until(() => drawn.length > 1);
  await store.setLiked('post', t.name, true);
  await service.client('bob').like('post', t.name);
  await until(() => drawn.at(-1) === '♥2');
  assert.deepEqual(drawn, ['♡0', '♥1', '♥2']);
});

test('over streams too, a like on another device ends as the own one', async (t) => {
  const { store, drawn } = await openScreen(t, service.client('ann'));
  await service.client('ann').like('post', t.name);
  await until(() => drawn.at(-1) === '♥1');
  await store.toggleLike('post', t.name);
  assert.deepEqual(drawn, ['♡0', '♡1', '♥1', '♡0']);
});

for (const via of ['socket', 'streams']) {
  test(`counts go and come back with access, over ${via}`, async (t) => {
    await service.client('bob').like('post', t.name);
    const { drawn } = await openScreen(t, via === 'socket' ? device('ann').client : service.client('ann'));
    await service.backend.putEntity('post', t.name, { ownerId: 'bob', audience: 'owner' });
    await until(() => drawn.at(-1) === '♡0 hidden');
    await service.backend.putEntity('post', t.name, { audience: null });
    await until(() => drawn.at(-1) === '♡1');
  });
}

test('an outage ends in a new socket, not in streams', async (t) => {
  const { client, sockets, network } = device('ann');
  const heard = watch(t, client, ['restart']);
  await until(() => heard.likes.has('restart'));
  await service.kill();
  await until(() => heard.errors.length > 2);
  await service.start();
  await service.client('ann').like('post', 'restart');
  await until(() => heard.liked.get('restart'));
  assert.deepEqual([heard.via, sockets.open, network.count('GET /v1/live')], [['socket', 'socket'], 1, 0]);
});

test('a socket that falls silent is replaced', async (t) => {
  const { client, sockets } = device('ann', { timeoutMs: 1000 });
  const heard = watch(t, client, ['silent']);
  await until(() => heard.likes.has('silent'));
  sockets.all[0].pause();
  t.after(() => sockets.all[0].terminate());
  await service.client('bob').like('post', 'silent');
  watch(t, client, ['another']); // A change of what is watched tests the connection, as 20 quiet seconds do.
  await until(() => heard.likes.get('silent') === 1);
  assert.equal(heard.errors[0], 'network_error');
});

test('where sockets are refused, streams and polling take over', async (t) => {
  const { client, sockets } = device('dan');
  sockets.refused = true;
  const heard = watch(t, client, ['proxied']);
  let unread = -1;
  t.after(client.watchUnread({ onUnread: (count) => (unread = count) }));
  await until(() => heard.likes.has('proxied') && unread === 0);
  await service.client('bob').like('post', 'proxied');
  await service.client('bob').follow('user', 'dan');
  await until(() => heard.likes.get('proxied') === 1 && unread === 1);
  assert.deepEqual([heard.via, heard.errors], [['http'], []]);
});

test('an expired token is refreshed, and a socket that must sign in does so first', async (t) => {
  await closed.client('ann').like('post', 1);
  let token = closed.token('ann', -3600);
  const { client, sockets } = device(null, { token: ({ refresh }) => (refresh ? (token = closed.token('ann')) : token) }, closed);
  const heard = watch(t, client, [1]);
  await until(() => heard.liked.size === 1);
  assert.deepEqual([heard.liked.get('1'), heard.errors, sockets.open], [true, [], 1]);
});

for (const [via, of] of /** @type {const} */ ([['a socket', service], ['a socket that takes no visitors', closed], ['streams', service]])) {
  test(`a token that expires is renewed, and a private post stays in view, over ${via}`, async (t) => {
    await of.backend.putEntity('post', t.name, { ownerId: 'ann', audience: 'owner' });
    /** @type {string | undefined} */
    let token;
    let refreshed = false;
    /** @type {import('socialsvc-client').TokenCallback} */
    const signIn = ({ refresh }) => {
      refreshed ||= refresh;
      return (token = refresh ? of.token('ann') : (token ?? of.token('ann', -27))); // The service allows 30 seconds more.
    };
    const { drawn } = await openScreen(t, device(null, via === 'streams' ? { token: signIn, WebSocket: null } : { token: signIn }, of).client);
    await until(() => refreshed);
    await of.client('ann').like('post', t.name);
    await until(() => drawn.at(-1) === '♥1');
    assert.deepEqual(drawn.filter((heart) => heart.includes('hidden')), []);
  });
}

test('a visitor who signs in gets its own states, and loses them on signing out', async (t) => {
  await service.client('ann').like('post', 'mine');
  /** @type {string | undefined} */
  let token;
  const { client } = device(null, { token: () => token });
  const heard = watch(t, client, ['mine']);
  await until(() => heard.liked.get('mine') === false);
  token = service.token('ann');
  watch(t, client, ['next']);
  await until(() => heard.liked.get('mine'));
  token = undefined;
  watch(t, client, ['last']);
  await until(() => heard.liked.get('mine') === false);
});

test('a refused credential ends the watch', async (t) => {
  const devices = [device(null, { token: 'junk' }), device(null, {}, closed)];
  const heard = devices.map(({ client }) => watch(t, client, [1]));
  await until(() => heard.every(({ errors }) => errors.length > 0) && devices.every(({ sockets }) => sockets.open === 0));
  assert.deepEqual(heard.map(({ errors }) => errors), [['token_invalid'], ['token_missing']]);
});

test('an unknown type ends only its own watch, and a type may be given by its code', async (t) => {
  const { client } = device('ann');
  const [bad, good, coded] = [watch(t, client, ['typed'], 'pots'), watch(t, client, ['typed']), watch(t, client, ['typed'], '1')];
  await until(() => bad.errors.length > 0);
  await service.client('bob').like('post', 'typed');
  await until(() => good.likes.get('typed') === 1 && coded.likes.get('typed') === 1);
  assert.deepEqual([bad.errors, good.errors], [['unknown_entity_type'], []]);
});
