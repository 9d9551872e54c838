// Which notifications the user wants.
import { element } from './dom.js';

/** @import {NotificationSettings} from 'socialsvc-client' */

const TYPES = { like: 'Likes', follow: 'New followers', request: 'Requests to follow or join', accepted: 'Accepted requests', reply: 'Replies', repost: 'Reposts' };
const MODES = { on: 'On', silent: 'No push', off: 'Off' };

/**
 * @param {import('./session.js').Session} session
 * @param {AbortSignal} signal
 */
export function notificationSettings(session, signal) {
  const { client } = session;
  const rows = Object.entries(TYPES).map(([type, label]) => {
    const select = element('select', { id: `notify-${type}`, disabled: '' }, ...Object.entries(MODES).map(([value, name]) => element('option', { value }, name)));
    const row = element('div', { class: 'row' }, element('label', { for: select.id }, label), select);
    return { type, select, row };
  });
  // Choices are saved one after another, even across visits to this page, so the last one made is the last one saved.
  const queue = session.keep('settings', () => ({ last: Promise.resolve(), length: 0 }));
  /** @type {NotificationSettings['types']} */
  let saved = {};
  /** @param {NotificationSettings} settings */
  const draw = ({ types }) => {
    saved = types;
    for (const { type, select } of rows) {
      if (queue.length === 0 || select.disabled) select.value = type in types ? types[type] : 'on';
      select.disabled = false;
    }
  };
  session.keepFresh(() => client.notificationSettings(), draw, signal);

  for (const { type, select } of rows) {
    const save = async () => {
      const types = { [type]: /** @type {keyof typeof MODES} */ (select.value) };
      const write = async () => (saved = (await client.putNotificationSettings({ types })).types);
      queue.length++;
      queue.last = queue.last.then(() => session.perform(select, 'save this setting', write));
      await queue.last;
      queue.length--;
      draw({ types: saved }); // A choice that failed goes back.
    };
    select.addEventListener('change', () => void save());
  }
  const title = 'Notification settings';
  return element('section', { class: 'card group preferences', 'aria-label': title }, element('h2', {}, title), ...rows.map(({ row }) => row));
}
