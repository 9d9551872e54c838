// The one-line message at the foot of the window, and the words for what went wrong.
import { SocialError } from 'socialsvc-client';
import { byId } from './dom.js';
import { findUser } from './forum.js';

const SHOWN_MS = 6000;

/** An error's own message is for developers, so each code that a user can meet has words here. */
const REASONS = new Map([
  ['blocked', 'one of you has blocked the other'],
  ['private', 'it is private'],
  ['deactivated', 'its owner is on a break'],
  ['forum_full', 'the forum is full'],
  ['account_deactivated', 'you are on a break'],
  ['account_suspended', 'your account is suspended'],
  ['account_deleted', 'your account has been deleted'],
  ['deleted', 'it has been deleted'],
  ['not_found', 'it is no longer there'],
  ['following_limit', 'you follow as many people as anyone can'],
  ['rate_limited', 'you are going too fast'],
]);

let timer = 0;

/** @param {string} text */
export function notify(text) {
  byId('notice').textContent = text;
  clearTimeout(timer);
  timer = window.setTimeout(() => (byId('notice').textContent = ''), SHOWN_MS);
}

/**
 * @param {unknown} error
 * @param {string} deed finishes "You can’t …"
 */
export function notifyFailure(error, deed) {
  const reason = error instanceof SocialError && REASONS.get(error.code);
  notify(reason ? `You can’t ${deed}, because ${reason}.` : `We couldn’t ${deed}. Please try again in a moment.`);
}

/**
 * @param {unknown} error
 * @param {import('socialsvc-client').Change} change
 * @param {boolean} isDueToBreak whether the user whose account or post it is has taken a break, which hides their name
 */
export function notifyRefusal(error, change, isDueToBreak) {
  if (!isDueToBreak) notifyFailure(error, deedOf(change));
  else if (change.entityType === 'user') notify('You can’t follow this account, because it is on a break.');
  else notify(`You can’t ${deedOf(change)}, because its owner is on a break.`);
}

/** @param {import('socialsvc-client').Change} change */
function deedOf({ kind, entityType, entityId }) {
  if (entityType === 'user') return `follow ${findUser(String(entityId))?.name ?? 'this account'}`;
  if (entityType === 'group') return 'join this group';
  return `${kind === 'follow' && entityType === 'post' ? 'bookmark' : kind} this ${entityType}`;
}
