import { Alarm, delayAfter, sleep } from './backoff.js';
import { isFinal } from './errors.js';
import { keyOf } from './ids.js';
import { type News, Socket, type SocketConstructor } from './socket.js';
import { StateReader } from './states.js';
import { POLL_MS, watchOverHttp } from './stream.js';
import type { Transport } from './transport.js';
import type { Counts, Entity, State } from './types.js';
import { Subscription } from './watcher.js';

/** The service's limit. The entities that were watched earliest give way, and are polled. */
const MAX_ON_SOCKET = 1000;
const PROBE_MS = 20_000;
/** The least time between two changes to what the socket watches. */
const PACE_MS = 250;
/** How long the client stays on streams before it tries the socket again. */
const FALLBACK_MS = 60_000;
/** A connection that lasted this long resets the backoff. */
const STEADY_MS = 5000;

/** Serves all of a client's watchers over one socket, and over HTTP while no socket can be had. */
export class Live {
  readonly #transport: Transport;
  readonly #WebSocket: SocketConstructor | null | undefined;
  readonly #reader: StateReader;
  /** Each with the means to end its streams, while it has any. */
  readonly #subscriptions = new Map<Subscription, AbortController | undefined>();
  /** The latest news on this connection, for a watcher that joins later. */
  readonly #heard = new Map<string, { state?: State; counts?: Counts }>();
  readonly #greeted = new WeakMap<Subscription, Socket>();
  readonly #changed = new Alarm();
  #unread: number | undefined;
  #unreadIsEcho = false;
  #onHttp = false;
  #nextPoll = 0;
  #running: AbortController | undefined;

  constructor(transport: Transport, WebSocket: SocketConstructor | null | undefined) {
    this.#transport = transport;
    this.#WebSocket = WebSocket;
    this.#reader = new StateReader(transport);
  }

  /** Returns the function that ends the subscription. */
  add(entities: Entity[], watcher: Subscription['watcher']): () => void {
    const subscription = new Subscription(entities, watcher);
    // News names a type, so on a shared socket it could not be matched to a watcher that gave the type's code.
    if (!this.#WebSocket || entities.some(({ entityType }) => /^\d/.test(entityType))) {
      watchOverHttp(this.#transport, subscription, subscription.signal);
      return () => subscription.end();
    }
    this.#subscriptions.set(subscription, undefined);
    subscription.signal.addEventListener('abort', () => this.#remove(subscription));
    if (this.#onHttp) this.#fallBack();
    this.#changed.ring();
    if (!this.#running) void this.#run(this.#WebSocket, (this.#running = new AbortController()).signal);
    return () => subscription.end();
  }

  #remove(subscription: Subscription): void {
    this.#subscriptions.get(subscription)?.abort();
    this.#subscriptions.delete(subscription);
    this.#changed.ring();
    // A watch that is replaced within the tick keeps the socket.
    queueMicrotask(() => {
      if (this.#subscriptions.size > 0) return;
      this.#running?.abort();
      this.#running = undefined;
      this.#onHttp = false;
    });
  }

  /** Keeps a socket open until the signal aborts. */
  async #run(WebSocket: SocketConstructor, signal: AbortSignal): Promise<void> {
    const stopped = () => signal.aborted;
    let [failures, httpWorks] = [0, false];
    while (!stopped()) {
      const started = Date.now();
      const { opened, error } = await this.#connect(WebSocket, signal);
      if (stopped()) return;
      if (opened && Date.now() - started > STEADY_MS) failures = 0;

      // An outage must not end in streams, so they take over only if the socket fails again after HTTP has answered.
      if (!opened && (httpWorks || this.#onHttp)) {
        this.#fallBack();
        await sleep(FALLBACK_MS, signal);
        continue;
      }
      httpWorks = !opened && (await this.#httpAnswers());
      if (httpWorks || stopped()) continue;
      for (const subscription of [...this.#subscriptions.keys()]) {
        if (isFinal(error)) subscription.fail(error);
        else subscription.watcher.onError?.(error);
      }
      await sleep(delayAfter(failures++), signal);
    }
  }

  /** Serves one connection, and returns why it ended. */
  async #connect(WebSocket: SocketConstructor, signal: AbortSignal): Promise<{ opened: boolean; error: unknown }> {
    let socket: Socket | undefined;
    const close = () => socket?.end(new Error('nothing is watched any more'));
    signal.addEventListener('abort', close);
    try {
      socket = new Socket(WebSocket, this.#transport, {
        onNews: (news) => this.#deliver(news),
        onUnknownType: () => this.#findUnknownTypes(),
        onTrouble: () => this.#changed.ring(),
      });
      await socket.open();
      this.#heard.clear();
      this.#unread = undefined;
      return await this.#serve(socket, signal);
    } catch (error) {
      return { opened: socket?.opened ?? false, error };
    } finally {
      signal.removeEventListener('abort', close);
      close();
    }
  }

  async #serve(socket: Socket, signal: AbortSignal): Promise<never> {
    for (;;) {
      this.#changed.reset();
      // Signing in before each watch makes sure that the states which answer it are the user's, not a visitor's.
      this.#unreadIsEcho = true;
      await socket.signIn();
      const wanted = [...this.#wanted()];
      const polled = wanted.splice(0, Math.max(0, wanted.length - MAX_ON_SOCKET)).map(([, entity]) => entity);
      for (const key of this.#heard.keys()) if (!socket.watched.has(key)) this.#heard.delete(key);
      socket.watch(new Map(wanted));
      this.#greet(socket);
      void this.#poll(polled);

      await sleep(PACE_MS, signal);
      const rang = await this.#changed.wait(polled.length > 0 ? POLL_MS : PROBE_MS);
      if (!rang && socket.userId === undefined) await socket.probe();
    }
  }

  /** The entities of every subscription, the latest last. */
  #wanted(): Map<string, Entity> {
    return new Map([...this.#subscriptions.keys()].flatMap(({ entities }) => entities.map((entity) => [keyOf(entity), entity])));
  }

  /** Moves to this socket the subscriptions that are not on it yet, and tells them what it has already brought. */
  #greet(socket: Socket): void {
    this.#onHttp = false;
    for (const [subscription, streams] of this.#subscriptions) {
      if (this.#greeted.get(subscription) === socket && !streams) continue;
      this.#greeted.set(subscription, socket);
      streams?.abort();
      this.#subscriptions.set(subscription, undefined);
      subscription.watcher.onConnect?.('socket');
      if (this.#unread !== undefined) subscription.watcher.onUnread?.(this.#unread);
      for (const entity of subscription.entities) {
        const { state, counts } = this.#heard.get(keyOf(entity)) ?? {};
        if (state) subscription.state(state);
        if (counts) subscription.counts(counts);
      }
    }
  }

  #deliver(news: News): void {
    const subscriptions = [...this.#subscriptions.keys()];
    switch (news.type) {
      case 'unread': {
        const isEcho = this.#unreadIsEcho && news.unreadCount === this.#unread; // Every `auth` brings one.
        [this.#unread, this.#unreadIsEcho] = [news.unreadCount, false];
        if (!isEcho) for (const { watcher } of subscriptions) watcher.onUnread?.(news.unreadCount);
        break;
      }
      case 'state': {
        const [key, state] = [keyOf(news), withoutType(news)];
        this.#heard.set(key, { state });
        for (const subscription of subscriptions) if (subscription.has(key)) subscription.state(state);
        break;
      }
      case 'counts': {
        const [key, counts] = [keyOf(news), withoutType(news)];
        this.#heard.set(key, { ...this.#heard.get(key), counts });
        for (const subscription of subscriptions) if (subscription.has(key)) subscription.counts(counts);
      }
    }
  }

  /** Reads what does not fit on the socket. A failure is left to the next round, and the socket reports outages. */
  async #poll(entities: Entity[]): Promise<void> {
    if (entities.length === 0 || Date.now() < this.#nextPoll) return;
    this.#nextPoll = Infinity;
    await Promise.allSettled(entities.map(async (entity) => this.#deliver({ ...(await this.#reader.read(entity)), type: 'state' })));
    this.#nextPoll = Date.now() + POLL_MS / 2; // A screen that keeps changing brings many rounds.
  }

  /** The socket's error does not say whose type it was, so one read of each type finds out. */
  #findUnknownTypes(): void {
    for (const subscription of this.#subscriptions.keys()) {
      for (const entity of new Map(subscription.entities.map((entity) => [entity.entityType, entity])).values()) {
        this.#reader.read(entity).catch((error: unknown) => isFinal(error) && subscription.fail(error));
      }
    }
  }

  #httpAnswers(): Promise<boolean> {
    return this.#transport.json({ method: 'POST', path: ['state'], body: { entities: [] }, retries: 0 }).then(() => true, isFinal);
  }

  #fallBack(): void {
    this.#onHttp = true;
    for (const [subscription, streams] of this.#subscriptions) {
      if (streams) continue;
      const controller = new AbortController();
      this.#subscriptions.set(subscription, controller);
      watchOverHttp(this.#transport, subscription, controller.signal);
    }
  }
}

function withoutType<Message extends News>(message: Message): Omit<Message, 'type'> {
  const fields: Omit<Message, 'type'> & { type?: string } = { ...message };
  delete fields.type;
  return fields;
}
