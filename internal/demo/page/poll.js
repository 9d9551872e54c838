// A new post brings no news on the socket. Nor may a request that is withdrawn, declined or made again. So the page asks.
import { group } from './forum.js';

const POLL_MS = 2000;

/**
 * Has the page read again when the posts that the user may see, or the requests to or from the user, change.
 * @param {import('./session.js').Session} session
 * @param {AbortSignal} signal
 */
export async function poll(session, signal) {
  const { catalogue, client, user } = session;
  const requests = user ? [client.requests(), client.requests({ sent: true })] : [];
  if (user?.id === group.owner) requests.push(client.joinRequests('group', group.id));
  const read = () => Promise.all([catalogue.read(), client.state('group', group.id), ...requests.map((list) => list.page())]);
  let seen = '';
  while (!signal.aborted) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (document.hidden) continue;
    const latest = await read().then(JSON.stringify, () => seen); // The page's own reads report failures.
    if (latest !== seen) session.changed();
    seen = latest;
  }
}
