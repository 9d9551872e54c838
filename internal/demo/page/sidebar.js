// The panels beside the main column, which on a phone are the page "Explore".
import { actionButton, followButton } from './controls.js';
import { byId, element, picture, redraw } from './dom.js';
import { group, users } from './forum.js';
import { authorOf, faceOf, namesAndOthers, personOf, personRow, profileRoute, shownName } from './people.js';
import { liveRows } from './rows.js';
import { foldedText } from './silenced.js';
import { topicRows } from './topics.js';

/** @import {Suggestion} from 'socialsvc-client' */
/** @import {Session} from './session.js' */

const LEADERS = 4;
const SUGGESTIONS = 3;

/** @type {(session: Session, signal: AbortSignal) => void} */
export function drawSidebar(session, signal) {
  drawTrending(session, signal);
  byId('suggestions-panel').hidden = !session.user;
  redraw(byId('suggestions'), session.user ? [suggestions(session, signal)] : []);

  const groupLink = element('a', { class: 'place', href: '#/group' }, picture('lock'), group.name);
  redraw(byId('places'), [...topicRows(session, signal), element('li', { class: 'row' }, groupLink, element('span', { class: 'chip' }, 'Private group'))]);
  redraw(byId('cast'), users.map(({ id }) => element('li', {}, castLink(session, id, signal))));

  const someoneElse = users.find((user) => user !== session.user);
  byId('second-window').setAttribute('href', `?as=${someoneElse?.id ?? ''}`);
}

/** @type {(session: Session, userId: string, signal: AbortSignal) => HTMLElement} */
function castLink(session, userId, signal) {
  const link = element('a', { href: profileRoute(userId) });
  /** @type {import('socialsvc-client').Listener} */
  const draw = ({ isHidden }) => {
    const person = personOf(userId, isHidden);
    if (link.title === shownName(person)) return;
    link.title = link.ariaLabel = shownName(person);
    link.replaceChildren(faceOf(person));
  };
  session.subscribe('user', userId, draw, signal);
  return link;
}

/** @type {(session: Session, signal: AbortSignal) => void} */
function drawTrending(session, signal) {
  const period = /** @type {HTMLSelectElement} */ (byId('period'));
  period.addEventListener('change', () => session.changed(), { signal });
  const read = async () => {
    const window = /** @type {const} */ (['hour', 'day', 'week']).find((name) => name === period.value);
    const { items } = await session.client.leaderboard('post', { limit: LEADERS, window });
    return (await session.catalogue.pair(items)).map(({ row, post }) => ({ post, likes: row.recentCount ?? row.likeCount }));
  };
  /** @type {(row: {post: import('./forum.js').Post, likes: number}, signal: AbortSignal) => HTMLElement} */
  const draw = ({ post, likes }, rowSignal) => {
    const words = element('span', { class: 'words' });
    const name = shownName(authorOf(post));
    const drawWords = () => {
      const fold = session.silenced.foldOf(post.author);
      words.textContent = fold === 'loading' || !post.title ? `A post by ${name}` : fold ? foldedText(name, fold) : post.title;
    };
    session.silenced.onChange(drawWords, rowSignal);
    drawWords();
    return element('a', { href: `#/posts/${post.id}` }, words, element('span', { class: 'score' }, picture('heart'), String(likes)));
  };
  redraw(byId('leaders'), [liveRows(session, { className: 'leaders', read, id: (row) => row.post.id, draw, whenEmpty: 'No likes in this time.' }, signal)]);
}

/** @type {(session: Session, signal: AbortSignal) => HTMLElement} */
function suggestions(session, signal) {
  const read = async () => (await session.client.suggestions({ limit: SUGGESTIONS })).items;
  /** @type {(row: Suggestion, signal: AbortSignal) => HTMLElement} */
  const draw = (row, rowSignal) => {
    const dismiss = actionButton(session, 'dismiss', row);
    dismiss.replaceChildren(picture('cross'));
    return personRow(row, reasonFor(row), [followButton(session, row, rowSignal), dismiss]);
  };
  return liveRows(session, { className: 'people', read, id: (row) => row.userId, draw, whenEmpty: 'Nobody else for now.', removedBy: '.follow' }, signal);
}

/** @param {Suggestion} row */
function reasonFor({ followedBy, followedByCount, followsYou }) {
  if (followedBy.length > 0) return `Followed by ${namesAndOthers([shownName(followedBy[0])], followedByCount)}`;
  return followsYou ? 'Follows you' : 'Popular here';
}
