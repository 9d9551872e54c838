import { Alarm, delayAfter } from './backoff.js';
import { isFinal } from './errors.js';
import type { PageOf } from './list.js';
import type { Page } from './types.js';

/** What to draw for a list. The same object is returned until something in it changes. */
export interface ListSnapshot<Row, Reply = Page<Row>> {
  readonly items: readonly Row[];
  /** The first page as it came, with its `total` or its `unreadCount`. It is undefined until the list has loaded. */
  readonly first: Reply | undefined;
  readonly hasMore: boolean;
  readonly loading: boolean;
  /** Why the last read failed, until one succeeds. */
  readonly error: unknown;
}

/** The pages of a list that a screen shows. While it has a listener, a read that fails in an outage is tried again. */
export class PagedList<Row, Reply extends PageOf<Row> = Page<Row>> {
  readonly #list: { page(cursor?: string): Promise<Reply & PageOf<Row>> };
  readonly #listeners = new Set<{ listener: (snapshot: ListSnapshot<Row, Reply>) => void }>();
  readonly #alarm = new Alarm();
  #snapshot: ListSnapshot<Row, Reply> = { items: [], first: undefined, hasMore: false, loading: true, error: undefined };
  #pages: Reply[] = [];
  #wantedPages = 1;
  #stale = true;
  #running = false;

  constructor(list: { page(cursor?: string): Promise<Reply & PageOf<Row>> }) {
    this.#list = list;
  }

  get(): ListSnapshot<Row, Reply> {
    return this.#snapshot;
  }

  /** Loads the list, and calls the listener at once and after each change, until the returned function is called. */
  subscribe(listener: (snapshot: ListSnapshot<Row, Reply>) => void): () => void {
    const subscription = { listener };
    this.#listeners.add(subscription);
    listener(this.#snapshot);
    if (this.#listeners.size === 1) this.refresh();
    return () => {
      this.#listeners.delete(subscription);
      if (this.#listeners.size === 0) this.#alarm.ring();
    };
  }

  /** Adds the next page. Asking again while it loads adds no other. */
  loadMore(): void {
    if (!this.#snapshot.hasMore) return;
    this.#wantedPages = this.#pages.length + 1;
    this.#start();
  }

  /** Reads again as many pages as are shown. The old rows stay until the new ones have all come. */
  refresh(): void {
    this.#stale = true;
    this.#start();
  }

  #start(): void {
    this.#alarm.ring();
    if (this.#running) return;
    this.#running = true;
    queueMicrotask(() => void this.#run());
  }

  async #run(): Promise<void> {
    for (let failures = 0; this.#listeners.size > 0 && (this.#stale || this.#lacksPage(this.#pages)); ) {
      const [fromStart, shown] = [this.#stale, this.#pages];
      this.#stale = false;
      this.#alarm.reset();
      this.#publish({ loading: true });
      try {
        const pages = fromStart ? [] : [...shown];
        while (this.#lacksPage(pages)) pages.push(await this.#list.page(pages[pages.length - 1]?.nextCursor));
        failures = 0;
        this.#show(pages, undefined);
      } catch (error) {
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

  #lacksPage(pages: Reply[]): boolean {
    return pages.length === 0 || (pages.length < this.#wantedPages && Boolean(pages[pages.length - 1].nextCursor));
  }

  #show(pages: Reply[], error: unknown): void {
    this.#pages = pages;
    const hasMore = Boolean(pages[pages.length - 1]?.nextCursor);
    this.#publish({ items: pages.flatMap((page) => page.items), first: pages[0], hasMore, loading: false, error });
  }

  #publish(change: Partial<ListSnapshot<Row, Reply>>): void {
    this.#snapshot = { ...this.#snapshot, ...change };
    for (const { listener } of this.#listeners) listener(this.#snapshot);
  }
}
