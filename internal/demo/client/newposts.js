// Generated from clients/typescript/src by "npm run generate". Do not edit.
import { sleep } from './backoff.js';
import { isFinal } from './errors.js';
/**
 * Counts what others have added to a home timeline since its first page was read. It asks the service at intervals
 * while it has a listener, and stops if the service refuses. Without a marker, the count stays 0.
 */
export class NewPostCounter {
    #client;
    #marker;
    #options;
    #listeners = new Set();
    #snapshot = { count: 0, error: undefined };
    #polling;
    constructor(client, marker, options = {}) {
        this.#client = client;
        this.#marker = marker;
        this.#options = options;
    }
    get() {
        return this.#snapshot;
    }
    /** Calls the listener at once and after each change, until the returned function is called. */
    subscribe(listener) {
        const subscription = { listener };
        this.#listeners.add(subscription);
        listener(this.#snapshot);
        if (this.#listeners.size === 1 && this.#marker !== undefined) {
            this.#polling = new AbortController();
            void this.#poll(this.#marker, this.#polling.signal);
        }
        return () => {
            this.#listeners.delete(subscription);
            if (this.#listeners.size === 0)
                this.#polling?.abort();
        };
    }
    async #poll(marker, signal) {
        const stopped = () => signal.aborted;
        while (!isFinal(this.#snapshot.error)) {
            await sleep(this.#options.intervalMs ?? 15_000, signal);
            if (stopped())
                return;
            const next = await this.#client.countNewPosts(marker, this.#options).then(({ count }) => ({ count, error: undefined }), (error) => ({ count: this.#snapshot.count, error }));
            if (stopped())
                return;
            if (next.count === this.#snapshot.count && next.error === this.#snapshot.error)
                continue;
            this.#snapshot = next;
            for (const { listener } of this.#listeners)
                listener(next);
        }
    }
}
