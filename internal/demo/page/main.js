// Starts the page, and starts it afresh when the user or the address changes.
import { cancelConfirmation } from './confirm.js';
import { Connection } from './connection.js';
import { byId, drawTitle, element, picture, redraw, routeLink } from './dom.js';
import { guardDoubleTaps } from './doubletap.js';
import { findUser, users } from './forum.js';
import { drawBell } from './inbox.js';
import { currentPage } from './pages.js';
import { avatar, profileRoute } from './people.js';
import { poll } from './poll.js';
import { restorePlace, savePlace } from './scroll.js';
import { Session } from './session.js';
import { drawSidebar } from './sidebar.js';

const userSwitch = /** @type {HTMLSelectElement} */ (byId('user'));
const requestBadge = element('span', { class: 'badge', 'aria-hidden': 'true' });
const connection = new Connection();
let sessionScope = new AbortController();
let pageScope = new AbortController();

/** Signs in as the character that the switch shows. Each window has its own. */
function startSession() {
  sessionStorage.setItem('user', userSwitch.value);
  sessionScope.abort();
  sessionScope = new AbortController();
  const { signal } = sessionScope;
  const session = new Session(findUser(userSwitch.value), connection, startSession, signal);
  byId('me').replaceChildren(avatar(session.user?.id));
  drawAccount({});
  if (session.user) session.keepFresh(() => session.client.me(), drawAccount, signal);
  void poll(session, signal);
  drawBell(session, signal);
  drawSidebar(session, signal);
  drawPage(session);
  addEventListener('hashchange', () => navigate(session), { signal });
}

/** @param {{requestCount?: number, isDeactivated?: boolean}} me */
function drawAccount({ requestCount, isDeactivated = false }) {
  document.body.classList.toggle('on-break', isDeactivated);
  requestBadge.textContent = requestCount ? String(requestCount) : '';
}

/** @param {Session} session */
function drawPage(session) {
  cancelConfirmation();
  pageScope.abort();
  pageScope = new AbortController();
  const sections = [
    routeLink('#/', picture('home'), 'Home'),
    routeLink('#/explore', picture('compass'), 'Explore'),
    routeLink('#/bookmarks', picture('bookmark'), 'Bookmarks'),
  ];
  if (session.user) {
    sections.push(routeLink(profileRoute(session.user.id), picture('person'), 'Profile'), routeLink('#/privacy', picture('lock'), 'Privacy', requestBadge));
  }
  redraw(byId('sections'), sections);
  redraw(byId('main'), currentPage(session, pageScope.signal));
  byId('bell').ariaCurrent = location.hash === '#/inbox' ? 'page' : null;
  document.body.classList.toggle('exploring', location.hash === '#/explore');
  drawTitle();
}

/** @param {Session} session */
function navigate(session) {
  savePlace();
  drawPage(session);
  const isAnotherTab = Boolean(document.activeElement?.closest('main .tabs'));
  if (!isAnotherTab) byId('main').focus({ preventScroll: true });
  if (!restorePlace(pageScope.signal) && !isAnotherTab) scrollTo(0, 0);
}

const asked = new URLSearchParams(location.search).get('as') ?? sessionStorage.getItem('user') ?? users[0].id;
history.replaceState(history.state, '', location.pathname + location.hash);
userSwitch.append(...users.map(({ id, name }) => element('option', { value: id }, name)), element('option', { value: '' }, 'Signed out'));
userSwitch.value = findUser(asked)?.id ?? '';
userSwitch.addEventListener('change', startSession);
byId('skip').addEventListener('click', () => byId('main').focus());
guardDoubleTaps();
startSession();
restorePlace(pageScope.signal);
