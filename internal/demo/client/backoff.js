// Generated from clients/typescript/src by "npm run generate". Do not edit.
import { SocialError } from './errors.js';
const FIRST_DELAY_MS = 250;
export const LONGEST_DELAY_MS = 10_000;
/** Milliseconds to wait after so many earlier failures: any `Retry-After`, plus a jittered delay that doubles. */
export function delayAfter(earlierFailures, error) {
    const retryAfter = error instanceof SocialError ? (error.retryAfter ?? 0) : 0;
    const ceiling = Math.min(FIRST_DELAY_MS * 2 ** earlierFailures, LONGEST_DELAY_MS);
    return retryAfter * 1000 + (ceiling * (1 + Math.random())) / 2;
}
/** Resolves after a time, or as soon as the signal aborts. */
export function sleep(ms, signal) {
    return new Promise((resolve) => {
        const wake = () => {
            clearTimeout(timer);
            signal?.removeEventListener('abort', wake);
            resolve();
        };
        const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
        signal?.addEventListener('abort', wake);
    });
}
/** A wait that something else can cut short, even before it has begun. */
export class Alarm {
    #controller = new AbortController();
    ring() {
        this.#controller.abort();
    }
    /** Forgets any ringing so far. */
    reset() {
        if (this.#controller.signal.aborted)
            this.#controller = new AbortController();
    }
    /** Resolves after a time, or once it has rung, and says whether it has. */
    async wait(ms) {
        const { signal } = this.#controller;
        await sleep(ms, signal);
        return signal.aborted;
    }
}
