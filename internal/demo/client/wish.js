// Generated from clients/typescript/src by "npm run generate". Do not edit.
export const SLOTS = ['like', 'follow', 'repost'];
export function slotOf({ kind }) {
    return kind === 'dislike' ? 'like' : kind;
}
/** Returns the user's edge as it will be if the service grants a wish. */
export function granted(own, wish) {
    return wish.reduce((before, { kind, on, reaction }) => {
        switch (kind) {
            case 'follow':
                return on && before.hasRequested ? before : { has: on };
            case 'repost':
                return { has: on };
            case 'dislike':
                return on ? { has: false, hasDisliked: true } : { ...before, hasDisliked: false };
            case 'like':
                if (!on)
                    return { has: false, hasDisliked: before.hasDisliked };
                return { has: true, reaction: reaction === undefined ? before.reaction : (reaction ?? undefined) };
        }
    }, own);
}
/** Returns a wish that ends as an earlier one and then a tap would, whether or not the earlier one reaches the service. */
export function merged(earlier, tap, own) {
    if (tap.kind === 'like' && tap.on && tap.reaction === undefined) {
        const removedLike = earlier.some(({ kind, on }) => (kind === 'like' ? !on : on));
        return [{ ...tap, reaction: removedLike ? null : earlier.find(({ kind }) => kind === 'like')?.reaction }];
    }
    if (tap.on || slotOf(tap) !== 'like')
        return [tap];
    const other = earlier.find(({ kind }) => kind !== tap.kind);
    if (other)
        return other.on ? [other] : [other, tap];
    // The tap that is being undone showed the other edge as gone.
    const replacedOther = earlier.some(({ on }) => on) && (tap.kind === 'like' ? own.hasDisliked : own.has);
    return replacedOther ? [{ ...tap, kind: tap.kind === 'like' ? 'dislike' : 'like' }, tap] : [tap];
}
/** Whether the answer to one wish is also the answer to another. */
export function sameWish(a, b, own) {
    const steps = (wish) => wish.map(({ kind, on }) => `${kind} ${String(on)}`).join();
    return steps(a) === steps(b) && granted(own, a).reaction === granted(own, b).reaction;
}
