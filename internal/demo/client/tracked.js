// Generated from clients/typescript/src by "npm run generate". Do not edit.
import { OptimisticEdge } from './edge.js';
import { withoutEmpty } from './watcher.js';
import { slotOf, SLOTS } from './wish.js';
export const UNLOADED = { hasLiked: false, likeCount: 0, hasFollowed: false, followerCount: 0, loaded: false, pending: false };
const WAITING_AFTER_MS = 1000;
const NO_CHILDREN = { count: 0, version: -1 };
/** One entity's optimistic state. */
export class TrackedEntity {
    entity;
    #onChange;
    #edges = { like: new OptimisticEdge(), follow: new OptimisticEdge(), repost: new OptimisticEdge() };
    #children = NO_CHILDREN;
    #snapshot = UNLOADED;
    #loaded = false;
    #hidden = false;
    #waiting = false;
    #waitingTimer;
    constructor(entity, onChange) {
        this.entity = entity;
        this.#onChange = onChange;
    }
    get snapshot() {
        return this.#snapshot;
    }
    wish(slot) {
        return this.#edges[slot].wish;
    }
    /** Records a tap, which `publish` then shows. The promise settles with the last tap in its slot. */
    want(tap) {
        return this.#edges[slotOf(tap)].want(tap);
    }
    /** Shows a wish that was made before a reload, or in another tab. */
    adopt(wish) {
        this.#edges[slotOf(wish[0])].adopt(wish);
        this.#waiting = true;
        this.publish();
    }
    /** Takes the end of a write, which `publish` then shows. A later tap that asks for something else stays. */
    settle(sent, failure) {
        this.#edges[slotOf(sent[0])].settle(sent, failure);
    }
    /** Takes a write's reply, which `publish` then shows. */
    learnReply(reply) {
        this.#learnHidden(reply);
        if ('hasLiked' in reply) {
            const { hasLiked, reaction, hasDisliked } = reply;
            this.#edges.like.learn({ has: hasLiked, reaction, hasDisliked }, likesOf(reply), reply.version);
        }
        if ('hasFollowed' in reply) {
            this.#edges.follow.learn({ has: reply.hasFollowed, hasRequested: reply.hasRequested }, { count: reply.followerCount }, reply.version);
        }
        if ('hasReposted' in reply)
            this.#learnRepost(reply);
    }
    learnState(state) {
        this.learnReply(state);
        this.#learnRepost(state); // A state leaves out `hasReposted` when it is false.
        this.#learnChildren(state);
        this.#loaded = true;
        this.publish();
    }
    learnCounts(counts) {
        this.#learnHidden(counts);
        this.#edges.like.learnTally(likesOf(counts), counts.version);
        this.#edges.follow.learnTally({ count: counts.followerCount }, counts.version);
        this.#edges.repost.learnTally({ count: counts.repostCount ?? 0 }, counts.version);
        this.#learnChildren(counts);
        this.publish();
    }
    publish() {
        const pending = SLOTS.some((slot) => this.wish(slot));
        this.#timeWaiting(pending);
        const { like, follow, repost } = this.#edges;
        const [likes, follows, reposts] = [like, follow, repost].map((edge) => (this.#hidden ? { count: 0 } : edge.tally));
        const next = withoutEmpty({ hasLiked: like.own.has, likeCount: likes.count, hasFollowed: follow.own.has, followerCount: follows.count, loaded: this.#loaded, pending }, {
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
        });
        if (JSON.stringify(next) === JSON.stringify(this.#snapshot))
            return;
        this.#snapshot = next;
        this.#onChange();
    }
    #learnRepost({ hasReposted = false, repostCount = 0, version }) {
        this.#edges.repost.learn({ has: hasReposted }, { count: repostCount }, version);
    }
    #learnChildren({ childCount = 0, version }) {
        if (version >= this.#children.version)
            this.#children = { count: childCount, version };
    }
    /** A change of access changes no edge, so versions cannot order it. */
    #learnHidden({ isHidden = false }) {
        if (isHidden === this.#hidden)
            return;
        for (const slot of SLOTS)
            this.#edges[slot].forgetTally();
        this.#children = NO_CHILDREN;
        this.#hidden = isHidden;
    }
    #timeWaiting(pending) {
        if (pending) {
            this.#waitingTimer ??= setTimeout(() => {
                this.#waiting = true;
                this.publish();
            }, WAITING_AFTER_MS);
        }
        else {
            clearTimeout(this.#waitingTimer);
            this.#waitingTimer = undefined;
            this.#waiting = false;
        }
    }
}
function likesOf({ likeCount, dislikeCount, reactions }) {
    return { count: likeCount, dislikeCount, reactions };
}
