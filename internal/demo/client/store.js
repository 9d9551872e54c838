// Generated from clients/typescript/src by "npm run generate". Do not edit.
import { hasCode, isFinal, SocialError } from './errors.js';
import { entityOf, keyOf } from './ids.js';
import { OfflineQueue } from './queue.js';
import { Rereader } from './reread.js';
import { TrackedEntity, UNLOADED } from './tracked.js';
import { slotOf } from './wish.js';
import { DirectWriter } from './writer.js';
const SEED_MS = 60_000;
/**
 * One user's likes, follows and reposts, for a screen to draw. A tap shows at once, the last tap wins, and a refusal rolls
 * back. It holds only what is subscribed to, being written or just seeded. Give types by name, not by code.
 */
export class SocialStore {
    client;
    #options;
    #entries = new Map();
    #writer;
    #rereader = new Rereader(async (tracked) => {
        if (!this.#closed && this.#entries.get(keyOf(tracked.entity))?.tracked === tracked)
            await this.#read(tracked);
    });
    #live;
    #watch;
    #onSocket = false;
    #tidying = false;
    #closed = false;
    constructor(client, options = {}) {
        this.client = client;
        this.#options = options;
        this.#live = options.live ?? true;
        const reread = (tracked) => this.#rereader.add(tracked);
        this.#writer = options.queue
            ? new OfflineQueue(client, options.queue, {
                track: ({ entityType, entityId }) => this.#entry(entityType, entityId).tracked,
                reread,
                onError: (error) => options.onError?.(error),
            })
            : new DirectWriter(client, reread);
    }
    get(type, id) {
        return this.#entries.get(keyOf(entityOf(type, id)))?.tracked.snapshot ?? UNLOADED;
    }
    /** Loads an entity, and calls the listener at once and after each change, until the returned function is called. */
    subscribe(type, id, listener) {
        const entry = this.#entry(type, id);
        const subscription = { listener };
        entry.subscriptions.add(subscription);
        if (entry.seededUntil > Date.now()) {
            entry.watchable = true;
            this.#tidySoon();
        }
        entry.seededUntil = 0;
        if (!entry.watchable || !entry.tracked.snapshot.loaded)
            void this.#load(entry);
        listener(entry.tracked.snapshot);
        return () => {
            entry.subscriptions.delete(subscription);
            this.#tidySoon();
        };
    }
    /** Takes rows of a timeline or of `/v1/state` that were read as this user. Subscribing to one within a minute makes no read. */
    seed(states) {
        for (const state of states) {
            const entry = this.#entry(state.entityType, state.entityId);
            if (entry.subscriptions.size === 0 && !entry.watchable)
                entry.seededUntil = Date.now() + SEED_MS;
            entry.tracked.learnState(state);
        }
        this.#tidySoon();
    }
    /** Resolves once the service has the last tap. If it refuses that one, the state rolls back and this rejects. */
    setLiked(type, id, liked) {
        return this.#tap(type, id, { kind: 'like', on: liked });
    }
    /** Likes with a reaction, or with none for `null`. */
    setReaction(type, id, reaction) {
        return this.#tap(type, id, { kind: 'like', on: true, reaction });
    }
    setDisliked(type, id, disliked) {
        return this.#tap(type, id, { kind: 'dislike', on: disliked });
    }
    /** Like `setLiked`, for a follow or a bookmark. With a private user or a members-only entity it ends in `hasRequested`. */
    setFollowed(type, id, followed) {
        return this.#tap(type, id, { kind: 'follow', on: followed });
    }
    setReposted(type, id, reposted) {
        return this.#tap(type, id, { kind: 'repost', on: reposted });
    }
    /** Asks for the opposite of what is shown, which before the state has loaded is a like. */
    async toggleLike(type, id) {
        return this.setLiked(type, id, !this.get(type, id).hasLiked);
    }
    async toggleDislike(type, id) {
        return this.setDisliked(type, id, !this.get(type, id).hasDisliked);
    }
    async toggleRepost(type, id) {
        return this.setReposted(type, id, !this.get(type, id).hasReposted);
    }
    /** Follows, unfollows or withdraws a request. */
    async toggleFollow(type, id) {
        const { hasFollowed, hasRequested } = this.get(type, id);
        return this.setFollowed(type, id, !hasFollowed && !hasRequested);
    }
    /** Reads everything again, and sends what is queued without waiting for the backoff. */
    async refresh() {
        if (this.#writer instanceof OfflineQueue)
            this.#writer.flush();
        await Promise.all([...this.#entries.values()].map(({ tracked }) => this.#read(tracked)));
    }
    /** Opens or closes the live connection, such as when the app leaves the screen. */
    setLive(live) {
        this.#live = live;
        this.#tidySoon();
    }
    /** Ends the store's work for good, as when its user signs out. Queued taps stay in storage for that user's next store. */
    close() {
        this.#closed = true;
        if (this.#writer instanceof OfflineQueue)
            this.#writer.close();
        this.#rereader.hurry();
        this.#rewatch();
    }
    async #tap(type, id, change) {
        if (this.#closed)
            throw new Error('the store is closed');
        const { tracked } = this.#entry(type, id);
        const tap = { ...change, ...tracked.entity };
        const outcome = tracked.want(tap);
        this.#writer.write(tracked, slotOf(tap));
        tracked.publish();
        return outcome;
    }
    #entry(type, id) {
        const entity = entityOf(type, id);
        const known = this.#entries.get(keyOf(entity));
        if (known)
            return known;
        if (/^\d/.test(type))
            throw new SocialError('unknown_entity_type', `the store takes the name of a type, not the code ${type}`);
        const tracked = new TrackedEntity(entity, () => this.#announce(entry));
        const entry = { tracked, subscriptions: new Set(), watchable: false, seededUntil: 0 };
        this.#entries.set(keyOf(entity), entry);
        return entry;
    }
    #announce(entry) {
        if (entry.subscriptions.size === 0)
            this.#tidySoon();
        for (const { listener } of entry.subscriptions)
            listener(entry.tracked.snapshot);
    }
    async #read(tracked) {
        tracked.learnState(await this.client.state(tracked.entity.entityType, tracked.entity.entityId));
    }
    async #load(entry) {
        try {
            await this.#read(entry.tracked);
            entry.watchable = true;
        }
        catch (error) {
            entry.watchable = !hasCode(error, 'unknown_entity_type');
            if (!isFinal(error))
                this.#rereader.add(entry.tracked);
            this.#options.onError?.(error);
        }
        this.#tidySoon();
    }
    #connected(via) {
        this.#onSocket = via === 'socket';
        if (this.#writer instanceof OfflineQueue)
            this.#writer.flush();
        this.#rereader.hurry();
        this.#options.onConnect?.(via);
    }
    #receiveState(state) {
        this.#entries.get(keyOf(state))?.tracked.learnState(state);
        this.#options.onState?.(state);
    }
    #receiveCounts(counts) {
        const tracked = this.#entries.get(keyOf(counts))?.tracked;
        if (tracked) {
            const before = tracked.snapshot;
            tracked.learnCounts(counts);
            // A stream does not say who made a change, and it may have been the user, on another device.
            const mayBeOwn = !this.#onSocket && !this.client.isVisitor && tracked.snapshot !== before;
            if (mayBeOwn || !before.loaded)
                this.#rereader.add(tracked);
        }
        this.#options.onCounts?.(counts);
    }
    /** Waits for the tick to end, so that a screen which redraws keeps its state and its connection. */
    #tidySoon() {
        if (this.#tidying)
            return;
        this.#tidying = true;
        setTimeout(() => {
            this.#tidying = false;
            for (const [key, { subscriptions, tracked, seededUntil }] of this.#entries) {
                if (subscriptions.size === 0 && !tracked.snapshot.pending && seededUntil < Date.now())
                    this.#entries.delete(key);
            }
            this.#rewatch();
        });
    }
    #rewatch() {
        const wanted = this.#live && !this.#closed ? [...this.#entries.values()].filter((entry) => entry.watchable) : [];
        const entities = wanted.map((entry) => entry.tracked.entity);
        const keys = entities.map(keyOf).join('\n');
        if (keys === this.#watch?.keys)
            return;
        this.#watch?.stop();
        const stop = this.client.watch(entities, {
            onCounts: (counts) => this.#receiveCounts(counts),
            onState: (state) => this.#receiveState(state),
            onConnect: (via) => this.#connected(via),
            onError: this.#options.onError,
        });
        this.#watch = { keys, stop };
    }
}
