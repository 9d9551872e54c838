import { sleep } from './backoff.js';
import type { SocialClient } from './client.js';
import { isFinal } from './errors.js';
import type { NewPostOptions } from './list.js';

export interface NewPostCounterOptions extends NewPostOptions {
  /** The time between two counts. The default is 15,000. */
  intervalMs?: number;
}

/** The same object is returned until something in it changes. */
export interface NewPostCount {
  /** At most 100. */
  readonly count: number;
  /** Why the last read failed, until one succeeds. */
  readonly error: unknown;
}

/**
 * Counts what others have added to a home timeline since its first page was read. It asks the service at intervals
 * while it has a listener, and stops if the service refuses. Without a marker, the count stays 0.
 */
export class NewPostCounter {
  readonly #client: SocialClient;
  readonly #marker: string | undefined;
  readonly #options: NewPostCounterOptions;
  readonly #listeners = new Set<{ listener: (snapshot: NewPostCount) => void }>();
  #snapshot: NewPostCount = { count: 0, error: undefined };
  #polling: AbortController | undefined;

  constructor(client: SocialClient, marker: string | undefined, options: NewPostCounterOptions = {}) {
    this.#client = client;
    this.#marker = marker;
    this.#options = options;
  }

  get(): NewPostCount {
    return this.#snapshot;
  }

  /** Calls the listener at once and after each change, until the returned function is called. */
  subscribe(listener: (snapshot: NewPostCount) => void): () => void {
    const subscription = { listener };
    this.#listeners.add(subscription);
    listener(this.#snapshot);
    if (this.#listeners.size === 1 && this.#marker !== undefined) {
      this.#polling = new AbortController();
      void this.#poll(this.#marker, this.#polling.signal);
    }
    return () => {
      this.#listeners.delete(subscription);
      if (this.#listeners.size === 0) this.#polling?.abort();
    };
  }

  async #poll(marker: string, signal: AbortSignal): Promise<void> {
    const stopped = () => signal.aborted;
    while (!isFinal(this.#snapshot.error)) {
      await sleep(this.#options.intervalMs ?? 15_000, signal);
      if (stopped()) return;
      const next = await this.#client.countNewPosts(marker, this.#options).then(
        ({ count }) => ({ count, error: undefined }),
        (error: unknown) => ({ count: this.#snapshot.count, error }),
      );
      if (stopped()) return;
      if (next.count === this.#snapshot.count && next.error === this.#snapshot.error) continue;
      this.#snapshot = next;
      for (const { listener } of this.#listeners) listener(next);
    }
  }
}
