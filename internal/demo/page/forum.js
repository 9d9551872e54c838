// What an app keeps for itself: its users, its posts' text and its sign-in. Everything social comes from the service.
import { SocialError } from 'socialsvc-client';

/** @typedef {{id: string, name: string, hue: number}} User */
/** @typedef {{id: string, name: string}} Topic */
/** @typedef {{id: string, name: string, about: string, owner: string}} Group */
/** @typedef {ReturnType<typeof signIn>} Account */
/** @typedef {{title: string, audience?: string, topic?: string, parent?: string}} Draft */

/**
 * @typedef {object} Post
 * @property {'post' | 'comment'} type
 * @property {string} id
 * @property {string} author
 * @property {string} [title] all of a comment's text
 * @property {string} [body]
 * @property {string} [audience]
 * @property {string} [topic]
 * @property {string} [parent] as TYPE:ID
 * @property {string} [hiddenBy] the service's reason, if the user may not see the post, which then has no text
 */

const TIMEOUT_MS = 10_000;

/**
 * Calls the forum's backend. Its refusals have codes as the service's do, so they become the same errors.
 * @param {string} path
 * @param {RequestInit} [init]
 * @returns {Promise<unknown>}
 */
async function call(path, init) {
  const response = await fetch(path, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
  /** @type {unknown} */
  const reply = response.status === 204 ? undefined : await response.json();
  if (response.ok) return reply;
  const { code, detail } = /** @type {import('socialsvc-client').Problem} */ (reply);
  throw new SocialError(code, detail, { status: response.status });
}

/**
 * Calls as a user, or as a visitor. A token that is refused is renewed once.
 * @param {Account | undefined} account
 * @param {string} path
 * @param {{method?: string, body?: string, headers?: Record<string, string>}} [init]
 */
async function callAs(account, path, init = {}) {
  if (!account) return call(path, init);
  /** @param {boolean} refresh */
  const attempt = async (refresh) => call(path, { ...init, headers: { ...init.headers, Authorization: `Bearer ${await account.token({ refresh })}` } });
  try {
    return await attempt(false);
  } catch (error) {
    if (error instanceof SocialError && error.status === 401) return attempt(true);
    throw error;
  }
}

export const { users, topics, group } = /** @type {{users: User[], topics: Topic[], group: Group}} */ (await call('forum.json'));

/** @param {string | null | undefined} id */
export const findUser = (id) => users.find((user) => user.id === id);

/** @param {string | undefined} id */
export const findTopic = (id) => topics.find((topic) => topic.id === id);

/** @param {Post} post */
export const refOf = (post) => `${post.type}:${post.id}`;

export const groupRef = `group:${group.id}`;

/**
 * Returns the posts and comments that a user, or a visitor, may see. The newest is first.
 * @param {Account | undefined} account
 */
export const readPosts = async (account) => /** @type {Post[]} */ (await callAs(account, 'posts'));

/**
 * Publishes a post or a comment, once for each key.
 * @type {(account: Account, draft: Draft, key: string) => Promise<unknown>}
 */
export const publish = (account, draft, key) => callAs(account, 'posts', { method: 'POST', body: JSON.stringify(draft), headers: { 'Idempotency-Key': key } });

/** @type {(account: Account, post: Post) => Promise<unknown>} */
export const deletePost = (account, post) => callAs(account, `posts/${refOf(post)}`, { method: 'DELETE' });

/** @type {(account: Account | undefined, user: User) => Promise<string>} */
export const readBio = async (account, user) => /** @type {{bio: string}} */ (await callAs(account, `bios/${user.id}`)).bio;

/** @type {(account: Account, settings: {isPrivate?: boolean, isDeactivated?: boolean}) => Promise<unknown>} */
export const saveAccount = (account, settings) => callAs(account, 'account', { method: 'PUT', body: JSON.stringify(settings) });

export const isRunning = () => fetch('../healthz', { signal: AbortSignal.timeout(TIMEOUT_MS) }).then(({ ok }) => ok, () => false);

/** @param {User} user */
export function signIn(user) {
  /** @type {Promise<string> | undefined} */
  let held;
  const fetchToken = async () => {
    try {
      return /** @type {{token: string}} */ (await call(`tokens/${user.id}`, { method: 'POST' })).token;
    } catch (error) {
      held = undefined;
      throw error;
    }
  };
  const token = ({ refresh = false } = {}) => (held = refresh || !held ? fetchToken() : held);
  return { token, forgetToken: () => (held = undefined) };
}
