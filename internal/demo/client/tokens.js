// Generated from clients/typescript/src by "npm run generate". Do not edit.
import { hasCode } from './errors.js';
/** Lends tokens to requests, and shares one refresh among all that meet an expiry together. */
export class Tokens {
    #callback;
    #lastRefresh;
    constructor(callback) {
        this.#callback = callback;
    }
    /** Runs a request, and once more with a fresh token if it fails with `token_expired`. */
    async use(request) {
        const seen = this.#lastRefresh;
        await seen?.catch(() => undefined); // its failure belongs to the requests that asked for it
        const token = await this.#callback({ refresh: false });
        try {
            return await request(token);
        }
        catch (error) {
            if (!hasCode(error, 'token_expired'))
                throw error;
            if (this.#lastRefresh === seen)
                this.#lastRefresh = (async () => this.#callback({ refresh: true }))();
            return request(await this.#lastRefresh);
        }
    }
}
