// Generated from clients/typescript/src by "npm run generate". Do not edit.
/** A failed call. Switch on `code`; `message` is for developers. */
export class SocialError extends Error {
    name = 'SocialError';
    code;
    /** The HTTP status, or 0 if there was no reply. */
    status;
    /** Seconds that the service asked the caller to wait. */
    retryAfter;
    constructor(code, message, more = {}) {
        super(message, 'cause' in more ? { cause: more.cause } : undefined);
        this.code = code;
        this.status = more.status ?? 0;
        this.retryAfter = more.retryAfter;
    }
    /** Whether the same call may succeed later. */
    get transient() {
        return this.code === 'network_error' || [429, 502, 503, 504].includes(this.status);
    }
}
/** Whether trying again is of no use. What a token callback throws, as one does while offline, is worth another try. */
export function isFinal(error) {
    return error instanceof SocialError && !error.transient;
}
export function hasCode(error, code) {
    return error instanceof SocialError && error.code === code;
}
/** Makes the error for a reply that is not a success, or not JSON. */
export function errorOfReply(response, body) {
    const seconds = Number(response.headers.get('Retry-After') ?? NaN);
    const more = { status: response.status, retryAfter: seconds >= 0 ? seconds : undefined };
    const problem = parseJson(body);
    return typeof problem?.code === 'string'
        ? new SocialError(problem.code, problem.detail ?? problem.code, more)
        : new SocialError('unexpected_reply', `HTTP ${response.status} with a body that is not the service's`, more);
}
/** Returns undefined for text that is not JSON. */
export function parseJson(text) {
    try {
        return JSON.parse(text);
    }
    catch {
        return undefined;
    }
}
