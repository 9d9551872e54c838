// Generated from clients/typescript/src by "npm run generate". Do not edit.
import { delayAfter, sleep } from './backoff.js';
import { Deadline } from './deadline.js';
import { isFinal, SocialError } from './errors.js';
import { keyOf, requestSized } from './ids.js';
import { EventParser } from './sse.js';
import { StateReader } from './states.js';
/** Three of the service's heartbeats. A connection that is silent for longer is dead. */
const SILENCE_MS = 45_000;
export const POLL_MS = 5000;
/** Three streams, which leaves the app half of the six connections that a browser allows to a host. */
const MAX_STREAMED_IN_BROWSER = 300;
/** Serves a subscription without a socket until the signal aborts: by streams, and what they cannot carry by polling. */
export function watchOverHttp(transport, subscription, signal) {
    const { entities, watcher } = subscription;
    const streamed = 'document' in globalThis ? MAX_STREAMED_IN_BROWSER : entities.length;
    for (const group of requestSized(entities.slice(0, streamed)))
        void stream(transport, group, subscription, signal);
    if (entities.length > streamed) {
        const reader = new StateReader(transport);
        const read = () => Promise.all(entities.slice(streamed).map((entity) => reader.read(entity)));
        void poll(read, (states) => states.forEach((state) => subscription.state(state)), subscription, signal);
    }
    if (watcher.onUnread) {
        const read = () => transport.json({ method: 'GET', path: ['me', 'notifications', 'unread'] });
        void poll(read, ({ unreadCount }) => watcher.onUnread?.(unreadCount), subscription, signal);
    }
}
async function poll(read, deliver, { watcher }, signal) {
    const stopped = () => signal.aborted;
    let connected = false;
    while (!stopped()) {
        try {
            const reply = await read();
            if (stopped())
                return;
            if (!connected)
                watcher.onConnect?.('http');
            connected = true;
            deliver(reply);
        }
        catch (error) {
            connected = false;
            if (!stopped())
                watcher.onError?.(error);
            if (isFinal(error))
                return;
        }
        await sleep(POLL_MS, signal);
    }
}
/** Keeps one stream of counts open until the signal aborts or the service refuses it. */
async function stream(transport, entities, subscription, signal) {
    const stopped = () => signal.aborted;
    let failures = 0;
    function deliver(counts) {
        failures = 0;
        subscription.counts(counts);
    }
    while (!stopped()) {
        const deadline = new Deadline(SILENCE_MS, signal);
        try {
            const response = await transport.open({ method: 'GET', path: ['live'], query: { entity: entities.map(keyOf) } }, deadline);
            subscription.watcher.onConnect?.('http');
            await readCounts(response, deadline, deliver);
            deadline.close();
        }
        catch (error) {
            deadline.close();
            if (stopped())
                return;
            subscription.watcher.onError?.(error);
            if (isFinal(error))
                return;
            await sleep(delayAfter(failures++, error), signal);
        }
    }
}
/**
 * Reads until the stream breaks, which is an error, or until it hides an entity that it has shown. That may mean only
 * that its token has expired, so a new stream has to confirm it.
 */
async function readCounts(response, deadline, deliver) {
    const reader = response.body?.getReader();
    if (!reader)
        throw new SocialError('unexpected_reply', 'live counts need a WebSocket, or a fetch that streams');
    const parser = new EventParser();
    const shown = new Set();
    for (;;) {
        const { done, value } = await deadline.within(reader.read());
        if (done)
            throw new SocialError('network_error', 'the service closed the stream');
        for (const event of parser.push(value)) {
            if (event.name !== 'counts')
                continue;
            const counts = JSON.parse(event.data);
            if (counts.isHidden && shown.has(keyOf(counts)))
                return;
            if (!counts.isHidden)
                shown.add(keyOf(counts));
            deliver(counts);
        }
    }
}
