import { parseJson } from './errors.js';
import { entityOf, keyOf } from './ids.js';
import type { Change } from './types.js';
import { slotOf, type Wish } from './wish.js';

/** `localStorage` and React Native's `AsyncStorage` both fit. */
export interface QueueStorage {
  getItem(key: string): string | null | undefined | Promise<string | null | undefined>;
  setItem(key: string, value: string): unknown;
}

/** The last tap in a slot. Once the service has answered it, only its time is kept. */
interface Tap {
  /** In milliseconds, but later than every tap before it, whatever the clock says. */
  at: number;
  wish?: Wish;
}

export type WaitingTap = Required<Tap>;

/** How many answered taps are remembered, so that another tab does not send an older one after them. */
const MAX_ANSWERED = 100;
/** Keeps a tap's sequence within what the service takes. */
const MAX_TIME = 2 ** 50;

/** One user's taps, in memory and in storage. Tabs may share the storage: in each slot, the later tap wins. */
export class Taps {
  readonly #storage: QueueStorage;
  readonly #key: string;
  readonly #onReplace: (theirs: Wish | undefined, ours: Wish | undefined) => void;
  readonly #taps = new Map<string, Tap>();
  /** Taps that get their time at the next merge, when those of other tabs are known. */
  readonly #fresh = new Map<string, Wish>();
  #syncing: Promise<unknown> = Promise.resolve();
  #next: Promise<void> | undefined;

  /** `onReplace` hears of each slot in which the storage knew better. */
  constructor(storage: QueueStorage, key: string, onReplace: (theirs: Wish | undefined, ours: Wish | undefined) => void) {
    this.#storage = storage;
    this.#key = key;
    this.#onReplace = onReplace;
  }

  /** The taps that have a time and no answer, oldest first. */
  get waiting(): WaitingTap[] {
    return [...this.#taps.values()].filter((tap): tap is WaitingTap => tap.wish !== undefined).sort((a, b) => a.at - b.at);
  }

  /** Whether a tap has been put since the last merge. */
  get hasFresh(): boolean {
    return this.#fresh.size > 0;
  }

  put(wish: Wish): void {
    const key = slotKey(wish);
    this.#fresh.delete(key); // The map keeps the order of the taps.
    this.#fresh.set(key, wish);
  }

  /** Whether a tap still waits, and no later one has taken its slot. */
  isLast(tap: WaitingTap): boolean {
    const key = slotKey(tap.wish);
    return this.#taps.get(key) === tap && !this.#fresh.has(key);
  }

  markAnswered({ at, wish }: WaitingTap): void {
    this.#taps.set(slotKey(wish), { at });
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
    let stored;
    try {
      stored = (await this.#storage.getItem(this.#key)) ?? '{}';
      this.#takeLater(stored);
    } finally {
      this.#timeFresh();
    }
    const answered = [...this.#taps].filter(([, { wish }]) => !wish).sort(([, a], [, b]) => b.at - a.at);
    for (const [key] of answered.slice(MAX_ANSWERED)) this.#taps.delete(key);

    const text = JSON.stringify(Object.fromEntries(this.#taps));
    if (text !== stored) await this.#storage.setItem(this.#key, text);
  }

  #takeLater(stored: string): void {
    for (const [key, theirs] of Object.entries(parseJson(stored) ?? {})) {
      const ours = this.#taps.get(key);
      if (!isTap(theirs, key) || (ours && (theirs.at < ours.at || (theirs.at === ours.at && theirs.wish)))) continue;
      this.#taps.set(key, theirs);
      if (!this.#fresh.has(key)) this.#onReplace(theirs.wish, ours?.wish);
    }
  }

  #timeFresh(): void {
    let at = [...this.#taps.values()].reduce((latest, tap) => Math.max(latest, tap.at + 1), Date.now());
    for (const [key, wish] of this.#fresh) this.#taps.set(key, { at: at++, wish });
    this.#fresh.clear();
  }
}

/** Returns a tap's changes, numbered so that the service passes over any that comes after a later tap's. */
export function changesOf({ at, wish }: WaitingTap, source: string): Change[] {
  return wish.map((change, i) => ({ ...change, source, sequence: 2 * at + i })); // A wish has at most two.
}

function slotKey([change]: Wish): string {
  return `${slotOf(change)} ${keyOf(change)}`;
}

/** Storage is outside the client's control, and one damaged tap must not fail the batches of the rest. */
function isTap(value: unknown, key: string): value is Tap {
  try {
    const { at, wish } = value as Tap;
    const isChange = (change: Wish[number]) =>
      ['follow', 'like', 'dislike', 'repost'].includes(change.kind) &&
      typeof change.on === 'boolean' &&
      typeof (change.reaction ?? '') === 'string' &&
      /^\D/.test(change.entityType) &&
      slotKey([{ ...change, ...entityOf(change.entityType, change.entityId) }]) === key;
    return Number.isInteger(at) && at >= 0 && at < MAX_TIME && (wish === undefined || ([1, 2].includes(wish.length) && wish.every(isChange)));
  } catch {
    return false;
  }
}
