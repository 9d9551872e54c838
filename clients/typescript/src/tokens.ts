import { hasCode } from './errors.js';

export type Token = string | null | undefined;

/**
 * Gives the user's JWT, or nothing for a visitor. It is called for every request, so it should answer from
 * memory, except when `refresh` is true: the service has then called the last token expired.
 */
export type TokenCallback = (request: { refresh: boolean }) => Token | Promise<Token>;

/** Lends tokens to requests, and shares one refresh among all that meet an expiry together. */
export class Tokens {
  readonly #callback: TokenCallback;
  #lastRefresh: Promise<Token> | undefined;

  constructor(callback: TokenCallback) {
    this.#callback = callback;
  }

  /** Runs a request, and once more with a fresh token if it fails with `token_expired`. */
  async use<Value>(request: (token: Token) => Promise<Value>): Promise<Value> {
    const seen = this.#lastRefresh;
    await seen?.catch(() => undefined); // its failure belongs to the requests that asked for it
    const token = await this.#callback({ refresh: false });
    try {
      return await request(token);
    } catch (error) {
      if (!hasCode(error, 'token_expired')) throw error;
      if (this.#lastRefresh === seen) this.#lastRefresh = (async () => this.#callback({ refresh: true }))();
      return request(await this.#lastRefresh);
    }
  }
}
