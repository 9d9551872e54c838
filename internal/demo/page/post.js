// A post's card.
import { bookmarkButton, deleteButton, likeButton, repostButton, waitingStatus } from './buttons.js';
import { actionButton, followButton } from './controls.js';
import { element, picture, placeholder, redraw } from './dom.js';
import { findTopic, group, groupRef } from './forum.js';
import { likedBy } from './likers.js';
import { authorOf, personLink, shownName } from './people.js';
import { reactionControls } from './reactions.js';
import { foldedText } from './silenced.js';

/** @import {Post} from './forum.js' */
/** @import {Person} from './people.js' */
/** @import {Session} from './session.js' */

/** @typedef {'open' | 'loading' | 'hidden' | 'muted' | 'blocked'} View */

const AUDIENCES = new Map([['public', 'Everyone'], ['followers', 'Followers'], ['close_friends', 'Close friends']]);
const WHY_HIDDEN = new Map([['private', 'Its author is private.'], ['deactivated', 'Its author is on a break.'], ['blocked', 'One of you has blocked the other.']]);

/**
 * Says how a post is to be shown, now and whenever that may have changed. The backend sends no text that the user may
 * not see, and the live state hides at once what it sent earlier.
 * @param {Session} session
 * @param {Post} post
 * @param {(view: View) => void} draw
 * @param {AbortSignal} signal
 */
export function watchView(session, post, draw, signal) {
  const update = () => {
    const { loaded, isHidden } = session.store.get(post.type, post.id);
    draw(session.silenced.foldOf(post.author) ?? (!loaded ? 'loading' : isHidden || post.hiddenBy ? 'hidden' : 'open'));
  };
  session.subscribe(post.type, post.id, update, signal);
  session.silenced.onChange(update, signal);
}

/**
 * @param {Session} session
 * @param {{post: Post, reposter?: Person}} entry
 * @param {AbortSignal} signal
 */
export function postCard(session, { post, reposter }, signal) {
  const { title = '', body = '', audience = '', hiddenBy = '' } = post;
  const author = authorOf(post);
  const name = shownName(author);
  const card = element('article', { class: 'card post', 'data-row': post.id, tabindex: '-1' });
  const chip = AUDIENCES.get(audience);
  const header = element('header', {}, personLink(author), chip ? element('span', { class: 'chip' }, chip) : '');
  const context = reposter ? [repostedBy(session, reposter)] : [];
  /** @type {(...parts: (Node | string)[]) => HTMLElement} */
  const veil = (...parts) => element('div', { class: 'veil' }, ...parts, ...[likeButton, repostButton, bookmarkButton].map((undo) => undo(session, post, signal, true)));
  /** @param {string} text */
  const reason = (text) => element('p', {}, text);
  const ask = hiddenBy === 'private' ? followButton(session, { ...author, isPrivate: true }, signal) : '';
  const views = {
    // A like changes the height of "liked by", so that comes last and cannot move the heart.
    open: [...context, header, element('h2', {}, title), element('p', {}, body), postLinks(session, post, signal), postFooter(session, post, signal), likedBy(session, post.id, signal)],
    loading: [header, element('p', { class: 'loading' }, ...placeholder())],
    hidden: [header, veil(picture('lock'), reason(`This post is hidden. ${WHY_HIDDEN.get(hiddenBy) ?? ''}`), ask)],
    muted: [veil(reason(foldedText(name, 'muted')), actionButton(session, 'unmute', author))],
    blocked: [veil(reason(foldedText(name, 'blocked')), actionButton(session, 'unblock', author))],
  };

  /** @param {View} view */
  const draw = (view) => {
    card.ariaLabel = view === 'open' ? title : `A post by ${name}`;
    redraw(card, views[view]);
  };
  watchView(session, post, draw, signal);
  return card;
}

/** @type {(session: Session, reposter: Person) => HTMLElement} */
function repostedBy(session, reposter) {
  return element('p', { class: 'reposted' }, picture('repost'), `Reposted by ${reposter.userId === session.user?.id ? 'you' : shownName(reposter)}`);
}

/** @type {(session: Session, post: Post, signal: AbortSignal) => HTMLElement} */
function postLinks(session, post, signal) {
  const comments = element('a', { href: `#/posts/${post.id}` });
  /** @type {import('socialsvc-client').Listener} */
  const draw = ({ childCount = 0 }) => {
    comments.textContent = childCount === 1 ? '1 comment' : `${childCount || 'No'} comments`;
  };
  session.subscribe('post', post.id, draw, signal);
  const topic = findTopic(post.topic);
  return element(
    'div',
    { class: 'links' },
    comments,
    topic ? element('a', { href: `#/topics/${topic.id}` }, `#${topic.name}`) : '',
    post.parent === groupRef ? element('a', { href: '#/group' }, picture('lock'), group.name) : '',
    deleteButton(session, post),
  );
}

/** @type {(session: Session, post: Post, signal: AbortSignal) => HTMLElement} */
function postFooter(session, post, signal) {
  return element(
    'footer',
    {},
    likeButton(session, post, signal),
    ...reactionControls(session, post.id, signal),
    waitingStatus(session, post, signal),
    repostButton(session, post, signal),
    bookmarkButton(session, post, signal),
  );
}
