// Topics: the list of them, and each one's page. A followed topic's posts come in the home timeline.
import { element, hero, routeLink } from './dom.js';
import { topics } from './forum.js';
import { postList } from './lists.js';
import { allRows } from './rows.js';

/** @import {Topic} from './forum.js' */
/** @import {Session} from './session.js' */

/** @type {(session: Session, signal: AbortSignal) => HTMLElement[]} */
export function topicRows(session, signal) {
  return topics.map((topic) => {
    const link = element('a', { class: 'place', href: `#/topics/${topic.id}` }, `#${topic.name}`);
    return element('li', { class: 'row' }, link, topicButton(session, topic, signal));
  });
}

/** @type {(session: Session, topic: Topic, tab: string | undefined, signal: AbortSignal) => HTMLElement[]} */
export function topicPage(session, topic, tab, signal) {
  const route = `#/topics/${topic.id}`;
  const tabs = element('nav', { class: 'tabs', 'aria-label': 'Order' }, routeLink(route, 'Hot'), routeLink(`${route}/newest`, 'Newest'));
  const list = session.client.entityTimeline('topic', topic.id, { order: tab === 'newest' ? 'newest' : 'hot' });
  return [
    hero(`#${topic.name}`, 'Hot posts are both well liked and recent. Follow the topic to have its posts in your timeline.'),
    element('div', { class: 'toolbar' }, tabs, topicButton(session, topic, signal)),
    postList(session, { rows: () => allRows(list), whenEmpty: 'No posts yet.' }, signal),
  ];
}

/** @type {(session: Session, topic: Topic, signal: AbortSignal) => HTMLElement} */
function topicButton(session, topic, signal) {
  const button = element('button', { class: 'follow button', 'data-toggle': `topic ${topic.id}` });
  button.hidden = !session.user;
  session.onTap(button, () => session.store.toggleFollow('topic', topic.id));
  /** @type {import('socialsvc-client').Listener} */
  const draw = ({ hasFollowed, waiting = false }) => {
    const label = hasFollowed ? 'Following' : 'Follow';
    button.textContent = label;
    button.ariaLabel = `${label} ${topic.name}`;
    button.classList.toggle('primary', !hasFollowed);
    button.classList.toggle('waiting', waiting);
  };
  session.subscribe('topic', topic.id, draw, signal);
  return button;
}
