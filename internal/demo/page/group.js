// The private group's page: asking to join, its posts and members, and its owner's answers.
import { composer } from './composer.js';
import { confirm } from './confirm.js';
import { actionButton } from './controls.js';
import { element, emptyCard, hero, placeholder, redraw } from './dom.js';
import { group, groupRef } from './forum.js';
import { postList } from './lists.js';
import { peopleSection } from './people.js';
import { allRows } from './rows.js';

/** @import {Listener} from 'socialsvc-client' */
/** @import {Account} from './forum.js' */
/** @import {Session} from './session.js' */

/** @type {(session: Session, signal: AbortSignal) => HTMLElement[]} */
export function groupPage(session, signal) {
  const { account, store, user } = session;
  const content = element('div', { class: 'stack' });
  const loading = element('p', { class: 'card empty' }, ...placeholder());
  const closed = emptyCard('Only members can see what is posted here.');
  const paused = emptyCard('This group is closed while its owner is on a break.');
  /** @type {HTMLElement[] | undefined} */
  let inside;

  const draw = () => {
    const { loaded, isHidden } = store.get('group', group.id);
    if (!loaded) redraw(content, [loading]);
    else if (isHidden || !account) redraw(content, [store.get('user', group.owner).isHidden ? paused : closed]);
    else redraw(content, (inside ??= membersView(session, account, signal)));
  };
  session.subscribe('group', group.id, draw, signal);
  session.subscribe('user', group.owner, draw, signal);
  const controls = user?.id === group.owner ? [] : [element('div', { class: 'controls' }, joinButton(session, signal))];
  return [hero(group.name, `A private group. ${group.about}`), ...controls, content];
}

/** @type {(session: Session, account: Account, signal: AbortSignal) => HTMLElement[]} */
function membersView(session, account, signal) {
  const { client, user } = session;
  const isOwner = user?.id === group.owner;
  const requests = () =>
    peopleSection(session, 'Asking to join', {
      list: client.joinRequests('group', group.id),
      whenEmpty: 'Nobody is waiting for your answer.',
      controls: (row) => [actionButton(session, 'admit', row), actionButton(session, 'reject', row)],
    }, signal);
  return [
    ...(isOwner ? [requests()] : []),
    element('div', { class: 'card' }, composer(session, account, 'post', groupRef)),
    postList(session, { rows: () => allRows(client.entityTimeline('group', group.id)), whenEmpty: 'No posts yet.' }, signal),
    peopleSection(session, 'Members', {
      list: client.followers('group', group.id),
      whenEmpty: 'Nobody yet.',
      controls: (row) => (isOwner && row.userId !== group.owner ? [actionButton(session, 'expel', row)] : []),
    }, signal),
  ];
}

/**
 * Asks to join, withdraws that, or leaves.
 * @type {(session: Session, signal: AbortSignal) => HTMLElement}
 */
function joinButton(session, signal) {
  const { store } = session;
  const button = element('button', { class: 'join button', 'data-toggle': 'join' });
  session.onTap(button, async () => {
    const { hasFollowed, hasRequested, pending } = store.get('group', group.id);
    const warning = 'To see its posts again, you will have to ask and be accepted.';
    if (hasFollowed && !pending && !(await confirm(`Leave ${group.name}?`, warning, 'Leave'))) return;
    await store.setFollowed('group', group.id, !hasFollowed && !hasRequested);
  });
  /** @type {Listener} */
  const draw = ({ hasFollowed, hasRequested, pending, waiting = false }) => {
    // The store shows a tap as a follow, since it cannot know that the group is private.
    const asked = hasRequested ?? (hasFollowed && pending);
    button.textContent = asked ? 'Withdraw request' : hasFollowed ? 'Leave' : 'Ask to join';
    button.classList.toggle('primary', !asked && !hasFollowed);
    button.classList.toggle('waiting', waiting);
  };
  session.subscribe('group', group.id, draw, signal);
  return button;
}
