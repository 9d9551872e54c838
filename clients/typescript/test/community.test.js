// Threads, topics, groups and reposts.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { NewPostCounter, SocialError, SocialStore } from 'socialsvc-client';
import { Network, until } from './network.js';
import { Service } from './service.js';

const service = new Service('--entity-types', 'post=1,comment=2,user=3,topic=5,group=6');

/** @param {{items: readonly {entityId: string}[]}} page */
const entityIds = (page) => page.items.map((row) => row.entityId);
/** @param {{items: {userId: string}[]}} page */
const userIds = (page) => page.items.map((row) => row.userId);

test('a post has comments and topics, and is deleted with its children', async () => {
  const [ann, { backend }] = [service.client('ann'), service];
  await backend.putEntity('post', 1, { ownerId: 'bob', publishedAt: new Date(), topics: ['topic:cats'] });
  await backend.putEntity('comment', 1, { ownerId: 'cat', parent: 'post:1', publishedAt: '2020-01-01T00:00:00Z' });
  await backend.putEntity('comment', 2, { parent: 'post:1' });
  assert.equal((await backend.entity('comment', 1)).parent, 'post:1');
  assert.deepEqual((await ann.entityTimeline('post', 1).page()).items.map((row) => row.owner?.userId), [undefined, 'cat']);
  await ann.like('comment', 1);
  await until(async () => entityIds(await ann.entityTimeline('post', 1, { order: 'top' }).page()).join() === '1,2');

  await ann.follow('topic', 'cats');
  assert.deepEqual(entityIds(await ann.timeline().page()), []);
  assert.deepEqual(entityIds(await ann.timeline({ sources: ['user', 'topic'] }).page()), ['1']);

  await backend.deleteEntity('post', 1, { children: true });
  await until(async () => (await backend.deletion('comment', 2).catch(() => undefined))?.status === 'done');
});

test('a group is asked, and accepts and removes a member', async () => {
  const [owner, dan, { backend }] = [service.client('owner'), service.client('dan'), service];
  await backend.putEntity('group', 7, { ownerId: 'owner', audience: 'members' });
  const canAct = async () => Boolean((await backend.access('dan', [{ entityType: 'group', entityId: 7 }])).items[0].canAct);
  const invitation = { userId: 'dan', type: 'invite', actorId: 'owner', entityType: 'group', entityId: 7 };
  assert.equal((await backend.notify(invitation)).changed, false);
  assert.equal((await backend.notify({ ...invitation, isInvitation: true })).changed, true);

  assert.equal((await dan.follow('group', 7)).hasRequested, true);
  assert.deepEqual(userIds(await owner.joinRequests('group', 7).page()), ['dan']);
  assert.equal(await canAct(), false);
  assert.equal((await owner.acceptMember('group', 7, 'dan')).changed, true);
  assert.equal(await canAct(), true);
  assert.equal((await backend.removeMember('group', 7, 'dan')).changed, true);
  assert.equal(await canAct(), false);
});

test('a repost shows at once, the last tap wins, and a refusal rolls back', async () => {
  const network = new Network();
  const store = new SocialStore(service.client('eve', { fetch: network.fetch }), { live: false });
  const shown = () => [store.get('post', 2).hasReposted, store.get('post', 2).repostCount];
  await service.backend.putEntity('post', 2, { ownerId: 'fay' });
  await service.client('gus').repost('post', 2);
  store.subscribe('post', 2, () => undefined);
  await until(() => store.get('post', 2).loaded);

  const hold = network.holdReply('PUT /v1/reposts');
  const taps = [store.toggleRepost('post', 2), store.toggleLike('post', 2)];
  assert.deepEqual(shown(), [true, 2]);
  await until(() => hold.answered);
  taps.push(store.toggleRepost('post', 2));
  assert.deepEqual(shown(), [undefined, 1]);
  hold.released = true;
  await Promise.all(taps);
  assert.deepEqual(userIds(await store.client.reposters('post', 2).page()), ['gus']);
  assert.equal(store.get('post', 2).hasLiked, true);

  await store.setReposted('post', 2, true);
  await service.client('eve').unrepost('post', 2);
  await store.refresh();
  assert.deepEqual(shown(), [undefined, 1], 'an undo on another device');

  await service.client('fay').block('eve');
  await assert.rejects(store.toggleRepost('post', 2), { code: 'blocked' });
  assert.deepEqual(shown(), [undefined, 1]);
});

test('a repost made offline outlasts a reload, beside a like and a bookmark of the same post', async (t) => {
  /** @type {Map<string, string>} */
  const items = new Map();
  /** @type {import('socialsvc-client').QueueStorage} */
  const storage = { getItem: (key) => items.get(key), setItem: (key, value) => items.set(key, value) };
  const network = new Network();
  const open = () => new SocialStore(service.client('hal', { fetch: network.fetch, retries: 0 }), { live: false, queue: { storage, userId: 'hal' } });

  network.offline = true;
  const before = open();
  void Promise.all([before.toggleRepost('post', 3), before.toggleLike('post', 3), before.toggleFollow('post', 3)]);
  await until(() => ['repost', 'like', 'follow'].every((kind) => [...items.values()].join().includes(`"${kind}"`)));
  before.close();

  const after = open();
  t.after(() => after.close());
  after.subscribe('post', 3, () => undefined);
  await until(() => after.get('post', 3).hasReposted);
  assert.equal(after.get('post', 3).waiting, true);
  network.offline = false;
  await after.refresh();
  await until(() => !after.get('post', 3).pending);
  const { hasReposted, hasLiked, hasFollowed } = await service.client('hal').state('post', 3);
  assert.deepEqual([hasReposted, hasLiked, hasFollowed], [true, true, true]);
});

test('the count of new posts outlasts an outage, and reports a refusal', async (t) => {
  const network = new Network();
  const ida = service.client('ida', { fetch: network.fetch, retries: 0 });
  const options = { sources: ['topic'], intervalMs: 10 };
  await ida.follow('topic', 'news');
  const counter = new NewPostCounter(ida, (await ida.timeline(options).page()).marker, options);
  network.offline = true;
  t.after(counter.subscribe(() => undefined));
  await until(() => counter.get().error);
  await service.backend.putEntity('post', 4, { ownerId: 'joe', publishedAt: new Date(), topics: ['topic:news'] });
  network.offline = false;
  await until(() => counter.get().count === 1);
  assert.equal(counter.get().error, undefined);

  const refused = new NewPostCounter(ida, 'not a marker', options);
  t.after(refused.subscribe(() => undefined));
  await until(() => refused.get().error);
  const { error } = refused.get();
  assert.equal(error instanceof SocialError && error.status, 400);
});
