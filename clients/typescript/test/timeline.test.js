import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SocialStore, Timeline } from 'socialsvc-client';
import { Network, until } from './network.js';
import { Service } from './service.js';

const service = new Service();

/** @param {{items: readonly {entityId: string}[]}} page */
const entityIds = (page) => page.items.map((row) => row.entityId);

test('close friends see what is published to them, and the backend can ask who may', async () => {
  const [ann, bob, { backend }] = [service.client('ann'), service.client('bob'), service];
  await bob.follow('user', 'ann');
  await backend.putEntity('post', 1, { ownerId: 'ann', publishedAt: new Date('2020-01-01T00:00:00Z') });
  await backend.putEntity('post', 2, { ownerId: 'ann', publishedAt: '2020-01-02T00:00:00Z', audience: 'close_friends' });
  assert.equal((await backend.entity('post', 2)).audience, 'close_friends');
  assert.deepEqual(entityIds(await bob.timeline().page()), ['1']);

  assert.equal((await ann.addCloseFriend('bob')).isCloseFriend, true);
  assert.deepEqual((await ann.closeFriends().page()).items.map((row) => row.userId), ['bob']);
  assert.deepEqual(entityIds(await bob.timeline({ types: ['post', 'comment'] }).page()), ['2', '1']);
  assert.deepEqual(entityIds(await bob.timeline({ userId: 'ann', since: new Date('2020-01-01T12:00:00Z') }).page()), ['2']);
  /** @param {string | null} user */
  const canView = async (user) => (await backend.access(user, [{ entityType: 'post', entityId: 2 }])).items[0].canView;
  assert.deepEqual([await canView('bob'), await canView(null)], [true, false]);

  await ann.removeCloseFriend('bob');
  assert.equal(await canView('bob'), false);
  await backend.deleteUser('ann', { entities: true });
  await until(async () => (await bob.state('post', 1)).isDeleted === true);
});

test('a timeline goes past pages on which everything is hidden', async () => {
  await service.backend.putEntity('post', 'open', { ownerId: 'cat', publishedAt: '2019-01-01T00:00:00Z' });
  const draft = /** @type {const} */ ({ ownerId: 'cat', publishedAt: '2020-01-01T00:00:00Z', audience: 'owner' });
  for (let batch = 0; batch < 21; batch++) {
    await Promise.all(Array.from({ length: 50 }, (_, i) => service.backend.putEntity('post', `${batch}-${i}`, draft)));
  }
  const client = service.client('dan');
  assert.deepEqual((await client.timeline({ userId: 'cat' }).page()).items, []);
  const timeline = new Timeline(new SocialStore(client, { live: false }), { userId: 'cat' });
  const stop = timeline.subscribe(() => undefined);
  await until(() => !timeline.get().loading);
  stop();
  assert.deepEqual(entityIds(timeline.get()), ['open']);

  await client.follow('user', 'cat');
  const home = new Timeline(new SocialStore(client, { live: false }));
  const stopHome = home.subscribe(() => undefined);
  await until(() => !home.get().loading);
  stopHome();
  assert.deepEqual(entityIds(home.get()), ['open']);
  assert.ok(home.get().first?.marker, 'the marker of the empty first page is kept');
});

test("a backend's read seeds the store for a minute", async (t) => {
  await service.client('eve').like('post', 'seeded');
  const network = new Network();
  const store = new SocialStore(service.client('eve', { fetch: network.fetch }), { live: false });
  store.seed(await Promise.all(['seeded', 'later'].map((id) => service.backend.actAs('eve').state('post', id))));
  await service.client('eve').like('post', 'later');

  store.subscribe('post', 'seeded', () => undefined);
  assert.deepEqual(store.get('post', 'seeded'), { hasLiked: true, likeCount: 1, hasFollowed: false, followerCount: 0, loaded: true, pending: false });
  await store.setLiked('post', 'seeded', false);
  assert.equal(network.count('POST /v1/state'), 0);

  const now = Date.now;
  t.mock.method(Date, 'now', () => now() + 61_000);
  store.subscribe('post', 'later', () => undefined);
  await until(() => store.get('post', 'later').hasLiked);
});
