// Generated from clients/typescript/src by "npm run generate". Do not edit.
import { keyed, SocialClient } from './client.js';
import { entityOf, idText, timeText } from './ids.js';
import { List } from './list.js';
/** The backend's routes, and every read. It holds the API key, so it belongs on a server. */
export class SocialBackend extends SocialClient {
    #options;
    constructor({ apiKey, ...rest }) {
        const options = { ...rest, headers: { ...rest.headers, 'X-API-Key': apiKey } };
        super(options);
        this.#options = options;
    }
    /** Returns a client with one user's rights. */
    actAs(userId) {
        const headers = { ...this.#options.headers, 'X-Act-As': encodeURIComponent(idText(userId)) };
        return new SocialClient({ ...this.#options, headers });
    }
    /** Registers a user. A field that is left out is kept, and null clears it. */
    putUser(userId, update = {}) {
        return this.transport.json({ method: 'PUT', path: ['users', userId], body: update });
    }
    /** Registers an entity. Its likes move to a new owner. A `parent` and `topics` are given as `TYPE:ID`. */
    async putEntity(type, id, update = {}) {
        const ownerId = update.ownerId === undefined || update.ownerId === null ? update.ownerId : idText(update.ownerId);
        return this.transport.json({ method: 'PUT', path: ['entities', type, id], body: { ...update, ownerId } });
    }
    /** Reads an entity's state with its owner, audience, parent, topics and time of publication. */
    entity(type, id) {
        return this.transport.json({ method: 'GET', path: ['entities', type, id] });
    }
    /** Says whether a user, or a visitor for `null`, may see each of up to 100 entities. Check `canAct` before you accept a comment. */
    async access(userId, entities) {
        const body = { userId: optionalId(userId ?? undefined), entities: entities.map(({ entityType, entityId }) => entityOf(entityType, entityId)) };
        return this.transport.json({ method: 'POST', path: ['access'], body });
    }
    /** Starts a deletion, which `deletion('user', userId)` follows. With `entities`, it takes everything that the user owns. */
    deleteUser(userId, { entities } = {}) {
        return this.transport.json({ method: 'DELETE', path: ['users', userId], query: { entities } });
    }
    /** Deletes an entity, which hides its descendants. With `children`, they are deleted too. */
    deleteEntity(type, id, { children } = {}) {
        return this.transport.json({ method: 'DELETE', path: ['entities', type, id], query: { children } });
    }
    deletion(type, id) {
        return this.transport.json({ method: 'GET', path: ['deletions', type, id] });
    }
    /** Removes up to 1,000 of a user's own edges of one kind. Repeat it while `more` is true. */
    async removeEdges(userId, kind, { since } = {}) {
        const query = { kind, since: timeText(since) };
        return this.transport.json({ method: 'DELETE', path: ['users', userId, 'edges'], query });
    }
    dislikers(type, id, options) {
        return new List(this.transport, ['dislikes', type, id, 'dislikers'], options);
    }
    /** Posts one of the app's own notifications, such as of a comment. Without an actor, it is a notice from the app itself. */
    async notify(notification, options) {
        const body = { ...fieldsOf(notification), data: notification.data, isInvitation: notification.isInvitation };
        return this.transport.json({ method: 'POST', path: ['notifications'], body, headers: keyed(options) });
    }
    async retractNotification(notification) {
        return this.transport.json({ method: 'DELETE', path: ['notifications'], query: fieldsOf(notification) });
    }
    events(options = {}) {
        return this.transport.json({ method: 'GET', path: ['events'], query: { ...options }, heldMs: (options.wait ?? 0) * 1000 });
    }
}
function fieldsOf({ userId, type, actorId, entityType, entityId }) {
    return { userId: idText(userId), type, actorId: optionalId(actorId), entityType, entityId: optionalId(entityId) };
}
function optionalId(id) {
    return id === undefined ? undefined : idText(id);
}
