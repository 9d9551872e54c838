// A post's own page, with its comments and their replies.
import { deleteButton, likeButton, waitingStatus } from './buttons.js';
import { composer } from './composer.js';
import { element, redraw } from './dom.js';
import { refOf } from './forum.js';
import { postCards } from './lists.js';
import { authorOf, personLink } from './people.js';
import { postCard, watchView } from './post.js';
import { allRows, liveRows } from './rows.js';

/** @import {Post} from './forum.js' */
/** @import {Session} from './session.js' */

/** @type {(session: Session, id: string, signal: AbortSignal) => HTMLElement[]} */
export function threadPage(session, id, signal) {
  return [postCards(session, (post) => post.id === id, 'There is no such post.', signal, (post, rowSignal) => thread(session, post, rowSignal))];
}

/**
 * The comments are shown only while the post is.
 * @type {(session: Session, post: Post, signal: AbortSignal) => HTMLElement}
 */
function thread(session, post, signal) {
  const card = postCard(session, { post }, signal);
  const stack = element('div', { class: 'stack' });
  /** @type {HTMLElement | undefined} */
  let comments;
  watchView(session, post, (view) => redraw(stack, view === 'open' ? [card, (comments ??= commentSection(session, post, signal))] : [card]), signal);
  return stack;
}

/** @type {(session: Session, post: Post, signal: AbortSignal) => HTMLElement} */
function commentSection(session, post, signal) {
  const { account } = session;
  const sort = session.keep('sort', () => {
    const select = element('select', { 'aria-label': 'Sort by' }, element('option', { value: 'newest' }, 'Newest'), element('option', { value: 'top' }, 'Top'));
    select.addEventListener('change', () => session.changed());
    return select;
  });
  const read = () => childrenOf(session, post, sort.value === 'top' ? 'top' : 'newest');
  /** @type {(comment: Post, signal: AbortSignal) => HTMLElement} */
  const draw = (comment, rowSignal) => commentWithReplies(session, comment, rowSignal);
  return element(
    'section',
    { class: 'card group comments', 'aria-label': 'Comments' },
    element('header', {}, element('h2', {}, 'Comments'), sort),
    account ? composer(session, account, 'comment', refOf(post)) : '',
    liveRows(session, { className: 'thread', read, id: ({ id }) => id, draw, whenEmpty: 'Nobody has commented yet.', ownerId: post.author }, signal),
  );
}

/** @type {(session: Session, comment: Post, signal: AbortSignal) => HTMLElement} */
function commentWithReplies(session, comment, signal) {
  const { account, catalogue } = session;
  const ref = refOf(comment);
  const read = async () => (catalogue.posts.some(({ parent }) => parent === ref) ? childrenOf(session, comment, 'oldest') : []);
  /** @type {(reply: Post, signal: AbortSignal) => HTMLElement} */
  const draw = (reply, rowSignal) => commentBody(session, reply, '', rowSignal);
  const replies = liveRows(session, { className: 'replies', read, id: ({ id }) => id, draw, whenEmpty: '' }, signal);
  if (!account) return element('div', {}, commentBody(session, comment, '', signal), replies);

  const form = composer(session, account, 'reply', ref);
  const input = form.querySelector('input');
  const opener = element('button', { class: 'reply link' }, 'Reply');
  /** @param {boolean} open */
  const show = (open) => {
    form.hidden = !open;
    opener.ariaExpanded = String(open);
  };
  show(Boolean(input?.value)); // A draft stays in sight.
  opener.addEventListener('click', () => {
    show(opener.ariaExpanded !== 'true');
    input?.focus();
  });
  return element('div', {}, commentBody(session, comment, opener, signal), replies, form);
}

/** @type {(session: Session, comment: Post, opener: HTMLElement | '', signal: AbortSignal) => HTMLElement} */
function commentBody(session, comment, opener, signal) {
  const links = element('div', { class: 'links' }, likeButton(session, comment, signal), opener, deleteButton(session, comment), waitingStatus(session, comment, signal));
  const body = element('div', { class: 'comment' }, personLink(authorOf(comment)), element('p', {}, comment.title ?? ''), links);
  watchView(session, comment, (view) => (body.hidden = view !== 'open'), signal);
  return body;
}

/** @type {(session: Session, parent: Post, order: 'newest' | 'oldest' | 'top') => Promise<Post[]>} */
async function childrenOf({ client, store, catalogue }, parent, order) {
  const rows = await allRows(client.entityTimeline(parent.type, parent.id, { order }));
  store.seed(rows);
  return (await catalogue.pair(rows)).map(({ post }) => post);
}
