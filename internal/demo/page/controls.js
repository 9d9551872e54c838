// The buttons that act on a person.
import { confirm } from './confirm.js';
import { element } from './dom.js';
import { group } from './forum.js';
import { notify } from './notice.js';
import { shownName } from './people.js';

/** @import {Person} from './people.js' */
/** @import {Session} from './session.js' */

/**
 * Follows, unfollows, asks or withdraws. There is none for oneself or for a visitor.
 * @param {Session} session
 * @param {Person} person
 * @param {AbortSignal} signal
 */
export function followButton(session, person, signal) {
  const button = element('button', { class: 'follow button', 'data-toggle': `follow ${person.userId}` });
  button.hidden = !session.user || session.user.id === person.userId;
  session.onTap(button, () => toggleFollow(session, person));

  /** @type {import('socialsvc-client').Listener} */
  const draw = ({ hasFollowed, hasRequested, pending, waiting = false }) => {
    // The store shows a tap as a follow, since it cannot know that the account is private.
    const asked = hasRequested ?? (hasFollowed && pending && person.isPrivate);
    const label = asked ? 'Requested' : hasFollowed ? 'Following' : 'Follow';
    button.textContent = label;
    button.ariaLabel = `${label} ${shownName(person)}`;
    button.classList.toggle('primary', label === 'Follow');
    button.classList.toggle('waiting', waiting);
  };
  session.subscribe('user', person.userId, draw, signal);
  return button;
}

/** @type {(session: Session, person: Person) => Promise<void>} */
async function toggleFollow({ store }, person) {
  const name = shownName(person);
  const { hasFollowed, hasRequested, pending } = store.get('user', person.userId);
  const warning = 'This account is private. To see its posts again, you will have to ask and be accepted.';
  if (hasFollowed && !pending && person.isPrivate && !(await confirm(`Unfollow ${name}?`, warning, 'Unfollow'))) return;
  await store.setFollowed('user', person.userId, !hasFollowed && !hasRequested);
  // The button may have gone with its row, as a suggestion's does.
  if (store.get('user', person.userId).hasRequested) notify(`You asked to follow ${name}, whose account is private.`);
}

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {string} control is the same for an action and its undo, so that the keyboard's focus passes between them
 * @property {(client: import('socialsvc-client').SocialClient, userId: string) => Promise<unknown>} write
 * @property {string} [warning] has the user confirm first
 */

/** @satisfies {Record<string, Action>} */
const ACTIONS = {
  accept: { label: 'Accept', control: 'accept primary', write: (client, id) => client.acceptFollower(id) },
  decline: { label: 'Decline', control: 'decline', write: (client, id) => client.removeFollower(id) },
  remove: {
    label: 'Remove',
    control: 'remove',
    write: (client, id) => client.removeFollower(id),
    warning: 'They will stop following you, and you cannot add them back yourself.',
  },
  admit: { label: 'Accept', control: 'accept primary', write: (client, id) => client.acceptMember('group', group.id, id) },
  reject: { label: 'Decline', control: 'decline', write: (client, id) => client.removeMember('group', group.id, id) },
  expel: {
    label: 'Remove',
    control: 'remove',
    write: (client, id) => client.removeMember('group', group.id, id),
    warning: 'They will no longer see the group, and will have to ask to join it again.',
  },
  dismiss: { label: 'Dismiss', control: 'dismiss', write: (client, id) => client.dismissSuggestion(id) },
  befriend: { label: 'Add close friend', control: 'friend', write: (client, id) => client.addCloseFriend(id) },
  unfriend: { label: 'Remove close friend', control: 'friend', write: (client, id) => client.removeCloseFriend(id) },
  mute: { label: 'Mute', control: 'mute', write: (client, id) => client.mute(id) },
  unmute: { label: 'Unmute', control: 'mute', write: (client, id) => client.unmute(id) },
  unblock: { label: 'Unblock', control: 'block', write: (client, id) => client.unblock(id) },
  block: {
    label: 'Block',
    control: 'block',
    write: (client, id) => client.block(id),
    warning: 'You will stop following each other, and neither of you will see the other’s posts.',
  },
};

/**
 * @param {Session} session
 * @param {keyof typeof ACTIONS} name
 * @param {Person} person
 */
export function actionButton(session, name, person) {
  const { label, control, write, warning } = /** @type {Action} */ (ACTIONS[name]);
  const title = `${label} ${shownName(person)}`;
  const button = element('button', { class: `${control} button`, 'aria-label': title }, label);
  const act = async () => {
    if (warning && !(await confirm(`${title}?`, warning, label))) return;
    await session.perform(button, `${name} ${shownName(person)}`, () => write(session.client, person.userId));
  };
  button.addEventListener('click', () => void act());
  return button;
}
