import { Alarm, delayAfter } from './backoff.js';
import type { SocialClient } from './client.js';
import { isFinal, SocialError } from './errors.js';
import { idText } from './ids.js';
import { type QueueStorage, Taps } from './taps.js';
import type { TrackedEntity } from './tracked.js';
import type { Change, ChangeResult, Entity, Id } from './types.js';
import type { Slot, Wish } from './wish.js';

export interface QueueOptions {
  storage: QueueStorage;
  /** Whose taps these are. They are stored apart from other users', and sent only with this user's token. */
  userId: Id;
  /** Hears of each tap that the service refuses, also of one made before a reload, whose promise is gone. */
  onRefused?: (error: unknown, change: Change) => void;
}

/** What the queue needs of its store. */
export interface QueueHost {
  track: (entity: Entity) => TrackedEntity;
  reread: (tracked: TrackedEntity) => void;
  onError: (error: unknown) => void;
}

const MAX_CHANGES_IN_CALL = 100;

/** Keeps taps in storage until the service has answered them, and sends them through `/v1/changes`, a batch at a time. */
export class OfflineQueue {
  readonly #client: SocialClient;
  readonly #options: QueueOptions;
  readonly #host: QueueHost;
  readonly #taps: Taps;
  readonly #alarm = new Alarm();
  #draining = false;
  #closed = false;

  constructor(client: SocialClient, options: QueueOptions, host: QueueHost) {
    this.#client = client;
    this.#options = options;
    this.#host = host;
    this.#taps = new Taps(options.storage, `socialsvc:queue:${idText(options.userId)}`, (theirs, ours) => this.#replace(theirs, ours));
    this.flush();
  }

  write(tracked: TrackedEntity, slot: Slot): void {
    const wish = tracked.wish(slot);
    if (wish) this.#taps.put(wish);
    void this.#sync(); // It is stored now, even while an earlier batch hangs.
    this.flush();
  }

  /** Sends what is waiting now, instead of after the backoff. */
  flush(): void {
    this.#alarm.ring();
    if (!this.#draining) void this.#drain();
  }

  /** Stops sending. What is waiting stays in storage. */
  close(): void {
    this.#closed = true;
    this.#alarm.ring();
  }

  async #drain(): Promise<void> {
    this.#draining = true;
    try {
      for (let failures = 0; ; ) {
        this.#alarm.reset();
        await this.#sync();
        const batch = firstBatch(this.#taps.waiting);
        if (this.#closed || batch.length === 0) return;
        const setback = await this.#send(batch);
        if (!setback) {
          failures = 0;
          continue;
        }
        this.#host.onError(setback.error);
        await this.#sync();
        await this.#alarm.wait(delayAfter(failures++, setback.error));
      }
    } finally {
      this.#draining = false;
    }
  }

  /** Without its storage, the queue goes on in memory. */
  #sync(): Promise<void> {
    return this.#taps.sync().catch(this.#host.onError);
  }

  /** Returns the reason why some of the batch has to be sent again, if any has. */
  async #send(batch: Wish[]): Promise<{ error: unknown } | undefined> {
    let rows: ChangeResult[];
    try {
      rows = (await this.#client.changes(batch.flat(), { userId: this.#options.userId, retries: 0 })).items;
    } catch (error) {
      if (!isRefusal(error)) return { error };
      for (const wish of batch) this.#settle(wish, { error });
      return;
    }

    let setback;
    for (const wish of batch) {
      let error;
      for (const row of rows.splice(0, wish.length)) {
        if (row.code === undefined) this.#host.track(wish[0]).learnReply(row);
        else error = new SocialError(row.code, row.detail, { status: row.status });
      }
      if (error && !isRefusal(error)) setback = { error };
      else this.#settle(wish, error && { error });
    }
    return setback;
  }

  #settle(wish: Wish, failure?: { error: unknown }): void {
    const tracked = this.#host.track(wish[0]);
    const settled = tracked.settle(wish, failure);
    if (settled) this.#taps.markAnswered(wish);
    tracked.publish();
    if (settled && failure) this.#options.onRefused?.(failure.error, wish[0]);
  }

  /** Takes a tap from before a reload or from another tab, or the news that another tab has had ours answered. */
  #replace(theirs: Wish | undefined, ours: Wish | undefined): void {
    if (theirs) {
      this.#host.track(theirs[0]).adopt(theirs);
    } else if (ours) {
      const tracked = this.#host.track(ours[0]);
      tracked.settle(ours);
      this.#host.reread(tracked);
      tracked.publish();
    }
  }
}

function firstBatch(wishes: Wish[]): Wish[] {
  let changes = 0;
  return wishes.filter((wish) => (changes += wish.length) <= MAX_CHANGES_IN_CALL);
}

/** Whether the service has said no to the tap itself. One that met a bad token, a captive portal or a fault waits. */
function isRefusal(error: unknown): boolean {
  if (!(error instanceof SocialError) || error.code === 'unexpected_reply') return false;
  return isFinal(error) && error.status >= 400 && error.status < 500 && error.status !== 401;
}
