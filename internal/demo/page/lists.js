// Lists of posts.
import { postCard } from './post.js';
import { liveRows } from './rows.js';

/** @import {Post} from './forum.js' */
/** @import {Person} from './people.js' */
/** @import {Rows} from './rows.js' */
/** @import {Session} from './session.js' */

/** @typedef {import('socialsvc-client').Entity & {repostedBy?: Person}} Row */
/** @typedef {{post: Post, reposter?: Person}} Entry */

/**
 * Shows some of the forum's own list of posts.
 * @param {Session} session
 * @param {(post: Post) => boolean} isShown
 * @param {string} whenEmpty
 * @param {AbortSignal} signal
 * @param {(post: Post, signal: AbortSignal) => HTMLElement} draw
 */
export function postCards(session, isShown, whenEmpty, signal, draw = (post, rowSignal) => postCard(session, { post }, rowSignal)) {
  const { catalogue } = session;
  /** @param {Post[]} posts */
  const choose = (posts) => posts.filter((post) => post.type === 'post' && isShown(post));
  const read = async () => choose(await catalogue.read());
  return liveRows(session, { className: 'stack', read, known: choose(catalogue.posts), id: (post) => post.id, draw, whenEmpty }, signal);
}

/**
 * Shows the posts that the service lists.
 * @param {Session} session
 * @param {{rows: () => Promise<Row[]>, known?: Row[]} & Pick<Rows<Entry>, 'whenEmpty' | 'removedBy' | 'ownerId'>} posts
 * @param {AbortSignal} signal
 */
export function postList(session, { rows, known = [], ...rest }, signal) {
  const { catalogue } = session;
  const read = async () => (await catalogue.pair(await rows())).map(entryOf);
  /** @type {Rows<Entry>['draw']} */
  const draw = (entry, rowSignal) => postCard(session, entry, rowSignal);
  return liveRows(session, { ...rest, className: 'stack', read, known: catalogue.pairKnown(known).map(entryOf), id: ({ post }) => post.id, draw }, signal);
}

/**
 * A card is drawn anew when its entry changes, so the entry has nothing but what the card needs.
 * @type {(pair: {row: Row, post: Post}) => Entry}
 */
function entryOf({ row: { repostedBy }, post }) {
  return { post, reposter: repostedBy && { userId: repostedBy.userId, name: repostedBy.name } };
}
