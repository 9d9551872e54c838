// Generated from clients/typescript/src by "npm run generate". Do not edit.
/** A list that is fetched only as far as it is read. `for await` gives its rows. */
export class List {
    #transport;
    #path;
    #options;
    constructor(transport, path, options = {}) {
        this.#transport = transport;
        this.#path = path;
        this.#options = options;
    }
    /** Fetches the first page, or the one at an earlier page's `nextCursor`. */
    page(cursor) {
        return this.#transport.json({ method: 'GET', path: this.#path, query: { ...this.#options, cursor } });
    }
    /** Gives each page in turn. */
    async *pages() {
        let cursor;
        do {
            const page = await this.page(cursor);
            cursor = page.nextCursor;
            yield page;
        } while (cursor);
    }
    [Symbol.asyncIterator]() {
        return this['@@asyncIterator']();
    }
    /** Hermes has no `Symbol.asyncIterator`, and Babel's `for await` then looks for this name. */
    async *'@@asyncIterator'() {
        for await (const page of this.pages())
            yield* page.items;
    }
}
