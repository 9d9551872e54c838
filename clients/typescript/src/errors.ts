import type { KnownErrorCode, OpenEnded, Problem } from './types.js';

/**
 * The service's codes, and three of the client's own: `network_error` when no whole reply came in time,
 * `unexpected_reply` when something other than the service answered, such as a proxy, and `wrong_user` when the
 * token is not that of the user whose changes were to be sent.
 */
export type ErrorCode = OpenEnded<KnownErrorCode | 'network_error' | 'unexpected_reply' | 'wrong_user'>;

/** A failed call. Switch on `code`; `message` is for developers. */
export class SocialError extends Error {
  override readonly name = 'SocialError';
  readonly code: ErrorCode;
  /** The HTTP status, or 0 if there was no reply. */
  readonly status: number;
  /** Seconds that the service asked the caller to wait. */
  readonly retryAfter: number | undefined;

  constructor(code: ErrorCode, message: string, more: { status?: number; retryAfter?: number; cause?: unknown } = {}) {
    super(message, 'cause' in more ? { cause: more.cause } : undefined);
    this.code = code;
    this.status = more.status ?? 0;
    this.retryAfter = more.retryAfter;
  }

  /** Whether the same call may succeed later. */
  get transient(): boolean {
    return this.code === 'network_error' || [429, 502, 503, 504].includes(this.status);
  }
}

/** Whether trying again is of no use. What a token callback throws, as one does while offline, is worth another try. */
export function isFinal(error: unknown): boolean {
  return error instanceof SocialError && !error.transient;
}

export function hasCode(error: unknown, code: ErrorCode): boolean {
  return error instanceof SocialError && error.code === code;
}

/** Makes the error for a reply that is not a success, or not JSON. */
export function errorOfReply(response: Response, body: string): SocialError {
  const seconds = Number(response.headers.get('Retry-After') ?? NaN);
  const more = { status: response.status, retryAfter: seconds >= 0 ? seconds : undefined };
  const problem = parseJson(body) as Partial<Problem> | null | undefined;
  return typeof problem?.code === 'string'
    ? new SocialError(problem.code, problem.detail ?? problem.code, more)
    : new SocialError('unexpected_reply', `HTTP ${response.status} with a body that is not the service's`, more);
}

/** Returns undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
