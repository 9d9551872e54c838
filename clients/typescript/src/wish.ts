import type { Change, Entity } from './types.js';

/** A like and a dislike exclude each other, so they share a slot, in which the last tap wins. */
export type Slot = 'like' | 'follow' | 'repost';
export const SLOTS = ['like', 'follow', 'repost'] as const;

/** One change, or the two undos of a like and a dislike. */
export type Wish = readonly (Change & Entity)[];

/** The user's own edge in a slot. */
export interface Own {
  /** The like, the follow or the repost. */
  has: boolean;
  reaction?: string;
  hasDisliked?: boolean;
  hasRequested?: boolean;
}

export function slotOf({ kind }: Change): Slot {
  return kind === 'dislike' ? 'like' : kind;
}

/** Returns the user's edge as it will be if the service grants a wish. */
export function granted(own: Own, wish: Wish): Own {
  return wish.reduce<Own>((before, { kind, on, reaction }) => {
    switch (kind) {
      case 'follow':
        return on && before.hasRequested ? before : { has: on };
      case 'repost':
        return { has: on };
      case 'dislike':
        return on ? { has: false, hasDisliked: true } : { ...before, hasDisliked: false };
      case 'like':
        if (!on) return { has: false, hasDisliked: before.hasDisliked };
        return { has: true, reaction: reaction === undefined ? before.reaction : (reaction ?? undefined) };
    }
  }, own);
}

/** Returns a wish that ends as an earlier one and then a tap would, whether or not the earlier one reaches the service. */
export function merged(earlier: Wish, tap: Wish[number], own: Own): Wish {
  if (tap.kind === 'like' && tap.on && tap.reaction === undefined) {
    const removedLike = earlier.some(({ kind, on }) => (kind === 'like' ? !on : on));
    return [{ ...tap, reaction: removedLike ? null : earlier.find(({ kind }) => kind === 'like')?.reaction }];
  }
  if (tap.on || slotOf(tap) !== 'like') return [tap];

  const other = earlier.find(({ kind }) => kind !== tap.kind);
  if (other) return other.on ? [other] : [other, tap];
  // The tap that is being undone showed the other edge as gone.
  const replacedOther = earlier.some(({ on }) => on) && (tap.kind === 'like' ? own.hasDisliked : own.has);
  return replacedOther ? [{ ...tap, kind: tap.kind === 'like' ? 'dislike' : 'like' }, tap] : [tap];
}

/** Whether the answer to one wish is also the answer to another. */
export function sameWish(a: Wish, b: Wish, own: Own): boolean {
  const steps = (wish: Wish) => wish.map(({ kind, on }) => `${kind} ${String(on)}`).join();
  return steps(a) === steps(b) && granted(own, a).reaction === granted(own, b).reaction;
}
