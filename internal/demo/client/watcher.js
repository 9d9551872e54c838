// Generated from clients/typescript/src by "npm run generate". Do not edit.
import { keyOf } from './ids.js';
/** One watcher and what it watches, whichever connection brings the news. */
export class Subscription {
    entities;
    watcher;
    #last = new Map();
    #controller = new AbortController();
    /** Aborts when the subscription ends. */
    signal = this.#controller.signal;
    constructor(entities, watcher) {
        this.entities = entities;
        this.watcher = watcher;
        for (const entity of entities)
            this.#last.set(keyOf(entity), undefined);
    }
    has(key) {
        return this.#last.has(key);
    }
    counts(counts) {
        const last = this.#last.get(keyOf(counts));
        if (this.signal.aborted || (last && counts.version <= last.version && !counts.isHidden === !last.isHidden))
            return;
        this.#last.set(keyOf(counts), counts);
        this.watcher.onCounts?.(counts);
    }
    state(state) {
        if (this.signal.aborted)
            return;
        this.watcher.onState?.(state);
        const { entityType, entityId, likeCount, followerCount, version, reactions, dislikeCount, repostCount, childCount, isHidden } = state;
        this.counts(withoutEmpty({ entityType, entityId, likeCount, followerCount, version }, { reactions, dislikeCount, repostCount, childCount, isHidden }));
    }
    /** Reports an error that ends the subscription. */
    fail(error) {
        if (this.signal.aborted)
            return;
        this.end();
        this.watcher.onError?.(error);
    }
    end() {
        this.#controller.abort();
    }
}
/** Adds those optional fields that are not false, zero or undefined, as the service does. */
export function withoutEmpty(always, optional) {
    return { ...always, ...Object.fromEntries(Object.entries(optional).filter(([, value]) => value)) };
}
