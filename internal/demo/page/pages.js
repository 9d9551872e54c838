// Chooses what the main column shows for the address after the #.
import { emptyCard, hero } from './dom.js';
import { findTopic, findUser } from './forum.js';
import { groupPage } from './group.js';
import { frontPage } from './home.js';
import { inboxPage } from './inbox.js';
import { postList } from './lists.js';
import { privacyPage } from './privacy.js';
import { profilePage } from './profile.js';
import { allRows } from './rows.js';
import { threadPage } from './thread.js';
import { topicPage } from './topics.js';

/**
 * @param {import('./session.js').Session} session
 * @param {AbortSignal} signal aborts when the page is left
 */
export function currentPage(session, signal) {
  const { client, user, inbox, account } = session;
  const [, section, id, tab] = location.hash.split('/');
  switch (section) {
    case 'users': {
      const shown = findUser(id);
      return shown ? profilePage(session, shown, tab, signal) : [emptyCard('There is no such character.')];
    }
    case 'posts':
      return id ? threadPage(session, id, signal) : frontPage(session, true, signal);
    case 'topics': {
      const topic = findTopic(id);
      return topic ? topicPage(session, topic, tab, signal) : [emptyCard('There is no such topic.')];
    }
    case 'group':
      return groupPage(session, signal);
    case 'explore':
      return [hero('Explore', 'What the woods are talking about, and whom you might know.')];
    case 'bookmarks':
      return [
        hero('Your bookmarks', 'Only you can see this list.'),
        user
          ? postList(session, { rows: () => allRows(client.bookmarks(user.id, 'post')), whenEmpty: 'Nothing is bookmarked yet.', removedBy: '.bookmark' }, signal)
          : signInFirst('bookmarks'),
      ];
    case 'inbox':
      return inbox ? inboxPage(session, inbox, signal) : [signInFirst('notifications')];
    case 'privacy':
      return account ? privacyPage(session, account, signal) : [signInFirst('privacy settings')];
    default:
      return frontPage(session, false, signal);
  }
}

/** @param {string} things */
function signInFirst(things) {
  return emptyCard(`Choose a character at the top to see their ${things}.`);
}
