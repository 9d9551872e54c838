// Generated from clients/typescript/src by "npm run generate". Do not edit.
import { Deferred } from './deferred.js';
import { parseJson, SocialError } from './errors.js';
import { keyOf } from './ids.js';
/** Keeps a message of the longest ids well under the service's limit of size. */
const ENTITIES_IN_MESSAGE = 250;
/** One connection to `/v1/socket`. Once it has ended, every method throws the reason. */
export class Socket {
    opened = false;
    userId;
    /** What the service has been asked to watch, by key. */
    watched = new Map();
    #socket;
    #transport;
    #listener;
    #awaited;
    #ended;
    /** True from the token's expiry until its renewal. What comes meanwhile is what a visitor would see. */
    #lapsed = false;
    constructor(WebSocket, transport, listener) {
        this.#transport = transport;
        this.#listener = listener;
        const url = transport.url({ path: ['socket'] });
        const absolute = url.startsWith('/') ? new URL(url, location.href).href : url;
        this.#socket = new WebSocket(absolute.replace(/^http/i, 'ws'));
        const broke = () => this.end(new SocialError('network_error', 'the connection to the service failed'));
        this.#socket.addEventListener('open', () => this.#arrived('open'));
        this.#socket.addEventListener('error', broke);
        this.#socket.addEventListener('close', broke);
        this.#socket.addEventListener('message', ({ data }) => {
            try {
                const message = parseJson(String(data));
                if (message && !this.#ended)
                    this.#receive(message);
            }
            catch (error) {
                this.end(error); // A watcher threw. It hears of that as of any break.
            }
        });
    }
    async open() {
        await this.#await('open');
        this.opened = true;
    }
    /** Signs in, or renews the token. For a user this also shows that the connection lives. */
    async signIn() {
        await this.#transport.tokens.use(async (token) => {
            if (!token && this.userId !== undefined)
                throw new SocialError('network_error', 'the user has signed out');
            if (!token)
                return;
            this.#send({ type: 'auth', token });
            await this.#await('ready');
        });
        if (this.#ended)
            throw this.#ended.reason;
    }
    /** Shows that a visitor's connection lives, since a script cannot see a WebSocket's pings. */
    async probe() {
        const entities = [...this.watched.values()].slice(0, 1);
        if (entities.length === 0)
            return;
        this.#send({ type: 'unwatch', entities });
        this.#send({ type: 'watch', entities });
        await this.#await('state');
    }
    /** Makes these the watched entities. */
    watch(wanted) {
        this.#tell('unwatch', [...this.watched.values()].filter((entity) => !wanted.has(keyOf(entity))));
        this.#tell('watch', [...wanted.values()].filter((entity) => !this.watched.has(keyOf(entity))));
    }
    end(reason) {
        if (this.#ended)
            return;
        this.#ended = { reason };
        this.#awaited?.reply.reject(reason);
        this.#socket.close();
        this.#listener.onTrouble();
    }
    /** Each type has messages of its own, so that one which the service refuses does not take the rest with it. */
    #tell(type, entities) {
        for (const entityType of new Set(entities.map((entity) => entity.entityType))) {
            const ofType = entities.filter((entity) => entity.entityType === entityType);
            while (ofType.length > 0)
                this.#send({ type, entities: ofType.splice(0, ENTITIES_IN_MESSAGE) });
        }
        for (const entity of entities) {
            if (type === 'watch')
                this.watched.set(keyOf(entity), entity);
            else
                this.watched.delete(keyOf(entity));
        }
    }
    #send(message) {
        if (this.#ended)
            throw this.#ended.reason;
        this.#socket.send(JSON.stringify(message));
    }
    async #await(type) {
        const ms = this.#transport.timeoutMs;
        const timer = setTimeout(() => this.end(new SocialError('network_error', `the service was silent for ${ms} ms`)), ms);
        this.#awaited = { type, reply: new Deferred() };
        try {
            await this.#awaited.reply.promise;
        }
        finally {
            clearTimeout(timer);
            this.#awaited = undefined;
        }
    }
    #arrived(type) {
        if (this.#awaited?.type === type)
            this.#awaited.reply.resolve(undefined);
    }
    #receive(message) {
        if (message.type === 'error') {
            this.#refused(message);
        }
        else if (message.type === 'ready') {
            // What was watched as a visitor has to be read again as the user.
            if (this.#lapsed || this.userId === undefined)
                this.watch(new Map());
            this.#lapsed = false;
            this.userId = message.userId;
        }
        else if (!this.#lapsed) {
            this.#listener.onNews(message);
        }
        this.#arrived(message.type);
    }
    #refused({ code, detail }) {
        if (code === 'unknown_entity_type') {
            this.#listener.onUnknownType();
        }
        else if (code === 'token_expired') {
            this.#lapsed = true;
            if (this.#awaited?.type === 'ready')
                this.#awaited.reply.reject(new SocialError(code, detail, { status: 401 }));
            else
                this.#listener.onTrouble();
        }
        else {
            // A message has no status. Only a refused sign-in is final: the rest may go better on a new connection.
            const status = this.userId === undefined && code.startsWith('token_') ? 401 : 503;
            this.end(new SocialError(code, detail, { status }));
        }
    }
}
