// Generated from clients/typescript/src by "npm run generate". Do not edit.
import { Deferred } from './deferred.js';
import { hasCode } from './errors.js';
import { keyOf, requestSized } from './ids.js';
/** Merges the reads of one tick into as few calls of `POST /v1/state` as hold them. */
export class StateReader {
    #transport;
    #likers;
    #waiting = new Map();
    constructor(transport, likers) {
        this.#likers = likers;
        this.#transport = transport;
    }
    read(entity) {
        if (this.#waiting.size === 0)
            queueMicrotask(() => this.#flush());
        const read = this.#waiting.get(keyOf(entity)) ?? { entity, result: new Deferred() };
        this.#waiting.set(keyOf(entity), read);
        return read.result.promise;
    }
    #flush() {
        for (const reads of requestSized([...this.#waiting.values()]))
            void this.#send(reads);
        this.#waiting.clear();
    }
    async #send(reads) {
        try {
            const body = { entities: reads.map((read) => read.entity), likers: this.#likers };
            const { items } = await this.#transport.json({ method: 'POST', path: ['state'], body });
            items.forEach((state, i) => reads[i].result.resolve(state));
        }
        catch (error) {
            const types = new Set(reads.map((read) => read.entity.entityType));
            if (hasCode(error, 'unknown_entity_type') && types.size > 1) {
                // One caller's mistake must not fail the reads that happened to share its tick.
                for (const type of types)
                    void this.#send(reads.filter((read) => read.entity.entityType === type));
            }
            else {
                for (const read of reads)
                    read.result.reject(error);
            }
        }
    }
}
