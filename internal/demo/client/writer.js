// Generated from clients/typescript/src by "npm run generate". Do not edit.
import { SocialError } from './errors.js';
import { SLOTS } from './wish.js';
/** Sends taps by the single routes, for a store with no queue. Each entity has one write in flight. */
export class DirectWriter {
    #client;
    #reread;
    #writing = new Set();
    constructor(client, reread) {
        this.#client = client;
        this.#reread = reread;
    }
    /** Sends an entity's next wish, unless one is in flight. */
    write(tracked) {
        const wish = SLOTS.map((slot) => tracked.wish(slot)).find(Boolean);
        if (wish && !this.#writing.has(tracked))
            void this.#grant(tracked, wish);
    }
    /** If a tap changes the wish meanwhile, it stays for the next write, however this one ends. */
    async #grant(tracked, wish) {
        this.#writing.add(tracked);
        try {
            for (const change of wish)
                tracked.learnReply(await this.#send(change));
            tracked.settle(wish);
        }
        catch (error) {
            tracked.settle(wish, { error });
            if (error instanceof SocialError && error.transient)
                this.#reread(tracked); // The write may have happened after all.
        }
        this.#writing.delete(tracked);
        this.write(tracked);
        tracked.publish();
    }
    #send({ kind, entityType, entityId, on, reaction }) {
        if (kind === 'like' && on)
            return this.#client.like(entityType, entityId, { reaction });
        return this.#client[on ? kind : `un${kind}`](entityType, entityId);
    }
}
