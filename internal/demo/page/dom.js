// Builds elements. Strings only ever become text nodes or attribute values, so a name cannot turn into markup.

// The pictures are kept in the page, since a browser would fetch a file again for each new use, and fail in an outage.
const pictures = new DOMParser().parseFromString(await (await fetch('pictures.svg')).text(), 'image/svg+xml');
for (const symbol of pictures.querySelectorAll('symbol')) symbol.id = `picture-${symbol.id}`;
byId('pictures').append(pictures.documentElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @param {string} name a symbol of pictures.svg */
export function picture(name, className = 'icon') {
  const namespace = 'http://www.w3.org/2000/svg';
  const svg = document.createElementNS(namespace, 'svg');
  svg.setAttribute('class', className);
  svg.setAttribute('aria-hidden', 'true');
  svg.appendChild(document.createElementNS(namespace, 'use')).setAttribute('href', `#picture-${name}`);
  return svg;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** Names the window after the page's heading. */
export function drawTitle() {
  document.title = [byId('main').querySelector('h1')?.textContent, 'The Clearing'].filter(Boolean).join(' · ');
}

/**
 * Sets an element's children, and leaves alone those that stay. If the keyboard's focus is lost by that, it goes to the
 * same control drawn anew, or else to the row that has taken its place, or else to the page's content.
 * @param {HTMLElement} parent
 * @param {Element[]} children
 */
export function redraw(parent, children) {
  /** @param {Element} control */
  const identity = (control) => [control.closest('[data-row]')?.getAttribute('data-row'), control.classList[0], control.getAttribute('href')].join();
  const focused = document.activeElement;
  const place = [...parent.children].findIndex((child) => child.contains(focused));
  const lost = focused && place >= 0 ? identity(focused) : undefined;

  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  for (const [i, child] of children.entries()) if (parent.children[i] !== child) parent.insertBefore(child, parent.children.item(i));

  if (lost === undefined || document.activeElement === focused) return;
  const controls = /** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll('a, button, input, select, summary, [data-row]'));
  const rows = /** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll(':scope > [data-row]'));
  const neighbour = [...rows].at(Math.min(place, rows.length - 1));
  ([...controls].find((control) => identity(control) === lost) ?? neighbour ?? byId('main')).focus({ preventScroll: true });
}

/**
 * A link to a route, marked if that is the open one.
 * @param {string} href
 * @param {(Node | string)[]} children
 */
export function routeLink(href, ...children) {
  return element('a', href === (location.hash || '#/') ? { href, 'aria-current': 'page' } : { href }, ...children);
}

/** @param {string} text */
export function emptyCard(text) {
  return element('p', { class: 'card empty' }, text);
}

/**
 * @param {string} title
 * @param {string} text
 */
export function hero(title, text) {
  return element('header', { class: 'hero' }, element('h1', {}, title), element('p', {}, text));
}

/** Stands in for what has not been read yet. Inside an element with the class `failed`, it says that the read failed. */
export function placeholder() {
  return [
    element('span', { class: 'if-online if-loading' }, 'Loading…'),
    element('span', { class: 'if-online if-failed' }, 'We couldn’t load this.'),
    element('span', { class: 'if-offline' }, 'This will load when the demo is back.'),
  ];
}
