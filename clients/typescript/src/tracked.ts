import { OptimisticEdge, type Tally } from './edge.js';
import type { Counts, Entity, FollowChange, LikeChange, RepostChange, State } from './types.js';
import { withoutEmpty } from './watcher.js';
import { type Slot, slotOf, SLOTS, type Wish } from './wish.js';

/**
 * What to draw for an entity. The same object is returned until something in it changes. An optional field is left
 * out when it is false, zero or empty.
 */
export interface Snapshot {
  readonly hasLiked: boolean;
  readonly likeCount: number;
  readonly hasFollowed: boolean;
  readonly followerCount: number;
  /** False until the first read has answered. */
  readonly loaded: boolean;
  /** True while a tap is shown that the service has not confirmed. */
  readonly pending: boolean;
  /** True once a tap has been pending for a second, which is the time to tell the user. */
  readonly waiting?: boolean;
  readonly reaction?: string;
  readonly reactions?: Readonly<Record<string, number>>;
  readonly hasDisliked?: boolean;
  readonly dislikeCount?: number;
  readonly hasRequested?: boolean;
  readonly hasReposted?: boolean;
  readonly repostCount?: number;
  /** The length of the entity's own timeline, such as a post's comments, hidden ones included. */
  readonly childCount?: number;
  /** The user may not see this entity's counts, so they read as zero. */
  readonly isHidden?: boolean;
}

export const UNLOADED: Snapshot = { hasLiked: false, likeCount: 0, hasFollowed: false, followerCount: 0, loaded: false, pending: false };

const WAITING_AFTER_MS = 1000;
const NO_CHILDREN = { count: 0, version: -1 };

/** One entity's optimistic state. */
export class TrackedEntity {
  readonly entity: Entity;
  readonly #onChange: () => void;
  readonly #edges = { like: new OptimisticEdge(), follow: new OptimisticEdge(), repost: new OptimisticEdge() };
  #children = NO_CHILDREN;
  #snapshot = UNLOADED;
  #loaded = false;
  #hidden = false;
  #waiting = false;
  #waitingTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(entity: Entity, onChange: () => void) {
    this.entity = entity;
    this.#onChange = onChange;
  }

  get snapshot(): Snapshot {
    return this.#snapshot;
  }

  wish(slot: Slot): Wish | undefined {
    return this.#edges[slot].wish;
  }

  /** Records a tap, which `publish` then shows. The promise settles with the last tap in its slot. */
  want(tap: Wish[number]): Promise<void> {
    return this.#edges[slotOf(tap)].want(tap);
  }

  /** Shows a wish that was made before a reload, or in another tab. */
  adopt(wish: Wish): void {
    this.#edges[slotOf(wish[0])].adopt(wish);
    this.#waiting = true;
    this.publish();
  }

  /** Takes the end of a write, which `publish` then shows. A later tap that asks for something else stays. */
  settle(sent: Wish, failure?: { error: unknown }): void {
    this.#edges[slotOf(sent[0])].settle(sent, failure);
  }

  /** Takes a write's reply, which `publish` then shows. */
  learnReply(reply: FollowChange | LikeChange | RepostChange | State): void {
    this.#learnHidden(reply);
    if ('hasLiked' in reply) {
      const { hasLiked, reaction, hasDisliked } = reply;
      this.#edges.like.learn({ has: hasLiked, reaction, hasDisliked }, likesOf(reply), reply.version);
    }
    if ('hasFollowed' in reply) {
      this.#edges.follow.learn({ has: reply.hasFollowed, hasRequested: reply.hasRequested }, { count: reply.followerCount }, reply.version);
    }
    if ('hasReposted' in reply) this.#learnRepost(reply);
  }

  learnState(state: State): void {
    this.learnReply(state);
    this.#learnRepost(state); // A state leaves out `hasReposted` when it is false.
    this.#learnChildren(state);
    this.#loaded = true;
    this.publish();
  }

  learnCounts(counts: Counts): void {
    this.#learnHidden(counts);
    this.#edges.like.learnTally(likesOf(counts), counts.version);
    this.#edges.follow.learnTally({ count: counts.followerCount }, counts.version);
    this.#edges.repost.learnTally({ count: counts.repostCount ?? 0 }, counts.version);
    this.#learnChildren(counts);
    this.publish();
  }

  publish(): void {
    const pending = SLOTS.some((slot) => this.wish(slot));
    this.#timeWaiting(pending);
    const { like, follow, repost } = this.#edges;
    const [likes, follows, reposts] = [like, follow, repost].map((edge): Tally => (this.#hidden ? { count: 0 } : edge.tally));
    const next: Snapshot = withoutEmpty(
      { hasLiked: like.own.has, likeCount: likes.count, hasFollowed: follow.own.has, followerCount: follows.count, loaded: this.#loaded, pending },
      {
        waiting: this.#waiting,
        reaction: like.own.reaction,
        reactions: likes.reactions,
        hasDisliked: like.own.hasDisliked,
        dislikeCount: likes.dislikeCount,
        hasRequested: follow.own.hasRequested,
        hasReposted: repost.own.has,
        repostCount: reposts.count,
        childCount: this.#children.count,
        isHidden: this.#hidden,
      },
    );
    if (JSON.stringify(next) === JSON.stringify(this.#snapshot)) return;
    this.#snapshot = next;
    this.#onChange();
  }

  #learnRepost({ hasReposted = false, repostCount = 0, version }: RepostChange | State): void {
    this.#edges.repost.learn({ has: hasReposted }, { count: repostCount }, version);
  }

  #learnChildren({ childCount = 0, version }: Counts): void {
    if (version >= this.#children.version) this.#children = { count: childCount, version };
  }

  /** A change of access changes no edge, so versions cannot order it. */
  #learnHidden({ isHidden = false }: { isHidden?: boolean }): void {
    if (isHidden === this.#hidden) return;
    for (const slot of SLOTS) this.#edges[slot].forgetTally();
    this.#children = NO_CHILDREN;
    this.#hidden = isHidden;
  }

  #timeWaiting(pending: boolean): void {
    if (pending) {
      this.#waitingTimer ??= setTimeout(() => {
        this.#waiting = true;
        this.publish();
      }, WAITING_AFTER_MS);
    } else {
      clearTimeout(this.#waitingTimer);
      this.#waitingTimer = undefined;
      this.#waiting = false;
    }
  }
}

function likesOf({ likeCount, dislikeCount, reactions }: Counts | LikeChange): Tally {
  return { count: likeCount, dislikeCount, reactions };
}
