import { Alarm, delayAfter } from './backoff.js';
import { isFinal } from './errors.js';

/** The least time between two rounds, however busy the entities are. */
const PACE_MS = 1000;

/** Reads again what may be out of date, in rounds, until each read has succeeded or been refused. */
export class Rereader<Item> {
  readonly #read: (item: Item) => Promise<void>;
  readonly #stale = new Set<Item>();
  readonly #alarm = new Alarm();
  #running = false;

  constructor(read: (item: Item) => Promise<void>) {
    this.#read = read;
  }

  add(item: Item): void {
    this.#stale.add(item);
    if (this.#running) return;
    this.#running = true;
    queueMicrotask(() => void this.#run());
  }

  /** Starts the next round now, instead of after the backoff. */
  hurry(): void {
    this.#alarm.ring();
  }

  async #run(): Promise<void> {
    for (let failures = 0; this.#stale.size > 0; ) {
      const round = [...this.#stale];
      this.#stale.clear();
      this.#alarm.reset();
      const results = await Promise.allSettled(round.map(this.#read));
      const failed = round.filter((_, i) => results[i].status === 'rejected' && !isFinal(results[i].reason));
      for (const item of failed) this.#stale.add(item);
      failures = failed.length > 0 ? failures + 1 : 0;
      await this.#alarm.wait(Math.max(PACE_MS, delayAfter(failures)));
    }
    this.#running = false;
  }
}
