// One user's, or a visitor's, use of the service.
import { Inbox, SocialClient, SocialError, SocialStore } from 'socialsvc-client';
import { posts, signIn, users } from './forum.js';
import { notify, notifyFailure, notifyRefusal } from './notice.js';

/** How long changes gather before the lists are read again. */
const GATHER_MS = 60;
/** Trending may be 5 s old, so everything is read once more this long after the last change. */
const SETTLE_MS = 5500;
/** The same as the store's, for the writes that do not go through it. */
const WAITING_AFTER_MS = 1000;

export class Session {
  #changes = new EventTarget();
  /** @type {Map<string, unknown>} */
  #remembered = new Map();
  #gathering = false;
  #settling = 0;
  #connection;
  #signal;

  /**
   * @param {import('./forum.js').User | undefined} user
   * @param {import('./connection.js').Connection} connection
   * @param {AbortSignal} signal ends the session
   */
  constructor(user, connection, signal) {
    this.user = user;
    this.#connection = connection;
    this.#signal = signal;
    this.account = user && signIn(user);
    this.client = new SocialClient({ baseUrl: location.origin, token: this.account?.token });
    this.inbox = user && new Inbox(this.client);
    this.store = new SocialStore(this.client, {
      queue: user && { storage: localStorage, userId: user.id, onRefused: notifyRefusal },
      onCounts: () => this.changed(),
      onConnect: () => connection.connected(),
      onError: (error) => this.failed(error),
    });
    signal.addEventListener('abort', () => this.store.close());

    // The forum is small enough to watch whole, so every list can follow every change.
    for (const { id } of posts) this.#watch('post', id);
    for (const { id } of users) this.#watch('user', id);
    if (user) signal.addEventListener('abort', this.client.watchUnread({ onUnread: () => this.changed() }));
    this.onChange(() => void this.store.refresh().catch(this.failed), signal);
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
   */
  keepFresh(read, draw, signal) {
    let [reads, newest, drawn] = [0, 0, ''];
    const update = () => {
      const turn = ++reads;
      void read().then((value) => {
        if (signal.aborted || turn < newest) return;
        newest = turn;
        if (JSON.stringify(value) === drawn) return;
        drawn = JSON.stringify(value);
        draw(value);
      }, this.failed);
    };
    this.onChange(update, signal);
    update();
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

  /**
   * Takes the failure of a read or of the socket. An invalid token means that the demo was restarted, with a new secret.
   * @param {unknown} error
   */
  failed = (error) => {
    if (this.#signal.aborted) return;
    if (error instanceof SocialError && !error.transient && error.code !== 'token_invalid') notifyFailure(error, 'load all of this page');
    else void this.#connection.lost();
  };

  /**
   * @param {string} type
   * @param {string} id
   */
  #watch(type, id) {
    const show = (waiting = false) => this.#connection.setWaiting(`${type}/${id}`, waiting);
    this.subscribe(type, id, ({ waiting }) => show(waiting), this.#signal);
    this.#signal.addEventListener('abort', () => show(false));
  }
}
