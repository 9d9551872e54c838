import type { SocialClient } from './client.js';
import { SocialError } from './errors.js';
import type { TrackedEntity } from './tracked.js';
import type { Change, FollowChange, LikeChange, RepostChange } from './types.js';
import { SLOTS, type Wish } from './wish.js';

/** Sends taps by the single routes, for a store with no queue. Each entity has one write in flight. */
export class DirectWriter {
  readonly #client: SocialClient;
  readonly #reread: (tracked: TrackedEntity) => void;
  readonly #writing = new Set<TrackedEntity>();

  constructor(client: SocialClient, reread: (tracked: TrackedEntity) => void) {
    this.#client = client;
    this.#reread = reread;
  }

  /** Sends an entity's next wish, unless one is in flight. */
  write(tracked: TrackedEntity): void {
    const wish = SLOTS.map((slot) => tracked.wish(slot)).find(Boolean);
    if (wish && !this.#writing.has(tracked)) void this.#grant(tracked, wish);
  }

  /** If a tap changes the wish meanwhile, it stays for the next write, however this one ends. */
  async #grant(tracked: TrackedEntity, wish: Wish): Promise<void> {
    this.#writing.add(tracked);
    try {
      for (const change of wish) tracked.learnReply(await this.#send(change));
      tracked.settle(wish);
    } catch (error) {
      tracked.settle(wish, { error });
      if (error instanceof SocialError && error.transient) this.#reread(tracked); // The write may have happened after all.
    }
    this.#writing.delete(tracked);
    this.write(tracked);
    tracked.publish();
  }

  #send({ kind, entityType, entityId, on, reaction }: Change): Promise<FollowChange | LikeChange | RepostChange> {
    if (kind === 'like' && on) return this.#client.like(entityType, entityId, { reaction });
    return this.#client[on ? kind : (`un${kind}` as const)](entityType, entityId);
  }
}
