// The front page: the user's home timeline with a box to publish in, or all the forum's posts.
import { composer } from './composer.js';
import { element, hero, routeLink } from './dom.js';
import { postCards, postList } from './lists.js';

/** @import {TimelineRow} from 'socialsvc-client' */
/** @import {Session} from './session.js' */

const HOME = { types: ['post'], sources: ['user', 'topic', 'group'] };
/** The service counts no further. */
const MAX_NEW = 100;

/**
 * A visitor has no home timeline, and gets all posts.
 * @param {Session} session
 * @param {boolean} showsAll
 * @param {AbortSignal} signal
 */
export function frontPage(session, showsAll, signal) {
  const { account } = session;
  const top = hero('Word from the woods', 'A sample forum of made-up animals, with real timelines, likes and notifications.');
  const allPosts = () => postCards(session, () => true, 'No posts yet.', signal);
  if (!account) return [top, allPosts()];

  const tabs = element('nav', { class: 'tabs', 'aria-label': 'Posts' }, routeLink('#/', 'Your timeline'), routeLink('#/posts', 'All posts'));
  if (showsAll) return [top, tabs, allPosts()];
  const feed = session.keep('feed', () => new Feed(session));
  const posts = postList(session, { rows: () => feed.read(), known: feed.rows, whenEmpty: 'Follow someone, or write the first post.' }, signal);
  return [top, tabs, element('div', { class: 'card' }, composer(session, account, 'post')), element('div', {}, feed.bar, posts)];
}

/** The home timeline. Other people's new posts wait behind a bar, so that nothing moves under the reader. */
class Feed {
  /** @type {TimelineRow[]} what is shown */
  rows = [];
  #button = element('button', { class: 'button primary', hidden: '' });
  bar = element('div', { class: 'new-posts', role: 'status' }, this.#button);
  /** @type {string | undefined} that of the last read that was shown whole */
  #marker;
  #started = 0;
  #newest = 0;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#button.addEventListener('click', () => this.#showNew());
  }

  /** Reads the timeline again, and returns the rows to show. It counts last, so that the count covers every new row. */
  async read() {
    const { client, store, user } = this.#session;
    const turn = ++this.#started;
    const pages = [];
    for await (const page of client.timeline(HOME).pages()) pages.push(page);
    const { count } = this.#marker ? await client.countNewPosts(this.#marker, HOME) : { count: 0 };
    if (turn < this.#newest) return this.rows;
    this.#newest = turn;

    const rows = pages.flatMap((page) => page.items);
    store.seed(rows);
    if (count === 0) {
      this.#marker = pages[0].marker;
      this.rows = rows;
    } else {
      const shown = new Set(this.rows.map((row) => row.entityId));
      this.rows = rows.filter((row) => shown.has(row.entityId) || (row.repostedBy ?? row.owner)?.userId === user?.id);
    }
    this.#drawCount(count);
    return this.rows;
  }

  #showNew() {
    this.#marker = undefined;
    this.#newest = ++this.#started; // A read that is under way has counted from the old marker.
    this.bar.closest('main')?.focus({ preventScroll: true });
    this.#drawCount(0);
    this.#session.changed();
    scrollTo(0, 0);
  }

  /** @param {number} count */
  #drawCount(count) {
    const text = count === 1 ? '1 new post' : `${count < MAX_NEW ? count : '99+'} new posts`;
    if (this.#button.textContent !== text) this.#button.textContent = text; // A screen reader would say it again.
    this.#button.hidden = count === 0;
  }
}
