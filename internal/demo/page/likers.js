// "Liked by", which opens into a post's earliest likers.
import { element } from './dom.js';
import { faces, namesAndOthers, personLink, shownName } from './people.js';
import { reactionPicture } from './reactions.js';
import { liveRows } from './rows.js';

/** @import {State, UserRow} from 'socialsvc-client' */
/** @import {Session} from './session.js' */

const FACES = 3;
const NAMES = 2;

/**
 * @param {Session} session
 * @param {string} postId
 * @param {AbortSignal} signal
 */
export function likedBy(session, postId, signal) {
  const summary = element('summary', {}, 'Who likes this?');
  const earliest = element('div');
  const details = element('details', { class: 'likers' }, summary, earliest);

  /** @param {State} state its likers leave out the user, and start with those whom the user follows */
  const draw = ({ likers = [], likeCount, hasLiked }) => {
    const names = [...(hasLiked ? ['you'] : []), ...likers.map(shownName)].slice(0, NAMES);
    const who = names.length > 0 ? namesAndOthers(names, likeCount) : `${likeCount} ${likeCount === 1 ? 'person' : 'people'}`;
    const shown = hasLiked && session.user ? [{ userId: session.user.id }, ...likers] : likers;
    summary.replaceChildren(faces(shown.slice(0, FACES)), element('span', {}, likeCount > 0 ? `Liked by ${who}` : 'No likes yet'));
  };
  // The reads of all the posts on the page share one request.
  session.remember(`likers/${postId}`, () => session.client.state('post', postId, { likers: FACES }), draw, signal);

  let opened = new AbortController();
  details.addEventListener('toggle', () => {
    opened.abort();
    opened = new AbortController();
    earliest.replaceChildren(...(details.open ? earliestLikers(session, postId, AbortSignal.any([signal, opened.signal])) : []));
  });
  return details;
}

/**
 * @param {Session} session
 * @param {string} postId
 * @param {AbortSignal} signal
 */
function earliestLikers(session, postId, signal) {
  const read = async () => (await session.client.earliestLikers('post', postId)).items;
  /** @param {UserRow} row */
  const draw = (row) => element('div', {}, personLink(row), reactionPicture(row.reaction));
  const list = liveRows(session, { className: 'earliest', read, id: (row) => row.userId, draw, whenEmpty: 'You could be.' }, signal);
  return [element('h3', {}, 'Who was first?'), list];
}
