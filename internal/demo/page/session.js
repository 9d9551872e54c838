// One user's, or a visitor's, use of the service.
import { Inbox, SocialClient, SocialError, SocialStore } from 'socialsvc-client';
import { Catalogue } from './catalogue.js';
import { byId } from './dom.js';
import { group, signIn, topics, users } from './forum.js';
import { notify, notifyFailure, notifyRefusal } from './notice.js';
import { Silenced } from './silenced.js';

/** How long changes gather before the lists are read again. */
const GATHER_MS = 60;
/** Trending may be 5 s old, so everything is read once more this long after the last change. */
const SETTLE_MS = 5500;
/** The same as the store's, for the writes that do not go through it. */
const WAITING_AFTER_MS = 1000;
/** How long a read that failed waits before it is tried again. */
const RETRY_MS = 3000;

export class Session {
  silenced = new Silenced();
  #changes = new EventTarget();
  /** @type {Map<string, unknown>} */
  #remembered = new Map();
  /** @type {Map<string, unknown>} */
  #kept = new Map();
  /** @type {Set<string>} */
  #watched = new Set();
  /** @type {Map<string, string>} by post, also once it is hidden */
  #authors = new Map();
  #gathering = false;
  #settling = 0;
  #connection;
  #restart;
  #signal;

  /**
   * @param {import('./forum.js').User | undefined} user
   * @param {import('./connection.js').Connection} connection
   * @param {() => void} restart replaces this session with a new one
   * @param {AbortSignal} signal ends the session
   */
  constructor(user, connection, restart, signal) {
    this.user = user;
    this.#connection = connection;
    this.#restart = restart;
    this.#signal = signal;
    this.account = user && signIn(user);
    this.client = new SocialClient({ baseUrl: location.origin, token: this.account?.token });
    this.catalogue = new Catalogue(this.account, (posts) => this.#learnPosts(posts));
    this.inbox = user && new Inbox(this.client);
    this.store = new SocialStore(this.client, {
      queue: user && { storage: localStorage, userId: user.id, onRefused: (error, change) => void this.#explainRefusal(error, change) },
      onCounts: () => this.changed(),
      onError: (error) => this.#checkConnection(error), // The store tries again by itself, and a tap shows as waiting.
    });
    signal.addEventListener('abort', () => this.store.close());

    // The forum is small enough to watch whole, so every list can follow every change.
    this.#watch('group', group.id);
    for (const { id } of topics) this.#watch('topic', id);
    for (const { id } of users) this.#watch('user', id);
    if (user) signal.addEventListener('abort', this.client.watchUnread({ onUnread: () => this.changed() }));
    this.#watchSocket();
    const readPosts = async () => (await Promise.all([Silenced.read(this.client), this.store.refresh(), this.catalogue.read()]))[0];
    this.keepFresh(readPosts, (folds) => this.silenced.set(folds), signal, byId('main'));
    connection.onReturn(() => this.changed(), signal);
    addEventListener('focus', () => this.changed(), { signal }); // A mute in another window changes no count.
  }

  /**
   * Draws an entity's optimistic state, now and as it changes.
   * @param {string} type
   * @param {string} id
   * @param {import('socialsvc-client').Listener} draw
   * @param {AbortSignal} signal
   */
  subscribe(type, id, draw, signal) {
    signal.addEventListener('abort', this.store.subscribe(type, id, draw));
  }

  /**
   * @param {() => void} listener is called after anything in the forum may have changed
   * @param {AbortSignal} signal
   */
  onChange(listener, signal) {
    this.#changes.addEventListener('change', listener, { signal });
  }

  /**
   * Reads something now and after every change to the forum, and draws it whenever it differs.
   * @template Value
   * @param {() => Promise<Value>} read
   * @param {(value: Value) => void} draw
   * @param {AbortSignal} signal
   * @param {HTMLElement} [place] has the placeholder that tells of a failure; without one, a notice does
   */
  keepFresh(read, draw, signal, place) {
    let [reads, newest, drawn, retry, told] = [0, 0, '', 0, false];
    const update = async () => {
      clearTimeout(retry);
      const turn = ++reads;
      /** @type {Value} */
      let value;
      try {
        value = await read();
      } catch (error) {
        if (signal.aborted || turn < newest) return;
        this.#checkConnection(error);
        place?.classList.add('failed');
        if (!place && !drawn && !told && hasReply(error)) {
          told = true;
          notifyFailure(error, 'load all of this page');
        }
        if (turn === reads) retry = window.setTimeout(() => void (signal.aborted || update()), RETRY_MS);
        return;
      }
      if (signal.aborted || turn < newest) return;
      newest = turn;
      place?.classList.remove('failed');
      if (JSON.stringify(value) === drawn) return;
      drawn = JSON.stringify(value);
      draw(value);
    };
    this.onChange(() => void update(), signal);
    void update();
  }

  /**
   * Like `keepFresh`, but first draws what was last read under the same name, so that a page opened again does not jump.
   * @template Value
   * @param {string} name
   * @param {() => Promise<Value>} read
   * @param {(value: Value) => void} draw
   * @param {AbortSignal} signal
   */
  remember(name, read, draw, signal) {
    if (this.#remembered.has(name)) draw(/** @type {Value} */ (this.#remembered.get(name)));
    /** @param {Value} value */
    const keep = (value) => {
      this.#remembered.set(name, value);
      draw(value);
    };
    this.keepFresh(read, keep, signal);
  }

  /**
   * Makes something once for the session, so that it is still there when the user comes back to a page.
   * @template Value
   * @param {string} name
   * @param {() => Value} make
   */
  keep(name, make) {
    if (!this.#kept.has(name)) this.#kept.set(name, make());
    return /** @type {Value} */ (this.#kept.get(name));
  }

  /**
   * The service refuses with `private` both for a private account and for one on a break. The profile tells them apart.
   * @param {unknown} error
   * @param {string | undefined} ownerId of what was refused
   */
  async isDueToBreak(error, ownerId) {
    if (!ownerId || !(error instanceof SocialError) || !['private', 'token_missing'].includes(error.code)) return false;
    return this.client.user(ownerId).then(({ isDeactivated = false }) => isDeactivated, () => false);
  }

  /**
   * Makes a button tap in the store, which keeps the tap until the service answers and reports a refusal to `onRefused`.
   * @param {HTMLElement} button
   * @param {() => Promise<void>} tap
   */
  onTap(button, tap) {
    button.addEventListener('click', () => {
      if (this.user) tap().then(() => this.changed(), () => undefined);
      else notify('You are signed out. Choose a character at the top first.');
    });
  }

  /**
   * Makes a write that has no optimistic state, and shows it as waiting if it is slow.
   * @param {HTMLElement} button
   * @param {string} deed finishes "You can’t …"
   * @param {() => Promise<unknown>} write
   */
  async perform(button, deed, write) {
    if (button.ariaBusy === 'true') return;
    button.ariaBusy = 'true';
    /** @param {boolean} waiting */
    const show = (waiting) => {
      button.classList.toggle('waiting', waiting);
      this.#connection.setWaiting(button, waiting);
    };
    const timer = setTimeout(() => show(true), WAITING_AFTER_MS);
    await write().catch((/** @type {unknown} */ error) => notifyFailure(error, deed));
    clearTimeout(timer);
    show(false);
    button.ariaBusy = null;
    this.changed();
  }

  /** Has everything on the page read again. */
  changed() {
    const announce = () => this.#changes.dispatchEvent(new Event('change'));
    clearTimeout(this.#settling);
    this.#settling = window.setTimeout(announce, SETTLE_MS);
    if (this.#gathering) return;
    this.#gathering = true;
    setTimeout(() => {
      this.#gathering = false;
      announce();
    }, GATHER_MS);
  }

  /** @param {import('./forum.js').Post[]} posts */
  #learnPosts(posts) {
    if (this.#signal.aborted) return;
    for (const { type, id, author } of posts) {
      this.#authors.set(id, author);
      this.#watch(type, id);
    }
    this.changed();
  }

  /**
   * @param {unknown} error
   * @param {import('socialsvc-client').Change} change
   */
  async #explainRefusal(error, change) {
    const { entityType } = change;
    const entityId = String(change.entityId);
    const ownerId = entityType === 'user' ? entityId : entityType === 'group' ? group.owner : this.#authors.get(entityId);
    notifyRefusal(error, change, await this.isDueToBreak(error, ownerId));
  }

  /**
   * A demo that comes back may be a new one, with another secret, so an outage makes the token suspect. If the old one
   * has reached the new demo all the same, the client has given up its socket, and only a new session helps.
   * @param {unknown} error
   */
  #checkConnection(error) {
    if (this.#signal.aborted) return;
    if (error instanceof SocialError && error.code === 'token_invalid') {
      setTimeout(() => this.#signal.aborted || this.#restart(), RETRY_MS);
    } else if (!hasReply(error)) {
      this.account?.forgetToken();
      void this.#connection.check();
    }
  }

  /** The store's `onError` also hears of reads and taps, so a watch of its own tells whether the socket is open. */
  #watchSocket() {
    const stop = this.client.watch([{ entityType: 'user', entityId: users[0].id }], {
      onCounts: () => undefined,
      onConnect: () => this.#connection.setLive(true),
      onError: (error) => {
        this.#connection.setLive(false);
        this.#checkConnection(error);
      },
    });
    this.#signal.addEventListener('abort', stop);
  }

  /**
   * @param {string} type
   * @param {string} id
   */
  #watch(type, id) {
    const name = `${type}/${id}`;
    if (this.#watched.has(name)) return;
    this.#watched.add(name);
    const show = (waiting = false) => this.#connection.setWaiting(name, waiting);
    this.subscribe(type, id, ({ waiting }) => show(waiting), this.#signal);
    this.#signal.addEventListener('abort', () => show(false));
  }
}

/** @param {unknown} error */
function hasReply(error) {
  return error instanceof SocialError && error.status > 0;
}
