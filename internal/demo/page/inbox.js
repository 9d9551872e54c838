// The bell, and the page of notifications that it opens.
import { byId, element, hero, picture, placeholder, redraw } from './dom.js';
import { group } from './forum.js';
import { faces, namesAndOthers, profileRoute, shownName } from './people.js';
import { notificationSettings } from './preferences.js';

/** @import {Inbox, NotificationRow} from 'socialsvc-client' */
/** @import {Catalogue} from './catalogue.js' */
/** @import {Session} from './session.js' */

/** The service counts no further. */
const MAX_UNREAD = 100;
const NAMES = 2;
const timeFormat = new Intl.DateTimeFormat('en-GB', { weekday: 'short', hour: 'numeric', minute: '2-digit' });

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function drawBell(session, signal) {
  const { inbox } = session;
  byId('bell').hidden = !inbox;
  if (!inbox) return;
  const draw = () => {
    const unread = inbox.get().first?.unreadCount ?? 0;
    const count = unread < MAX_UNREAD ? String(unread) : '99+';
    byId('bell').ariaLabel = unread > 0 ? `Notifications, ${count} unread` : 'Notifications';
    byId('bell').replaceChildren(picture('bell'), unread > 0 ? element('span', { class: 'badge' }, count) : '');
  };
  signal.addEventListener('abort', inbox.subscribe(draw));
  session.onChange(() => inbox.refresh(), signal); // An undone like is no news, but it changes a row.
}

/**
 * @param {Session} session
 * @param {Inbox} inbox
 * @param {AbortSignal} signal
 */
export function inboxPage(session, inbox, signal) {
  const unloaded = element('li', { class: 'empty' }, ...placeholder());
  const list = element('ul', { class: 'card news' }, unloaded);
  const more = element('button', { class: 'button', hidden: '' }, 'Show older');
  more.addEventListener('click', () => inbox.loadMore());
  const markAll = element('button', { class: 'button' }, 'Mark all as read');
  markAll.addEventListener('click', () => void session.perform(markAll, 'mark your notifications as read', () => inbox.markRead()));
  let drawn = '';

  const draw = () => {
    const { items, first, hasMore, error } = inbox.get();
    list.classList.toggle('failed', Boolean(error));
    more.hidden = !hasMore;
    const shown = JSON.stringify([first && items, items.map((row) => describe(row, session.catalogue))]);
    if (shown === drawn) return;
    drawn = shown;
    const rows = items.map((row) => newsRow(session, inbox, row));
    redraw(list, !first ? [unloaded] : rows.length > 0 ? rows : [element('li', { class: 'empty' }, 'No news yet.')]);
  };
  session.onChange(draw, signal); // A post's text can come after its row.
  signal.addEventListener('abort', inbox.subscribe(draw));
  const top = hero('Notifications', 'Likes, comments, follows and requests, as they happen.');
  return [top, element('div', { class: 'controls' }, markAll), list, more, notificationSettings(session, signal)];
}

/**
 * @param {Session} session
 * @param {Inbox} inbox
 * @param {NotificationRow} row
 */
function newsRow(session, inbox, row) {
  const { deed, href, quote } = describe(row, session.catalogue);
  const who = namesAndOthers(row.actors.slice(0, NAMES).map(shownName), row.actorCount) || 'The Clearing';
  const words = element(
    'div',
    {},
    element('p', {}, element('strong', {}, who), ` ${deed}`),
    quote ? element('q', {}, quote) : '',
    element('time', { datetime: row.updatedAt }, timeFormat.format(new Date(row.updatedAt))),
  );
  const sender = row.actors.length > 0 ? faces(row.actors) : element('img', { src: 'logo.svg', alt: '', width: '32', height: '32' });
  const link = element('a', { href }, sender, words, row.isUnread ? element('span', { class: 'chip new' }, 'New') : '');
  const mark = element('button', { class: 'mark button', title: 'Mark as read', 'aria-label': 'Mark as read' }, picture('tick'));
  mark.style.visibility = row.isUnread ? '' : 'hidden';
  for (const control of row.isUnread ? [mark, link] : []) {
    control.addEventListener('click', () => void session.perform(mark, 'mark this as read', () => inbox.markRowRead(row.id)));
  }
  const remove = element('button', { class: 'remove button', title: 'Remove', 'aria-label': 'Remove' }, picture('cross'));
  remove.addEventListener('click', () => void session.perform(remove, 'remove this notification', () => inbox.remove(row.id)));
  return element('li', { class: 'item', 'data-row': row.id, tabindex: '-1' }, link, mark, remove);
}

/**
 * @param {NotificationRow} row
 * @param {Catalogue} catalogue
 * @returns {{deed: string, href: string, quote?: string}}
 */
function describe({ type, entityType, entityId = '', data }, catalogue) {
  const post = catalogue.find({ entityType, entityId });
  const thread = catalogue.threadOf(post);
  const about = { href: thread ? `#/posts/${thread.id}` : '#/inbox', quote: post?.title };
  const isGroup = entityType === 'group';
  switch (type) {
    case 'follow':
      return { deed: 'followed you', href: `${profileRoute(entityId)}/followers` };
    case 'request':
      return isGroup ? { deed: `asked to join ${group.name}`, href: '#/group' } : { deed: 'asked to follow you', href: '#/privacy' };
    case 'accepted':
      return isGroup ? { deed: `let you into ${group.name}`, href: '#/group' } : { deed: 'accepted your request', href: profileRoute(entityId) };
    case 'like':
      if (entityType === 'user') return { deed: 'liked your profile', href: profileRoute(entityId) };
      return { deed: `liked your ${entityType ?? 'post'}`, ...about };
    case 'repost':
      return { deed: `reposted your ${entityType ?? 'post'}`, ...about };
    case 'reply':
      return { deed: post?.parent?.startsWith('comment:') ? 'replied to your comment' : 'replied to your post', ...about };
    default:
      return { deed: 'has a message for you', href: '#/inbox', quote: typeof data?.text === 'string' ? data.text : undefined };
  }
}
