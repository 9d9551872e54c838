// A post's card, and lists of them.
import { actionButton, followButton } from './controls.js';
import { element, emptyCard, picture, placeholder, redraw } from './dom.js';
import { nameOf, postsOf } from './forum.js';
import { likedBy } from './likers.js';
import { personLink } from './people.js';
import { reactionControls } from './reactions.js';
import { allRows, liveRows } from './rows.js';

/** @import {Post} from './forum.js' */
/** @import {Session} from './session.js' */
/** @typedef {'muted' | 'blocked' | 'loading' | undefined} Fold */

/**
 * @param {Session} session
 * @param {Post[]} posts
 * @param {string} whenEmpty
 * @param {AbortSignal} signal
 */
export function postCards(session, posts, whenEmpty, signal) {
  return posts.length > 0 ? posts.map((post) => postCard(session, post, signal).card) : [emptyCard(whenEmpty)];
}

/**
 * @param {Session} session
 * @param {AsyncIterable<import('socialsvc-client').EntityRow>} list
 * @param {string} whenEmpty
 * @param {AbortSignal} signal
 */
export function postList(session, list, whenEmpty, signal) {
  const read = async () => postsOf(await allRows(list));
  /** @type {(post: Post, signal: AbortSignal) => HTMLElement} */
  const draw = (post, rowSignal) => postCard(session, post, rowSignal).card;
  return liveRows(session, { className: 'stack', read, id: (post) => post.id, draw, whenEmpty }, signal);
}

/**
 * The service has no feed, so the app folds away the posts of those whom the user has muted or blocked.
 * @param {Session} session
 * @param {Post[]} posts
 * @param {AbortSignal} signal
 */
export function feed(session, posts, signal) {
  const cards = posts.map((post) => ({ author: post.author, ...postCard(session, post, signal) }));
  const read = () => Promise.all([allRows(session.client.mutes()), allRows(session.client.blocks())]);
  /** @param {{userId: string}[][]} lists */
  const draw = (lists) => {
    for (const { author, fold } of cards) {
      const [muted, blocked] = lists.map((rows) => rows.some((row) => row.userId === author));
      fold(blocked ? 'blocked' : muted ? 'muted' : undefined);
    }
  };
  if (session.user) {
    for (const { fold } of cards) fold('loading');
    session.remember('silenced', read, draw, signal);
  }
  return cards.map(({ card }) => card);
}

/**
 * The post's text is the app's own, and it shows that only once the service has said that the user may see the post.
 * @param {Session} session
 * @param {Post} post
 * @param {AbortSignal} signal
 */
function postCard(session, post, signal) {
  const author = { userId: post.author, name: nameOf(post.author) };
  const card = element('article', { class: 'card post', 'data-row': post.id, tabindex: '-1' });
  const header = element('header', {}, personLink(author), element('span', { class: 'chip' }, post.topic));
  /** @type {(...parts: (Node | string)[]) => HTMLElement} */
  const veil = (...parts) => element('div', { class: 'veil' }, ...parts);
  /** @param {string} text */
  const reason = (text) => element('p', {}, text);
  const ask = followButton(session, { ...author, isPrivate: true }, signal);
  const undos = [likeButton(session, post, signal), bookmarkButton(session, post, signal)];
  const views = {
    open: [header, element('h2', {}, post.title), element('p', {}, post.body), likedBy(session, post.id, signal), postFooter(session, post, signal)],
    loading: [header, element('p', { class: 'loading' }, ...placeholder())],
    private: [header, veil(picture('lock'), reason('This account is private. Only its followers can see its posts.'), ask, ...undos)],
    muted: [veil(reason(`A post by ${author.name}, whom you muted.`), actionButton(session, 'unmute', author))],
    blocked: [veil(reason(`A post by ${author.name}, whom you blocked.`), actionButton(session, 'unblock', author))],
  };

  /** @type {Fold} */
  let folded;
  const draw = () => {
    const { loaded, isHidden } = session.store.get('post', post.id);
    const view = folded ?? (!loaded ? 'loading' : isHidden ? 'private' : 'open');
    card.ariaLabel = view === 'open' ? post.title : `A post by ${author.name}`;
    redraw(card, views[view]);
  };
  session.subscribe('post', post.id, draw, signal);
  /** @param {Fold} why */
  const fold = (why) => {
    folded = why;
    draw();
  };
  return { card, fold };
}

/** @type {(session: Session, post: Post, signal: AbortSignal) => HTMLElement} */
function postFooter(session, post, signal) {
  const status = element('span', { class: 'status waiting' }, 'Waiting…');
  session.subscribe('post', post.id, ({ waiting }) => (status.hidden = !waiting), signal);
  return element('footer', {}, likeButton(session, post, signal), ...reactionControls(session, post.id, signal), status, bookmarkButton(session, post, signal));
}

/**
 * On a hidden post, this button and the bookmark's show only while they have something to undo.
 * @type {(session: Session, post: Post, signal: AbortSignal) => HTMLElement}
 */
function likeButton(session, post, signal) {
  const count = element('span');
  const button = element('button', { class: 'heart toggle' }, picture('heart'), count);
  session.onTap(button, () => session.store.toggleLike('post', post.id));
  /** @type {import('socialsvc-client').Listener} */
  const draw = ({ hasLiked, likeCount, isHidden = false }) => {
    count.textContent = isHidden ? '' : String(likeCount);
    button.ariaLabel = isHidden ? 'Like' : `Like (${likeCount})`;
    button.ariaPressed = String(hasLiked);
    button.hidden = isHidden && !hasLiked;
  };
  session.subscribe('post', post.id, draw, signal);
  return button;
}

/** @type {(session: Session, post: Post, signal: AbortSignal) => HTMLElement} */
function bookmarkButton(session, post, signal) {
  const button = element('button', { class: 'bookmark toggle', 'aria-label': 'Bookmark' }, picture('bookmark'));
  session.onTap(button, () => session.store.toggleFollow('post', post.id));
  /** @type {import('socialsvc-client').Listener} */
  const draw = ({ hasFollowed, isHidden = false }) => {
    button.ariaPressed = String(hasFollowed);
    button.hidden = isHidden && !hasFollowed;
  };
  session.subscribe('post', post.id, draw, signal);
  return button;
}
