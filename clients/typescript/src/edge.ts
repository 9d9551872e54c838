import { Deferred } from './deferred.js';
import { granted, merged, type Own, sameWish, type Wish } from './wish.js';

/** An entity's counts in one slot. */
export interface Tally {
  /** The likes, the follows or the reposts. */
  count: number;
  dislikeCount?: number;
  reactions?: Record<string, number>;
}

const NO_TALLY: { value: Tally; version: number } = { value: { count: 0 }, version: -1 };

/** One slot of the user's edges to an entity: what the service has said, with the user's wish laid over it. */
export class OptimisticEdge {
  #own: { value: Own; version: number } = { value: { has: false }, version: -1 };
  #tally = NO_TALLY;
  /** A live count cannot say whether it includes the write in flight, so it waits here until that is answered. */
  #held = NO_TALLY;
  #wish: Wish | undefined;
  /** Shared by all taps until the service has answered the last. */
  #outcome: Deferred<undefined> | undefined;

  get wish(): Wish | undefined {
    return this.#wish;
  }

  get own(): Own {
    const own = granted(this.#own.value, this.#wish ?? []);
    if (!own.reaction) return own;
    const known = [this.#own.value.reaction ?? '', ...Object.keys(this.#tally.value.reactions ?? {})];
    return { ...own, reaction: spelledAs(known, own.reaction) };
  }

  get tally(): Tally {
    const [before, after, tally] = [this.#own.value, this.own, this.#tally.value];
    const moved = (count = 0, from = false, to = false) => Math.max(0, count - Number(from) + Number(to));
    const counts = new Map(Object.entries(tally.reactions ?? {}));
    if (after.reaction && !counts.has(after.reaction)) counts.set(after.reaction, 0);
    const reactions = [...counts]
      .map(([name, count]) => [name, moved(count, name === before.reaction, name === after.reaction)] as const)
      .filter(([, count]) => count > 0);
    return {
      count: moved(tally.count, before.has, after.has),
      dislikeCount: moved(tally.dislikeCount, before.hasDisliked, after.hasDisliked),
      reactions: reactions.length > 0 ? Object.fromEntries(reactions) : undefined,
    };
  }

  want(tap: Wish[number]): Promise<void> {
    this.#wish = merged(this.#wish ?? [], tap, this.#own.value);
    return (this.#outcome ??= new Deferred()).promise;
  }

  /** Takes a wish that was made before a reload, or in another tab. */
  adopt(wish: Wish): void {
    this.#wish = wish;
  }

  /** Drops the wish if this answers it, granted or not, which leaves what the service has said. */
  settle(sent: Wish, failure?: { error: unknown }): void {
    if (this.#wish && !sameWish(sent, this.#wish, this.#own.value)) return;
    if (failure) this.#outcome?.reject(failure.error);
    else this.#outcome?.resolve(undefined);
    this.#wish = this.#outcome = undefined;
    this.#tally = newer(this.#tally, this.#held);
  }

  /** Takes a read or a write's reply, in which the edge and the counts agree. */
  learn(own: Own, tally: Tally, version: number): void {
    this.#own = newer(this.#own, { value: own, version });
    this.#tally = newer(this.#tally, { value: tally, version });
  }

  /** Takes live counts. */
  learnTally(tally: Tally, version: number): void {
    this.#held = newer(this.#held, { value: tally, version });
    if (!this.#wish) this.#tally = newer(this.#tally, this.#held);
  }

  forgetTally(): void {
    this.#tally = this.#held = NO_TALLY;
  }
}

/** The service takes `❤` and `❤️`, which differ by a variation selector, as one reaction, and replies with one spelling. */
function spelledAs(known: string[], reaction: string): string {
  const bare = (name: string) => name.replace(/\uFE0E|\uFE0F/g, '');
  return known.find((name) => name && bare(name) === bare(reaction)) ?? reaction;
}

function newer<Fact extends { version: number }>(known: Fact, heard: Fact): Fact {
  return heard.version >= known.version ? heard : known;
}
