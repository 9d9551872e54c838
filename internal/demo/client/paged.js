// Generated from clients/typescript/src by "npm run generate". Do not edit.
import { Alarm, delayAfter } from './backoff.js';
import { isFinal } from './errors.js';
/** The pages of a list that a screen shows. While it has a listener, a read that fails in an outage is tried again. */
export class PagedList {
    #list;
    #listeners = new Set();
    #alarm = new Alarm();
    #snapshot = { items: [], first: undefined, hasMore: false, loading: true, error: undefined };
    #pages = [];
    #wantedPages = 1;
    #stale = true;
    #running = false;
    constructor(list) {
        this.#list = list;
    }
    get() {
        return this.#snapshot;
    }
    /** Loads the list, and calls the listener at once and after each change, until the returned function is called. */
    subscribe(listener) {
        const subscription = { listener };
        this.#listeners.add(subscription);
        listener(this.#snapshot);
        if (this.#listeners.size === 1)
            this.refresh();
        return () => {
            this.#listeners.delete(subscription);
            if (this.#listeners.size === 0)
                this.#alarm.ring();
        };
    }
    /** Adds the next page. Asking again while it loads adds no other. */
    loadMore() {
        if (!this.#snapshot.hasMore)
            return;
        this.#wantedPages = this.#pages.length + 1;
        this.#start();
    }
    /** Reads again as many pages as are shown. The old rows stay until the new ones have all come. */
    refresh() {
        this.#stale = true;
        this.#start();
    }
    #start() {
        this.#alarm.ring();
        if (this.#running)
            return;
        this.#running = true;
        queueMicrotask(() => void this.#run());
    }
    async #run() {
        for (let failures = 0; this.#listeners.size > 0 && (this.#stale || this.#lacksPage(this.#pages));) {
            const [fromStart, shown] = [this.#stale, this.#pages];
            this.#stale = false;
            this.#alarm.reset();
            this.#publish({ loading: true });
            try {
                const pages = fromStart ? [] : [...shown];
                while (this.#lacksPage(pages))
                    pages.push(await this.#list.page(pages[pages.length - 1]?.nextCursor));
                failures = 0;
                this.#show(pages, undefined);
            }
            catch (error) {
                if (isFinal(error)) {
                    this.#wantedPages = Math.max(1, shown.length);
                    this.#show(fromStart ? [] : shown, error); // A list that has become private must not stay on the screen.
                    break;
                }
                this.#stale ||= fromStart;
                this.#show(shown, error);
                await this.#alarm.wait(delayAfter(failures++, error));
            }
        }
        this.#running = false;
    }
    #lacksPage(pages) {
        return pages.length === 0 || (pages.length < this.#wantedPages && Boolean(pages[pages.length - 1].nextCursor));
    }
    #show(pages, error) {
        this.#pages = pages;
        const hasMore = Boolean(pages[pages.length - 1]?.nextCursor);
        this.#publish({ items: pages.flatMap((page) => page.items), first: pages[0], hasMore, loading: false, error });
    }
    #publish(change) {
        this.#snapshot = { ...this.#snapshot, ...change };
        for (const { listener } of this.#listeners)
            listener(this.#snapshot);
    }
}
