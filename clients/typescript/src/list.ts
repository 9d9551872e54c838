import type { QueryValue, Transport } from './transport.js';
import type { Id, Page } from './types.js';

export interface ListOptions {
  /** Rows in each page: 20 unless set, and at most 1,000. */
  limit?: number;
  order?: 'newest' | 'oldest';
}

export interface UserListOptions extends ListOptions {
  /** Keeps only the users whom the caller follows. */
  known?: boolean;
}

export interface NotificationOptions {
  limit?: number;
  /** Keeps only rows of these types, and counts only those as unread. */
  types?: readonly string[];
}

interface TimelineFilters {
  /** Rows in each page: 20 unless set, and at most 100. */
  limit?: number;
  /** Keeps only entities of these types. */
  types?: readonly string[];
  /** Keeps only what was published after this time. To find new posts, use the first page's `marker`. */
  since?: Date | string;
  /** Up to 10 likers for each row. */
  likers?: number;
}

export interface TimelineOptions extends TimelineFilters {
  /** Gives what this user has published or reposted. Without it, the caller's home timeline. */
  userId?: Id;
  /** The home timeline draws on what the caller follows of these types. The default is `['user']`. */
  sources?: readonly string[];
}

export interface EntityTimelineOptions extends TimelineFilters {
  /** The default is `newest`. `top` and `hot` take no `since`. */
  order?: 'newest' | 'oldest' | 'top' | 'hot';
}

/** They must be those of the home timeline that gave the marker. */
export type NewPostOptions = Pick<TimelineOptions, 'sources' | 'types'>;

export type PageOf<Row> = Pick<Page<Row>, 'items' | 'nextCursor'>;

type Query = UserListOptions | Record<string, QueryValue | undefined>;

/** A list that is fetched only as far as it is read. `for await` gives its rows. */
export class List<Row, Reply extends PageOf<Row> = Page<Row>> implements AsyncIterable<Row> {
  readonly #transport: Transport;
  readonly #path: Id[];
  readonly #options: Query;

  constructor(transport: Transport, path: Id[], options: Query = {}) {
    this.#transport = transport;
    this.#path = path;
    this.#options = options;
  }

  /** Fetches the first page, or the one at an earlier page's `nextCursor`. */
  page(cursor?: string): Promise<Reply> {
    return this.#transport.json({ method: 'GET', path: this.#path, query: { ...this.#options, cursor } });
  }

  /** Gives each page in turn. */
  async *pages(): AsyncGenerator<Reply, void> {
    let cursor: string | undefined;
    do {
      const page = await this.page(cursor);
      cursor = page.nextCursor;
      yield page;
    } while (cursor);
  }

  [Symbol.asyncIterator](): AsyncGenerator<Row, void> {
    return this['@@asyncIterator']();
  }

  /** Hermes has no `Symbol.asyncIterator`, and Babel's `for await` then looks for this name. */
  async *'@@asyncIterator'(): AsyncGenerator<Row, void> {
    for await (const page of this.pages()) yield* page.items;
  }
}
