// Generated from clients/typescript/src by "npm run generate". Do not edit.
import { entityOf, idText, randomName, timeText } from './ids.js';
import { List } from './list.js';
import { Live } from './live.js';
import { StateReader } from './states.js';
import { Transport } from './transport.js';
import { Recounter } from './unread.js';
/** The time that an export gets beyond `timeoutMs`. */
const EXPORT_MS = 120_000;
/** The routes of one user or visitor. A call that fails rejects with a `SocialError`. */
export class SocialClient {
    /** True if the client was given no credential. */
    isVisitor;
    transport;
    /** By the number of likers asked for. */
    #readers = new Map();
    #live;
    #recounter = new Recounter(() => this.unreadCount());
    constructor(options) {
        // A socket carries a token, but no headers.
        const signsInByHeader = Object.keys(options.headers ?? {}).some((name) => /^(x-api-key|authorization)$/i.test(name));
        const { WebSocket = globalThis.WebSocket } = options;
        this.isVisitor = !options.token && !signsInByHeader;
        this.transport = new Transport(options);
        this.#live = new Live(this.transport, signsInByHeader ? null : WebSocket);
    }
    /** Reads an entity's counts, the caller's edges to it and up to 10 `likers`. The reads of one tick share a request. */
    async state(type, id, { likers } = {}) {
        const reader = this.#readers.get(likers) ?? new StateReader(this.transport, likers);
        this.#readers.set(likers, reader);
        return reader.read(entityOf(type, id));
    }
    /** Reports counts as they change, reconnecting as needed, until the returned function is called. */
    watch(entities, watcher) {
        const checked = entities.map(({ entityType, entityId }) => entityOf(entityType, entityId));
        return checked.length > 0 ? this.#live.add(checked, watcher) : () => undefined;
    }
    /** Reports the number of unread notifications, at first, on news and after the user's own changes, until the returned function is called. */
    watchUnread(watcher) {
        return this.#recounter.add(watcher, (added) => this.#live.add([], added));
    }
    /** Makes up to 100 changes in one call. Each has a row, in the same order, and one's failure is not another's. */
    async changes(changes, { userId, retries } = {}) {
        const body = {
            changes: changes.map(({ kind, entityType, entityId, on, reaction, source, sequence }) => ({ kind, ...entityOf(entityType, entityId), on, reaction, source, sequence })),
        };
        const call = { method: 'POST', path: ['changes'], body, retries, userId: userId === undefined ? undefined : idText(userId) };
        return changes.some(({ kind, entityType }) => kind === 'follow' && mayBeUser(entityType)) ? this.#changeInbox(call) : this.transport.json(call);
    }
    /** Follows a user or a topic, joins a group or bookmarks a post. With a private user or a members-only entity it becomes a request. */
    follow(type, id, options) {
        return this.#write('PUT', ['follows', type, id], options);
    }
    unfollow(type, id, options) {
        return this.#write('DELETE', ['follows', type, id], options);
    }
    followers(type, id, options) {
        return new List(this.transport, ['follows', type, id, 'followers'], options);
    }
    /** Lists the users whom a user follows. */
    following(userId, options) {
        return new List(this.transport, ['users', userId, 'follows', 'user'], options);
    }
    /** Lists a user's follows of a type other than `user`. */
    bookmarks(userId, type, options) {
        return new List(this.transport, ['users', userId, 'follows', type], options);
    }
    /** Lists those who have asked to follow the caller or, with `sent`, those whom the caller has asked. */
    requests(options) {
        return new List(this.transport, ['me', 'requests'], options);
    }
    acceptFollower(userId) {
        return this.#changeInbox({ method: 'PUT', path: ['me', 'followers', userId] });
    }
    /** Removes a follower, or rejects a request. */
    removeFollower(userId) {
        return this.#changeInbox({ method: 'DELETE', path: ['me', 'followers', userId] });
    }
    /** Lists those who have asked to join an entity with the audience `members`, for its owner and the backend. */
    joinRequests(type, id, options) {
        return new List(this.transport, ['follows', type, id, 'requests'], options);
    }
    acceptMember(type, id, userId) {
        return this.#changeInbox({ method: 'PUT', path: ['follows', type, id, 'followers', userId] });
    }
    /** Removes a member, or rejects a request to join. */
    removeMember(type, id, userId) {
        return this.#changeInbox({ method: 'DELETE', path: ['follows', type, id, 'followers', userId] });
    }
    like(type, id, options) {
        return this.#write('PUT', ['likes', type, id], options, { reaction: options?.reaction });
    }
    unlike(type, id, options) {
        return this.#write('DELETE', ['likes', type, id], options);
    }
    /** Flips the like once, however often the request has to be retried. */
    toggleLike(type, id, options) {
        return this.#write('POST', ['likes', type, id, 'toggle'], options);
    }
    dislike(type, id, options) {
        return this.#write('PUT', ['dislikes', type, id], options);
    }
    undislike(type, id, options) {
        return this.#write('DELETE', ['dislikes', type, id], options);
    }
    likers(type, id, options) {
        return new List(this.transport, ['likes', type, id, 'likers'], options);
    }
    earliestLikers(type, id, options) {
        return this.transport.json({ method: 'GET', path: ['likes', type, id, 'earliest'], query: options });
    }
    likes(userId, type, options) {
        return new List(this.transport, ['users', userId, 'likes', type], options);
    }
    repost(type, id, options) {
        return this.#write('PUT', ['reposts', type, id], options);
    }
    unrepost(type, id, options) {
        return this.#write('DELETE', ['reposts', type, id], options);
    }
    reposters(type, id, options) {
        return new List(this.transport, ['reposts', type, id, 'reposters'], options);
    }
    leaderboard(type, options) {
        return this.transport.json({ method: 'GET', path: ['leaderboards', type], query: { ...options } });
    }
    /** Lists what the caller and those whom they follow have published or reposted or, with `userId`, what that user has. */
    timeline({ userId, sources, limit, types, since, likers } = {}) {
        const path = userId === undefined ? ['me', 'timeline'] : ['users', userId, 'timeline'];
        return new List(this.transport, path, { sources: sources?.join(), limit, types: types?.join(), since: timeText(since), likers });
    }
    /** Lists a post's comments, a comment's replies, or the posts of a topic or a group. */
    entityTimeline(type, id, { order, limit, types, since, likers } = {}) {
        return new List(this.transport, ['entities', type, id, 'timeline'], { order, limit, types: types?.join(), since: timeText(since), likers });
    }
    /** Counts, up to 100, what others have added to the home timeline since the first page with this `marker` was read. */
    countNewPosts(marker, { sources, types } = {}) {
        return this.transport.json({ method: 'GET', path: ['me', 'timeline', 'new'], query: { marker, sources: sources?.join(), types: types?.join() } });
    }
    me() {
        return this.transport.json({ method: 'GET', path: ['me'] });
    }
    user(userId) {
        return this.transport.json({ method: 'GET', path: ['users', userId] });
    }
    /** Returns a user's data as JSON Lines, which only that user and the backend may read. */
    exportUser(userId) {
        return this.transport.text({ method: 'GET', path: ['users', userId, 'export'], heldMs: EXPORT_MS });
    }
    suggestions(options) {
        return this.transport.json({ method: 'GET', path: ['me', 'suggestions'], query: options });
    }
    dismissSuggestion(userId) {
        return this.transport.json({ method: 'DELETE', path: ['me', 'suggestions', userId] });
    }
    notifications({ limit, types } = {}) {
        return new List(this.transport, ['me', 'notifications'], { limit, types: types?.join() });
    }
    unreadCount({ types } = {}) {
        return this.transport.json({ method: 'GET', path: ['me', 'notifications', 'unread'], query: { types: types?.join() } });
    }
    /** Marks as read what the page with this `marker` could show or, with none, everything. */
    markRead(marker) {
        return this.#changeInbox({ method: 'PUT', path: ['me', 'notifications', 'read'], body: { marker } });
    }
    markRowRead(id) {
        return this.#changeInbox({ method: 'PUT', path: ['me', 'notifications', id, 'read'] });
    }
    /** Removes a row until its next news. */
    removeNotification(id) {
        return this.#changeInbox({ method: 'DELETE', path: ['me', 'notifications', id] });
    }
    notificationSettings() {
        return this.transport.json({ method: 'GET', path: ['me', 'notifications', 'settings'] });
    }
    /** Sets some types to `on`, `silent` or `off`, and keeps the others. */
    putNotificationSettings(settings) {
        return this.transport.json({ method: 'PUT', path: ['me', 'notifications', 'settings'], body: settings });
    }
    addCloseFriend(userId) {
        return this.transport.json({ method: 'PUT', path: ['me', 'close-friends', userId] });
    }
    removeCloseFriend(userId) {
        return this.transport.json({ method: 'DELETE', path: ['me', 'close-friends', userId] });
    }
    closeFriends(options) {
        return new List(this.transport, ['me', 'close-friends'], options);
    }
    block(userId) {
        return this.#changeInbox({ method: 'PUT', path: ['blocks', userId] });
    }
    unblock(userId) {
        return this.#changeInbox({ method: 'DELETE', path: ['blocks', userId] });
    }
    blocks(options) {
        return new List(this.transport, ['blocks'], options);
    }
    mute(userId) {
        return this.#changeInbox({ method: 'PUT', path: ['mutes', userId] });
    }
    unmute(userId) {
        return this.#changeInbox({ method: 'DELETE', path: ['mutes', userId] });
    }
    mutes(options) {
        return new List(this.transport, ['mutes'], options);
    }
    /** PUT and DELETE have a key too: an attempt that arrives after its own retry then cannot undo a later write. */
    #write(method, path, options, body) {
        const call = { method, path, body, headers: keyed(options) };
        return path[0] === 'follows' && mayBeUser(String(path[1])) ? this.#changeInbox(call) : this.transport.json(call);
    }
    /** Makes a write that can change the user's own notifications. */
    #changeInbox(call) {
        return this.#recounter.after(this.transport.json(call));
    }
}
/** Only the service knows which type a code stands for. */
function mayBeUser(type) {
    return /^(user|\d+)$/i.test(type);
}
/** Returns the header that makes a write safe to repeat. */
export function keyed({ idempotencyKey = randomName() } = {}) {
    return { 'Idempotency-Key': idempotencyKey };
}
