// The buttons that act on a post or a comment.
import { confirm } from './confirm.js';
import { element, picture } from './dom.js';
import { deletePost } from './forum.js';

/** @import {Listener, Snapshot} from 'socialsvc-client' */
/** @import {Post} from './forum.js' */
/** @import {Session} from './session.js' */

/**
 * On a veiled post, a toggle has no count, and shows only while it has something to undo.
 * @typedef {(session: Session, post: Post, signal: AbortSignal, isVeiled?: boolean) => HTMLElement} Toggle
 */

export const likeButton = toggle('heart', 'Like', 'toggleLike', ({ hasLiked, likeCount }) => ({ isOn: hasLiked, count: likeCount }));
export const repostButton = toggle('repost', 'Repost', 'toggleRepost', ({ hasReposted = false, repostCount }) => ({ isOn: hasReposted, count: repostCount }));
export const bookmarkButton = toggle('bookmark', 'Bookmark', 'toggleFollow', ({ hasFollowed }) => ({ isOn: hasFollowed }));

/**
 * @param {string} name of its picture and its class
 * @param {string} label
 * @param {'toggleLike' | 'toggleRepost' | 'toggleFollow'} tap
 * @param {(snapshot: Snapshot) => {isOn: boolean, count?: number}} read
 * @returns {Toggle}
 */
function toggle(name, label, tap, read) {
  return (session, post, signal, isVeiled = false) => {
    const number = element('span');
    const button = element('button', { class: `${name} toggle`, 'data-toggle': `${name} ${post.id}` }, picture(name), number);
    session.onTap(button, () => session.store[tap](post.type, post.id));
    /** @type {Listener} */
    const draw = (snapshot) => {
      const { isOn, count } = read(snapshot);
      const text = isVeiled ? '' : String(count ?? '');
      number.textContent = text;
      button.ariaLabel = text ? `${label} (${text})` : label;
      button.ariaPressed = String(isOn);
      button.hidden = isVeiled && !isOn;
    };
    session.subscribe(post.type, post.id, draw, signal);
    return button;
  };
}

/** @type {(session: Session, post: Post, signal: AbortSignal) => HTMLElement} */
export function waitingStatus(session, post, signal) {
  const status = element('span', { class: 'status waiting' }, 'Waiting…');
  session.subscribe(post.type, post.id, ({ waiting }) => (status.hidden = !waiting), signal);
  return status;
}

/**
 * Only the author has one.
 * @type {(session: Session, post: Post) => HTMLElement | ''}
 */
export function deleteButton(session, post) {
  const { account, user } = session;
  if (!account || user?.id !== post.author) return '';
  const button = element('button', { class: 'delete link', 'aria-label': `Delete this ${post.type}` }, 'Delete');
  const act = async () => {
    if (!(await confirm(`Delete this ${post.type}?`, 'Its likes and all that was written under it go too. You cannot undo this.', 'Delete'))) return;
    await session.perform(button, `delete this ${post.type}`, () => deletePost(account, post));
  };
  button.addEventListener('click', () => void act());
  return button;
}
