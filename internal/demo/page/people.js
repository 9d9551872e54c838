// Avatars, names and rows of people.
import { element, picture } from './dom.js';
import { findUser } from './forum.js';
import { allRows, liveRows } from './rows.js';

/** @import {UserRow} from 'socialsvc-client' */
/** @typedef {{userId: string, name?: string, isPrivate?: boolean, isDeactivated?: boolean}} Person */
/** @typedef {{list: AsyncIterable<UserRow>, controls: (row: UserRow, signal: AbortSignal) => HTMLElement[]} & Pick<import('./rows.js').Rows<UserRow>, 'whenEmpty' | 'ownerId' | 'removedBy'>} People */

const listFormat = new Intl.ListFormat('en-GB');

/** @param {string | undefined} userId */
export function avatar(userId) {
  const user = findUser(userId);
  const face = picture(user?.id ?? 'stranger', 'avatar');
  face.style.setProperty('--hue', String(user?.hue ?? 100));
  return face;
}

/**
 * The service leaves out the name of someone on a break, except for themselves. Their picture goes with it.
 * @param {Person} person
 */
const isAway = ({ name, isDeactivated = false }) => isDeactivated && name === undefined;

/** @param {Person} person */
export const faceOf = (person) => avatar(isAway(person) ? undefined : person.userId);

/** @type {(userId: string, isHidden?: boolean) => Person} */
export const personOf = (userId, isHidden = false) => (isHidden ? { userId, isDeactivated: true } : { userId, name: findUser(userId)?.name });

/** @param {import('./forum.js').Post} post */
export const authorOf = ({ author, hiddenBy }) => personOf(author, hiddenBy === 'deactivated');

/** @param {readonly Person[]} people */
export const faces = (people) => element('span', { class: 'faces' }, ...people.map(faceOf));

/** @param {string} userId */
export const profileRoute = (userId) => `#/users/${encodeURIComponent(userId)}`;

/** @param {Person} person */
export const shownName = (person) => (isAway(person) ? 'Someone on a break' : (person.name ?? person.userId));

/**
 * Gives "Ann, Bob and 3 others".
 * @param {string[]} names
 * @param {number} total counts the named too
 */
export function namesAndOthers(names, total) {
  const others = total - names.length;
  return listFormat.format(others > 0 ? [...names, others === 1 ? '1 other' : `${others} others`] : names);
}

/** @param {Person} person */
export function personLink(person) {
  return element('a', { class: 'person', href: profileRoute(person.userId) }, faceOf(person), shownName(person));
}

/**
 * @param {Person} person
 * @param {string} detail
 * @param {HTMLElement[]} controls
 */
export function personRow(person, detail, controls) {
  const who = element('div', { class: 'who' }, personLink(person), detail && element('small', {}, detail));
  return element('div', { class: 'row' }, who, element('div', { class: 'controls' }, ...controls));
}

/**
 * @param {import('./session.js').Session} session
 * @param {People} people
 * @param {AbortSignal} signal
 */
export function peopleList(session, { list, controls, ...rest }, signal) {
  /** @type {(row: UserRow, signal: AbortSignal) => HTMLElement} */
  const draw = (row, rowSignal) => {
    const facts = [row.isPrivate && !isAway(row) && 'Private', row.followsYou && 'Follows you'];
    return personRow(row, facts.filter(Boolean).join(' · '), controls(row, rowSignal));
  };
  return liveRows(session, { ...rest, className: 'people', read: () => allRows(list), id: (row) => row.userId, draw }, signal);
}

/** @type {(session: import('./session.js').Session, title: string, people: People, signal: AbortSignal) => HTMLElement} */
export function peopleSection(session, title, people, signal) {
  return element('section', { class: 'card group', 'aria-label': title }, element('h2', {}, title), peopleList(session, people, signal));
}
