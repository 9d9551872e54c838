import { keyOf } from './ids.js';
import type { Counts, Entity, State } from './types.js';

interface ConnectionWatcher {
  /** Hears of each break. The watch goes on, unless this is a `SocialError` that is not transient. */
  onError?: (error: unknown) => void;
  /** Hears of each connection, the first included. */
  onConnect?: (via: 'socket' | 'http') => void;
}

export interface Watcher extends ConnectionWatcher {
  /** Gets each entity's counts at first, and then whenever they are newer than the last or `isHidden` comes or goes. */
  onCounts: (counts: Counts) => void;
  /** Over the socket, gets each entity's state at first, and when the user's own edge to it changes on any device. */
  onState?: (state: State) => void;
}

export interface UnreadWatcher extends ConnectionWatcher {
  /** News in a row that was already unread gives the same count again. */
  onUnread: (unreadCount: number) => void;
}

/** One watcher and what it watches, whichever connection brings the news. */
export class Subscription {
  readonly entities: Entity[];
  readonly watcher: Partial<Watcher & UnreadWatcher>;
  readonly #last = new Map<string, Counts | undefined>();
  readonly #controller = new AbortController();
  /** Aborts when the subscription ends. */
  readonly signal = this.#controller.signal;

  constructor(entities: Entity[], watcher: Partial<Watcher & UnreadWatcher>) {
    this.entities = entities;
    this.watcher = watcher;
    for (const entity of entities) this.#last.set(keyOf(entity), undefined);
  }

  has(key: string): boolean {
    return this.#last.has(key);
  }

  counts(counts: Counts): void {
    const last = this.#last.get(keyOf(counts));
    if (this.signal.aborted || (last && counts.version <= last.version && !counts.isHidden === !last.isHidden)) return;
    this.#last.set(keyOf(counts), counts);
    this.watcher.onCounts?.(counts);
  }

  state(state: State): void {
    if (this.signal.aborted) return;
    this.watcher.onState?.(state);
    const { entityType, entityId, likeCount, followerCount, version, reactions, dislikeCount, repostCount, childCount, isHidden } = state;
    this.counts(withoutEmpty({ entityType, entityId, likeCount, followerCount, version }, { reactions, dislikeCount, repostCount, childCount, isHidden }));
  }

  /** Reports an error that ends the subscription. */
  fail(error: unknown): void {
    if (this.signal.aborted) return;
    this.end();
    this.watcher.onError?.(error);
  }

  end(): void {
    this.#controller.abort();
  }
}

/** Adds those optional fields that are not false, zero or undefined, as the service does. */
export function withoutEmpty<Always extends object, Optional extends object>(always: Always, optional: Optional): Always & Partial<Optional> {
  return { ...always, ...(Object.fromEntries(Object.entries(optional).filter(([, value]) => value)) as Partial<Optional>) };
}
