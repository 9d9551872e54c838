// Generated from clients/typescript/src by "npm run generate". Do not edit.
import { delayAfter, LONGEST_DELAY_MS, sleep } from './backoff.js';
import { Deadline } from './deadline.js';
import { errorOfReply, parseJson, SocialError } from './errors.js';
import { idText } from './ids.js';
import { Tokens } from './tokens.js';
/** Sends calls to the service, with credentials, timeouts and retries. */
export class Transport {
    tokens;
    timeoutMs;
    #options;
    #identified;
    constructor(options) {
        const { token } = options;
        this.#options = options;
        this.tokens = new Tokens(typeof token === 'function' ? token : () => token);
        this.timeoutMs = options.timeoutMs ?? 10_000;
    }
    /** Returns a call's reply. Transient failures are retried, so the call must be safe to repeat. */
    json(call) {
        return this.#retry(call, (readJson));
    }
    /** Like `json`, for a reply that is not one JSON value. */
    text(call) {
        return this.#retry(call, (response, deadline) => deadline.within(response.text()));
    }
    /** Makes one attempt, and returns a successful response whose body is still to be read. */
    open(call, deadline) {
        const url = this.url(call);
        return this.tokens.use(async (token) => {
            if (call.userId !== undefined && call.userId !== (await this.#userOf(token, deadline))) {
                throw new SocialError('wrong_user', `the token is not that of ${JSON.stringify(call.userId)}`);
            }
            return this.#send(url, call, token, deadline);
        });
    }
    url(call) {
        return this.#options.baseUrl.replace(/\/+$/, '') + target(call);
    }
    async #send(url, call, token, deadline) {
        const { fetch: send = fetch } = this.#options;
        // Expo's fetch mishandles a PUT with no body.
        const content = call.body ?? (call.method === 'PUT' || call.method === 'POST' ? {} : undefined);
        const body = content === undefined ? undefined : JSON.stringify(content);
        const headers = { ...this.#options.headers, ...call.headers };
        if (token)
            headers['Authorization'] = `Bearer ${token}`;
        if (body)
            headers['Content-Type'] = 'application/json';
        const response = await deadline.within(send(url, { method: call.method, headers, body, signal: deadline.signal }));
        if (!response.ok)
            throw errorOfReply(response, await deadline.within(response.text()));
        return response;
    }
    /** Asks the service, once for each token, since only it knows which claim names the user. */
    async #userOf(token, deadline) {
        if (this.#identified && this.#identified.token === token)
            return this.#identified.userId;
        const call = { method: 'GET', path: ['me'] };
        const { userId } = await readJson(await this.#send(this.url(call), call, token, deadline), deadline);
        this.#identified = { token, userId };
        return userId;
    }
    async #retry(call, read) {
        const retries = call.retries ?? this.#options.retries ?? 3;
        for (let failures = 0;; failures++) {
            const deadline = new Deadline(this.timeoutMs + (call.heldMs ?? 0));
            try {
                return await read(await this.open(call, deadline), deadline);
            }
            catch (error) {
                const soon = error instanceof SocialError && error.transient && (error.retryAfter ?? 0) * 1000 <= LONGEST_DELAY_MS;
                if (!soon || failures >= retries)
                    throw error;
                await sleep(delayAfter(failures, error));
            }
        }
    }
}
async function readJson(response, deadline) {
    const text = await deadline.within(response.text());
    const reply = parseJson(text);
    if (reply === undefined)
        throw errorOfReply(response, text);
    return reply;
}
/** Builds the path and query by hand, because React Native has only part of `URL`. */
function target({ path, query = {} }) {
    const segments = path.map((segment) => encodeURIComponent(idText(segment)));
    const pairs = Object.entries(query).flatMap(([name, values]) => [values ?? []].flat().map((value) => `${name}=${encodeURIComponent(value)}`));
    return `/v1/${segments.join('/')}${pairs.length > 0 ? '?' : ''}${pairs.join('&')}`;
}
