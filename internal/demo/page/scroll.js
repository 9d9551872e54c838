// Takes Back, Forward and a reload to the place where the reader was. The browser would try before the lists have loaded.

/** How long the place is held once it is reached, since rows above it can still be coming. */
const SETTLE_MS = 1500;

history.scrollRestoration = 'manual';
let entry = nameEntry();
addEventListener('pagehide', savePlace);
// A link to the page that is already open replaces its entry with one that has no name.
addEventListener('popstate', () => {
  if (location.hash === entry.hash) entry = nameEntry();
});

/** Gives the open entry of the history a name, unless it has one from an earlier visit. */
function nameEntry() {
  if (typeof history.state !== 'string') history.replaceState(crypto.randomUUID(), '');
  return { name: `place/${String(history.state)}`, hash: location.hash };
}

/** Notes the place on the page that is being left. Call it before that page is taken away. */
export function savePlace() {
  sessionStorage.setItem(entry.name, String(scrollY));
  entry = nameEntry();
}

/**
 * Scrolls to the open entry's place as the page grows, until the reader does anything. Says whether the entry has a place.
 * @param {AbortSignal} pageSignal
 */
export function restorePlace(pageSignal) {
  const saved = sessionStorage.getItem(entry.name);
  if (saved === null) return false;
  const place = Number(saved);
  scrollTo(0, place);
  if (place === 0) return true;

  const done = new AbortController();
  const signal = AbortSignal.any([pageSignal, done.signal]);
  const observer = new ResizeObserver(() => {
    scrollTo(0, place);
    if (Math.abs(scrollY - place) < 1) setTimeout(() => done.abort(), SETTLE_MS);
  });
  observer.observe(document.body);
  signal.addEventListener('abort', () => observer.disconnect());
  for (const input of ['wheel', 'pointerdown', 'keydown']) addEventListener(input, () => done.abort(), { signal, passive: true });
  return true;
}
