import { parseJson } from './errors.js';
import { entityOf, keyOf } from './ids.js';
import { slotOf, type Wish } from './wish.js';

/** `localStorage` and React Native's `AsyncStorage` both fit. */
export interface QueueStorage {
  getItem(key: string): string | null | undefined | Promise<string | null | undefined>;
  setItem(key: string, value: string): unknown;
}

/** The last tap in a slot. Once the service has answered it, only its time is kept. */
export interface Tap {
  at: number;
  wish?: Wish;
}

/** How many answered taps are remembered, so that another tab does not send an older one after them. */
const MAX_ANSWERED = 100;

/** One user's taps, in memory and in storage. Tabs may share the storage: in each slot, the later tap wins. */
export class Taps {
  readonly #storage: QueueStorage;
  readonly #key: string;
  readonly #onReplace: (theirs: Wish | undefined, ours: Wish | undefined) => void;
  readonly #taps = new Map<string, Tap>();
  #syncing: Promise<unknown> = Promise.resolve();
  #next: Promise<void> | undefined;

  /** `onReplace` hears of each slot in which the storage knew better. */
  constructor(storage: QueueStorage, key: string, onReplace: (theirs: Wish | undefined, ours: Wish | undefined) => void) {
    this.#storage = storage;
    this.#key = key;
    this.#onReplace = onReplace;
  }

  /** The wishes that have not been answered, oldest first. */
  get waiting(): Wish[] {
    return [...this.#taps.values()].sort((a, b) => a.at - b.at).flatMap(({ wish }) => (wish ? [wish] : []));
  }

  put(wish: Wish): void {
    const key = slotKey(wish);
    this.#taps.set(key, { at: Math.max(Date.now(), (this.#taps.get(key)?.at ?? 0) + 1), wish });
  }

  markAnswered(wish: Wish): void {
    delete this.#taps.get(slotKey(wish))?.wish;
  }

  /** Merges memory and storage, after any merge that is under way. The calls made meanwhile share the next. */
  sync(): Promise<void> {
    this.#next ??= this.#syncing.then(() => {
      this.#next = undefined;
      return this.#merge();
    });
    this.#syncing = this.#next.catch(() => undefined); // Its callers hear of a failure.
    return this.#next;
  }

  async #merge(): Promise<void> {
    const stored = (await this.#storage.getItem(this.#key)) ?? '{}';
    for (const [key, theirs] of Object.entries(parseJson(stored) ?? {})) {
      const ours = this.#taps.get(key);
      if (!isTap(theirs, key) || (ours && (theirs.at < ours.at || (theirs.at === ours.at && theirs.wish)))) continue;
      this.#taps.set(key, theirs);
      this.#onReplace(theirs.wish, ours?.wish);
    }
    const answered = [...this.#taps].filter(([, { wish }]) => !wish).sort(([, a], [, b]) => b.at - a.at);
    for (const [key] of answered.slice(MAX_ANSWERED)) this.#taps.delete(key);

    const text = JSON.stringify(Object.fromEntries(this.#taps));
    if (text !== stored) await this.#storage.setItem(this.#key, text);
  }
}

function slotKey([change]: Wish): string {
  return `${slotOf(change)} ${keyOf(change)}`;
}

/** Storage is outside the client's control, and one damaged tap must not fail the batches of the rest. */
function isTap(value: unknown, key: string): value is Tap {
  try {
    const { at, wish } = value as Tap;
    const isChange = (change: Wish[number]) =>
      ['follow', 'like', 'dislike'].includes(change.kind) &&
      typeof change.on === 'boolean' &&
      typeof (change.reaction ?? '') === 'string' &&
      /^\D/.test(change.entityType) &&
      slotKey([{ ...change, ...entityOf(change.entityType, change.entityId) }]) === key;
    return Number.isFinite(at) && (wish === undefined || ([1, 2].includes(wish.length) && wish.every(isChange)));
  } catch {
    return false;
  }
}
