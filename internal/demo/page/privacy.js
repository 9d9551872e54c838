// The user's own page of privacy: the switches, the requests, close friends, and who is muted or blocked.
import { confirm } from './confirm.js';
import { actionButton, followButton } from './controls.js';
import { element, hero } from './dom.js';
import { saveAccount } from './forum.js';
import { peopleSection } from './people.js';

/** @import {Session} from './session.js' */

/**
 * @param {Session} session
 * @param {import('./forum.js').Account} account
 * @param {AbortSignal} signal
 */
export function privacyPage(session, account, signal) {
  const { client } = session;
  /** @type {(title: string, people: import('./people.js').People) => HTMLElement} */
  const section = (title, people) => peopleSection(session, title, people, signal);
  return [
    hero('Privacy', 'Who may follow you, and whom you would rather not hear from.'),
    accountSwitch(session, account, 'isPrivate', signal),
    section('Asking to follow you', {
      list: client.requests(),
      whenEmpty: 'Nobody is waiting for your answer.',
      controls: (row) => [actionButton(session, 'accept', row), actionButton(session, 'decline', row)],
    }),
    section('You have asked', {
      list: client.requests({ sent: true }),
      whenEmpty: 'You are waiting for nobody.',
      removedBy: '.follow',
      controls: (row, rowSignal) => [followButton(session, row, rowSignal)],
    }),
    section('Close friends', {
      list: client.closeFriends(),
      whenEmpty: 'Nobody. You can add someone on their profile, and then publish to close friends only.',
      controls: (row) => [actionButton(session, 'unfriend', row)],
    }),
    section('Muted', {
      list: client.mutes(),
      whenEmpty: 'Nobody. You can mute someone on their profile.',
      controls: (row) => [actionButton(session, 'unmute', row)],
    }),
    section('Blocked', {
      list: client.blocks(),
      whenEmpty: 'Nobody. You can block someone on their profile.',
      controls: (row) => [actionButton(session, 'unblock', row)],
    }),
    accountSwitch(session, account, 'isDeactivated', signal),
  ];
}

const SWITCHES = {
  isPrivate: {
    label: 'Private account',
    help: 'Only your followers see your posts and lists, and you approve each new one. Turning this off accepts everyone who is waiting.',
  },
  isDeactivated: {
    label: 'Take a break',
    help: 'Nobody else sees your profile or posts, and you cannot post, like or follow. Turning this off brings everything back.',
  },
};

/**
 * @param {Session} session
 * @param {import('./forum.js').Account} account
 * @param {keyof typeof SWITCHES} field
 * @param {AbortSignal} signal
 */
function accountSwitch(session, account, field, signal) {
  const { label, help } = SWITCHES[field];
  const button = element('button', { id: field, class: 'lever', role: 'switch', 'aria-checked': 'false', 'aria-describedby': `${field}-help`, disabled: '' });
  /** @param {boolean} on */
  const draw = (on) => {
    button.disabled = false;
    button.ariaChecked = String(on);
  };
  const isOn = async () => Boolean((await session.client.me())[field]);
  session.keepFresh(isOn, draw, signal);
  const flip = async () => {
    const wanted = button.ariaChecked !== 'true';
    const warning = 'Anyone will be able to see your posts, and everyone who is waiting will become your follower.';
    if (field === 'isPrivate' && !wanted && !(await confirm('Make your account public?', warning, 'Go public'))) return;
    await session.perform(button, 'change your account', () => saveAccount(account, { [field]: wanted }));
  };
  button.addEventListener('click', () => void flip());

  const words = element('div', {}, element('label', { for: field }, label), element('p', { id: `${field}-help` }, help));
  return element('section', { class: 'card setting' }, words, button);
}
