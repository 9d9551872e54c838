import { entityOf, idText, randomName, timeText } from './ids.js';
import { List } from './list.js';
import type { EntityTimelineOptions, ListOptions, NewPostOptions, NotificationOptions, TimelineOptions, UserListOptions } from './list.js';
import { Live } from './live.js';
import { StateReader } from './states.js';
import { type Call, type ClientOptions, Transport } from './transport.js';
import type * as api from './types.js';
import type { Id } from './types.js';
import { Recounter } from './unread.js';
import type { UnreadWatcher, Watcher } from './watcher.js';

/** The time that an export gets beyond `timeoutMs`. */
const EXPORT_MS = 120_000;

export interface WriteOptions {
  /** Names the action, so that repeating it within an hour changes nothing. Each call has a new one unless it is set. */
  idempotencyKey?: string;
}

export interface LikeOptions extends WriteOptions {
  /** Sets the like's reaction, and `null` clears it. Left out, the reaction stays. */
  reaction?: string | null;
}

export interface LeaderboardOptions {
  limit?: number;
  /** Ranks by `recentCount`, the edges made in this window that still exist. */
  window?: 'hour' | 'day' | 'week';
}

export interface ChangesOptions {
  /** Sends nothing, and fails with `wrong_user`, unless the token is this user's. */
  userId?: Id;
  /** Stands in for the client's `retries`. */
  retries?: number;
}

/** The routes of one user or visitor. A call that fails rejects with a `SocialError`. */
export class SocialClient {
  /** True if the client was given no credential. */
  readonly isVisitor: boolean;
  protected readonly transport: Transport;
  /** By the number of likers asked for. */
  readonly #readers = new Map<number | undefined, StateReader>();
  readonly #live: Live;
  readonly #recounter = new Recounter(() => this.unreadCount());

  constructor(options: ClientOptions) {
    // A socket carries a token, but no headers.
    const signsInByHeader = Object.keys(options.headers ?? {}).some((name) => /^(x-api-key|authorization)$/i.test(name));
    const { WebSocket = (globalThis as Pick<ClientOptions, 'WebSocket'>).WebSocket } = options;
    this.isVisitor = !options.token && !signsInByHeader;
    this.transport = new Transport(options);
    this.#live = new Live(this.transport, signsInByHeader ? null : WebSocket);
  }

  /** Reads an entity's counts, the caller's edges to it and up to 10 `likers`. The reads of one tick share a request. */
  async state(type: string, id: Id, { likers }: { likers?: number } = {}): Promise<api.State> {
    const reader = this.#readers.get(likers) ?? new StateReader(this.transport, likers);
    this.#readers.set(likers, reader);
    return reader.read(entityOf(type, id));
  }

  /** Reports counts as they change, reconnecting as needed, until the returned function is called. */
  watch(entities: readonly api.EntityRef[], watcher: Watcher): () => void {
    const checked = entities.map(({ entityType, entityId }) => entityOf(entityType, entityId));
    return checked.length > 0 ? this.#live.add(checked, watcher) : () => undefined;
  }

  /** Reports the number of unread notifications, at first, on news and after the user's own changes, until the returned function is called. */
  watchUnread(watcher: UnreadWatcher): () => void {
    return this.#recounter.add(watcher, (added) => this.#live.add([], added));
  }

  /** Makes up to 100 changes in one call. Each has a row, in the same order, and one's failure is not another's. */
  async changes(changes: readonly api.Change[], { userId, retries }: ChangesOptions = {}): Promise<{ items: api.ChangeResult[] }> {
    const body = {
      changes: changes.map(({ kind, entityType, entityId, on, reaction, source, sequence }) => ({ kind, ...entityOf(entityType, entityId), on, reaction, source, sequence })),
    };
    const call: Call = { method: 'POST', path: ['changes'], body, retries, userId: userId === undefined ? undefined : idText(userId) };
    return changes.some(({ kind, entityType }) => kind === 'follow' && mayBeUser(entityType)) ? this.#changeInbox(call) : this.transport.json(call);
  }

  /** Follows a user or a topic, joins a group or bookmarks a post. With a private user or a members-only entity it becomes a request. */
  follow(type: string, id: Id, options?: WriteOptions): Promise<api.FollowChange> {
    return this.#write('PUT', ['follows', type, id], options);
  }

  unfollow(type: string, id: Id, options?: WriteOptions): Promise<api.FollowChange> {
    return this.#write('DELETE', ['follows', type, id], options);
  }

  followers(type: string, id: Id, options?: UserListOptions): List<api.UserRow> {
    return new List(this.transport, ['follows', type, id, 'followers'], options);
  }

  /** Lists the users whom a user follows. */
  following(userId: Id, options?: UserListOptions): List<api.UserRow> {
    return new List(this.transport, ['users', userId, 'follows', 'user'], options);
  }

  /** Lists a user's follows of a type other than `user`. */
  bookmarks(userId: Id, type: string, options?: ListOptions): List<api.EntityRow> {
    return new List(this.transport, ['users', userId, 'follows', type], options);
  }

  /** Lists those who have asked to follow the caller or, with `sent`, those whom the caller has asked. */
  requests(options?: UserListOptions & { sent?: boolean }): List<api.UserRow> {
    return new List(this.transport, ['me', 'requests'], options);
  }

  acceptFollower(userId: Id): Promise<api.FollowerRemoval> {
    return this.#changeInbox({ method: 'PUT', path: ['me', 'followers', userId] });
  }

  /** Removes a follower, or rejects a request. */
  removeFollower(userId: Id): Promise<api.FollowerRemoval> {
    return this.#changeInbox({ method: 'DELETE', path: ['me', 'followers', userId] });
  }

  /** Lists those who have asked to join an entity with the audience `members`, for its owner and the backend. */
  joinRequests(type: string, id: Id, options?: UserListOptions): List<api.UserRow> {
    return new List(this.transport, ['follows', type, id, 'requests'], options);
  }

  acceptMember(type: string, id: Id, userId: Id): Promise<api.FollowerRemoval> {
    return this.#changeInbox({ method: 'PUT', path: ['follows', type, id, 'followers', userId] });
  }

  /** Removes a member, or rejects a request to join. */
  removeMember(type: string, id: Id, userId: Id): Promise<api.FollowerRemoval> {
    return this.#changeInbox({ method: 'DELETE', path: ['follows', type, id, 'followers', userId] });
  }

  like(type: string, id: Id, options?: LikeOptions): Promise<api.LikeChange> {
    return this.#write('PUT', ['likes', type, id], options, { reaction: options?.reaction });
  }

  unlike(type: string, id: Id, options?: WriteOptions): Promise<api.LikeChange> {
    return this.#write('DELETE', ['likes', type, id], options);
  }

  /** Flips the like once, however often the request has to be retried. */
  toggleLike(type: string, id: Id, options?: WriteOptions): Promise<api.LikeChange> {
    return this.#write('POST', ['likes', type, id, 'toggle'], options);
  }

  dislike(type: string, id: Id, options?: WriteOptions): Promise<api.LikeChange> {
    return this.#write('PUT', ['dislikes', type, id], options);
  }

  undislike(type: string, id: Id, options?: WriteOptions): Promise<api.LikeChange> {
    return this.#write('DELETE', ['dislikes', type, id], options);
  }

  likers(type: string, id: Id, options?: UserListOptions & { reaction?: string }): List<api.UserRow> {
    return new List(this.transport, ['likes', type, id, 'likers'], options);
  }

  earliestLikers(type: string, id: Id, options?: { limit?: number }): Promise<api.EarliestLikers> {
    return this.transport.json({ method: 'GET', path: ['likes', type, id, 'earliest'], query: options });
  }

  /** Lists what a user likes, which only that user and the backend may read. */
  likes(userId: Id, type: 'user', options?: UserListOptions): List<api.UserRow>;
  likes(userId: Id, type: string, options?: ListOptions): List<api.EntityRow>;
  likes(userId: Id, type: string, options?: UserListOptions): List<api.UserRow | api.EntityRow> {
    return new List(this.transport, ['users', userId, 'likes', type], options);
  }

  repost(type: string, id: Id, options?: WriteOptions): Promise<api.RepostChange> {
    return this.#write('PUT', ['reposts', type, id], options);
  }

  unrepost(type: string, id: Id, options?: WriteOptions): Promise<api.RepostChange> {
    return this.#write('DELETE', ['reposts', type, id], options);
  }

  reposters(type: string, id: Id, options?: UserListOptions): List<api.UserRow> {
    return new List(this.transport, ['reposts', type, id, 'reposters'], options);
  }

  leaderboard(type: string, options: LeaderboardOptions & { by: 'followers' }): Promise<api.Leaderboard<'followerCount'>>;
  leaderboard(type: string, options?: LeaderboardOptions & { by?: 'likes' }): Promise<api.Leaderboard>;
  leaderboard(type: string, options?: LeaderboardOptions): Promise<api.Leaderboard<never>> {
    return this.transport.json({ method: 'GET', path: ['leaderboards', type], query: { ...options } });
  }

  /** Lists what the caller and those whom they follow have published or reposted or, with `userId`, what that user has. */
  timeline({ userId, sources, limit, types, since, likers }: TimelineOptions = {}): List<api.TimelineRow, api.TimelinePage> {
    const path = userId === undefined ? ['me', 'timeline'] : ['users', userId, 'timeline'];
    return new List(this.transport, path, { sources: sources?.join(), limit, types: types?.join(), since: timeText(since), likers });
  }

  /** Lists a post's comments, a comment's replies, or the posts of a topic or a group. */
  entityTimeline(type: string, id: Id, { order, limit, types, since, likers }: EntityTimelineOptions = {}): List<api.TimelineRow, api.TimelinePage> {
    return new List(this.transport, ['entities', type, id, 'timeline'], { order, limit, types: types?.join(), since: timeText(since), likers });
  }

  /** Counts, up to 100, what others have added to the home timeline since the first page with this `marker` was read. */
  countNewPosts(marker: string, { sources, types }: NewPostOptions = {}): Promise<api.NewPosts> {
    return this.transport.json({ method: 'GET', path: ['me', 'timeline', 'new'], query: { marker, sources: sources?.join(), types: types?.join() } });
  }

  me(): Promise<api.Profile> {
    return this.transport.json({ method: 'GET', path: ['me'] });
  }

  user(userId: Id): Promise<api.Profile> {
    return this.transport.json({ method: 'GET', path: ['users', userId] });
  }

  /** Returns a user's data as JSON Lines, which only that user and the backend may read. */
  exportUser(userId: Id): Promise<string> {
    return this.transport.text({ method: 'GET', path: ['users', userId, 'export'], heldMs: EXPORT_MS });
  }

  suggestions(options?: { limit?: number }): Promise<api.Suggestions> {
    return this.transport.json({ method: 'GET', path: ['me', 'suggestions'], query: options });
  }

  dismissSuggestion(userId: Id): Promise<api.Changed> {
    return this.transport.json({ method: 'DELETE', path: ['me', 'suggestions', userId] });
  }

  notifications({ limit, types }: NotificationOptions = {}): List<api.NotificationRow, api.NotificationPage> {
    return new List(this.transport, ['me', 'notifications'], { limit, types: types?.join() });
  }

  unreadCount({ types }: Pick<NotificationOptions, 'types'> = {}): Promise<api.UnreadCount> {
    return this.transport.json({ method: 'GET', path: ['me', 'notifications', 'unread'], query: { types: types?.join() } });
  }

  /** Marks as read what the page with this `marker` could show or, with none, everything. */
  markRead(marker?: string): Promise<api.UnreadCount> {
    return this.#changeInbox({ method: 'PUT', path: ['me', 'notifications', 'read'], body: { marker } });
  }

  markRowRead(id: string): Promise<api.UnreadCount> {
    return this.#changeInbox({ method: 'PUT', path: ['me', 'notifications', id, 'read'] });
  }

  /** Removes a row until its next news. */
  removeNotification(id: string): Promise<api.UnreadCount> {
    return this.#changeInbox({ method: 'DELETE', path: ['me', 'notifications', id] });
  }

  notificationSettings(): Promise<api.NotificationSettings> {
    return this.transport.json({ method: 'GET', path: ['me', 'notifications', 'settings'] });
  }

  /** Sets some types to `on`, `silent` or `off`, and keeps the others. */
  putNotificationSettings(settings: api.NotificationSettings): Promise<api.NotificationSettings> {
    return this.transport.json({ method: 'PUT', path: ['me', 'notifications', 'settings'], body: settings });
  }

  addCloseFriend(userId: Id): Promise<api.CloseFriendChange> {
    return this.transport.json({ method: 'PUT', path: ['me', 'close-friends', userId] });
  }

  removeCloseFriend(userId: Id): Promise<api.CloseFriendChange> {
    return this.transport.json({ method: 'DELETE', path: ['me', 'close-friends', userId] });
  }

  closeFriends(options?: UserListOptions): List<api.UserRow> {
    return new List(this.transport, ['me', 'close-friends'], options);
  }

  block(userId: Id): Promise<api.BlockChange> {
    return this.#changeInbox({ method: 'PUT', path: ['blocks', userId] });
  }

  unblock(userId: Id): Promise<api.BlockChange> {
    return this.#changeInbox({ method: 'DELETE', path: ['blocks', userId] });
  }

  blocks(options?: UserListOptions): List<api.UserRow> {
    return new List(this.transport, ['blocks'], options);
  }

  mute(userId: Id): Promise<api.MuteChange> {
    return this.#changeInbox({ method: 'PUT', path: ['mutes', userId] });
  }

  unmute(userId: Id): Promise<api.MuteChange> {
    return this.#changeInbox({ method: 'DELETE', path: ['mutes', userId] });
  }

  mutes(options?: UserListOptions): List<api.UserRow> {
    return new List(this.transport, ['mutes'], options);
  }

  /** PUT and DELETE have a key too: an attempt that arrives after its own retry then cannot undo a later write. */
  #write<Reply>(method: Call['method'], path: Id[], options?: WriteOptions, body?: object): Promise<Reply> {
    const call = { method, path, body, headers: keyed(options) };
    return path[0] === 'follows' && mayBeUser(String(path[1])) ? this.#changeInbox(call) : this.transport.json(call);
  }

  /** Makes a write that can change the user's own notifications. */
  #changeInbox<Reply>(call: Call): Promise<Reply> {
    return this.#recounter.after(this.transport.json(call));
  }
}

/** Only the service knows which type a code stands for. */
function mayBeUser(type: string): boolean {
  return /^(user|\d+)$/i.test(type);
}

/** Returns the header that makes a write safe to repeat. */
export function keyed({ idempotencyKey = randomName() }: WriteOptions = {}): Record<string, string> {
  return { 'Idempotency-Key': idempotencyKey };
}
