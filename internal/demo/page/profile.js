// A user's page: the three counts, what one can do about that user, and the lists.
import { actionButton, followButton } from './controls.js';
import { drawTitle, element, picture, redraw, routeLink } from './dom.js';
import { readBio } from './forum.js';
import { postCards, postList } from './lists.js';
import { avatar, faceOf, peopleList, personOf, profileRoute, shownName } from './people.js';
import { allRows } from './rows.js';

/** @import {Profile, UserRow} from 'socialsvc-client' */
/** @import {User} from './forum.js' */
/** @import {Session} from './session.js' */

/**
 * @param {Session} session
 * @param {User} user
 * @param {string | undefined} tab
 * @param {AbortSignal} signal
 */
export function profilePage(session, user, tab, signal) {
  const route = profileRoute(user.id);
  const links = [routeLink(route, 'Posts'), routeLink(`${route}/reposts`, 'Reposts'), routeLink(`${route}/followers`, 'Followers'), routeLink(`${route}/following`, 'Following')];
  if (user === session.user) links.push(routeLink(`${route}/liked`, 'Liked'));
  const tabs = element('nav', { class: 'tabs', 'aria-label': 'Lists' }, ...links);
  return [profileCard(session, user, signal), tabs, ...tabContent(session, user, tab, signal)];
}

/**
 * @param {Session} session
 * @param {User} user
 * @param {string | undefined} tab
 * @param {AbortSignal} signal
 */
function tabContent(session, user, tab, signal) {
  const { client } = session;
  const isOwn = user === session.user;
  if (tab === 'followers' || tab === 'following') {
    const list = tab === 'followers' ? client.followers('user', user.id) : client.following(user.id);
    /** @type {(row: UserRow, signal: AbortSignal) => HTMLElement[]} */
    const controls = (row, rowSignal) => [
      row.hasBlocked ? actionButton(session, 'unblock', row) : followButton(session, row, rowSignal),
      ...(isOwn && tab === 'followers' ? [actionButton(session, 'remove', row)] : []),
    ];
    const removedBy = isOwn && tab === 'following' ? '.follow' : undefined;
    return [element('div', { class: 'card' }, peopleList(session, { list, whenEmpty: 'Nobody yet.', ownerId: user.id, removedBy, controls }, signal))];
  }
  if (tab === 'reposts') {
    const rows = async () => (await allRows(client.timeline({ userId: user.id, types: ['post'] }))).filter((row) => row.repostedBy);
    return [postList(session, { rows, whenEmpty: 'No reposts to show.', ownerId: user.id, removedBy: isOwn ? '.repost' : undefined }, signal)];
  }
  if (tab === 'liked' && isOwn) {
    return [postList(session, { rows: () => allRows(client.likes(user.id, 'post')), whenEmpty: 'No likes yet.', removedBy: '.heart' }, signal)];
  }
  return [postCards(session, (post) => post.author === user.id, 'No posts yet.', signal)];
}

/**
 * @param {Session} session
 * @param {User} user
 * @param {AbortSignal} signal
 */
function profileCard(session, user, signal) {
  const counts = { Followers: element('dd', {}, '–'), Following: element('dd', {}, '–'), 'Likes received': element('dd', {}, '–') };
  const [chips, controls, request] = ['chips', 'controls', 'request'].map((name) => element('div', { class: name }));
  const face = element('span', {}, avatar(undefined));
  const heading = element('h1');
  const bio = element('p');
  let drawing = new AbortController();

  // The name, picture and bio are the app's own, so it has to hide them during a break, as the service hides its copy.
  /** @type {import('socialsvc-client').Listener} */
  const drawIdentity = ({ loaded, isHidden = false }) => {
    if (!loaded) return;
    const person = personOf(user.id, isHidden);
    face.replaceChildren(faceOf(person));
    heading.textContent = shownName(person);
    bio.hidden = isHidden;
    drawTitle();
  };
  session.subscribe('user', user.id, drawIdentity, signal);
  session.remember(`bio/${user.id}`, () => readBio(session.account, user), (text) => (bio.textContent = text), signal);

  /** @param {Profile} profile */
  const draw = (profile) => {
    drawing.abort();
    drawing = new AbortController();
    counts.Followers.textContent = String(profile.followerCount);
    counts.Following.textContent = String(profile.followingCount);
    counts['Likes received'].textContent = String(profile.likesReceived);
    const { isDeactivated, followsYou, isCloseFriend, hasMuted, hasBlocked } = profile;
    const facts = [isDeactivated && 'On a break', followsYou && 'Follows you', isCloseFriend && 'Close friend', hasMuted && 'Muted', hasBlocked && 'Blocked'];
    chips.replaceChildren(
      profile.isPrivate && !isDeactivated ? element('span', { class: 'chip' }, picture('lock'), 'Private') : '',
      ...facts.map((fact) => (fact ? element('span', { class: 'chip' }, fact) : '')),
    );
    redraw(controls, profileControls(session, profile, AbortSignal.any([signal, drawing.signal])));
    const answers = [actionButton(session, 'accept', profile), actionButton(session, 'decline', profile)];
    redraw(request, profile.requestedYou ? [element('p', {}, `${shownName(profile)} has asked to follow you.`), ...answers] : []);
  };
  session.remember(`profile/${user.id}`, () => session.client.user(user.id), draw, signal);

  const cells = Object.entries(counts).map(([label, value]) => element('div', {}, element('dt', {}, label), value));
  return element(
    'section',
    { class: 'card profile' },
    chips,
    element('header', {}, face, controls),
    heading,
    bio,
    request,
    element('dl', { class: 'counts' }, ...cells),
  );
}

/**
 * @param {Session} session
 * @param {Profile} profile
 * @param {AbortSignal} signal
 */
function profileControls(session, profile, signal) {
  if (!session.user || session.user.id === profile.userId) return [];
  const mute = actionButton(session, profile.hasMuted ? 'unmute' : 'mute', profile);
  if (profile.hasBlocked) return [mute, actionButton(session, 'unblock', profile)];
  const befriend = actionButton(session, profile.isCloseFriend ? 'unfriend' : 'befriend', profile);
  return [befriend, mute, actionButton(session, 'block', profile), followButton(session, profile, signal)];
}
