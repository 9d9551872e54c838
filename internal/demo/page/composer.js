// The box in which a post, a comment or a reply is written. Nothing that is typed there is lost, or published twice.
import { element } from './dom.js';
import { publish, topics } from './forum.js';

/** @import {Account, Draft} from './forum.js' */
/** @import {Session} from './session.js' */

/** @typedef {{draft: Draft, key: string}} Attempt */
/** @typedef {{label: string, hint: string, verb: string, deed: string}} Words */

/** With no audience the service follows the account's privacy, so that comes first. */
const AUDIENCES = [
  { id: '', name: 'Same as my account' },
  { id: 'public', name: 'Everyone' },
  { id: 'followers', name: 'Followers' },
  { id: 'close_friends', name: 'Close friends' },
];

/** @satisfies {Record<string, Words>} */
const WORDS = {
  post: { label: 'Your post', hint: 'What’s new?', verb: 'Publish', deed: 'publish your post' },
  comment: { label: 'Your comment', hint: 'Add a comment', verb: 'Comment', deed: 'add your comment' },
  reply: { label: 'Your reply', hint: 'Write a reply', verb: 'Send', deed: 'send your reply' },
};

/**
 * Each parent has one form for the whole session, so that a slow publish ends in the box that is on the screen.
 * @param {Session} session
 * @param {Account} account
 * @param {keyof typeof WORDS} kind
 * @param {string} [parent] as TYPE:ID
 */
export function composer(session, account, kind, parent) {
  const name = `draft/${session.user?.id ?? ''}/${parent ?? ''}`;
  return session.keep(name, () => newForm(session, account, name, WORDS[kind], parent));
}

/**
 * @param {Session} session
 * @param {Account} account
 * @param {string} name under which the draft is stored
 * @param {Words} words
 * @param {string | undefined} parent
 */
function newForm(session, account, name, { label, hint, verb, deed }, parent) {
  const stored = load(name);
  const text = element('input', { 'aria-label': label, placeholder: hint, required: '', pattern: '.*\\S.*', maxlength: '280' });
  const topic = menu('Topic', [{ id: '', name: 'No topic' }, ...topics]);
  const audience = menu('Who can see it', AUDIENCES);
  const button = element('button', { class: 'button primary' }, verb);
  const warning = element('p', { class: 'if-on-break' }, 'You are on a break. To write again, ', element('a', { href: '#/privacy' }, 'end your break'), '.');
  const form = element('form', { class: 'composer' }, warning, text, ...(parent ? [] : [topic, audience]), button);
  text.value = stored.draft?.title ?? '';
  topic.value = stored.draft?.topic ?? '';
  audience.value = stored.draft?.audience ?? '';

  /** The last try, until it is known to have succeeded. Trying the same draft again uses the same key. */
  let { attempt } = stored;
  const current = () => ({ title: text.value, audience: audience.value, topic: topic.value, parent });
  const save = () => sessionStorage.setItem(name, JSON.stringify({ draft: current(), attempt }));

  const send = async () => {
    const draft = current();
    if (!attempt || JSON.stringify(attempt.draft) !== JSON.stringify(draft)) attempt = { draft, key: crypto.randomUUID() };
    save();
    await publish(account, draft, attempt.key);
    attempt = undefined;
    if (text.value === draft.title) {
      text.value = '';
      if (audience.value === 'public') audience.value = ''; // One public post must not make a private user's next one public.
    }
    save();
  };
  form.addEventListener('input', save);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    void session.perform(button, deed, send);
  });
  return form;
}

/** @param {string} name */
function load(name) {
  /** @type {unknown} */
  const stored = JSON.parse(sessionStorage.getItem(name) ?? '{}');
  return /** @type {{draft?: Draft, attempt?: Attempt}} */ (stored);
}

/**
 * @param {string} label
 * @param {{id: string, name: string}[]} choices
 */
function menu(label, choices) {
  return element('select', { 'aria-label': label }, ...choices.map(({ id, name }) => element('option', { value: id }, name)));
}
