// A list that follows the service, without moving or redrawing the rows that stay.
import { SocialError } from 'socialsvc-client';
import { element, placeholder, redraw } from './dom.js';

const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 24;

let lastClick = { x: 0, y: 0, timeStamp: -Infinity };

/**
 * @template Row
 * @typedef {object} Rows
 * @property {string} className
 * @property {() => Promise<Row[]>} read
 * @property {(row: Row) => string} id
 * @property {(row: Row, signal: AbortSignal) => HTMLElement} draw its signal aborts when the row changes or goes
 * @property {string} whenEmpty
 */

/**
 * @template Row
 * @param {import('./session.js').Session} session
 * @param {Rows<Row>} rows
 * @param {AbortSignal} signal
 */
export function liveRows(session, { className, read, id, draw, whenEmpty }, signal) {
  /** @param {(Node | string)[]} text */
  const note = (...text) => element('li', { class: 'empty' }, ...text);
  const list = element('ul', { class: className }, note(...placeholder()));
  list.addEventListener('click', ignoreSecondClick, { capture: true });
  /** @type {Map<string, {item: HTMLElement, scope: AbortController}>} */
  let drawn = new Map();

  /** @param {Row} row */
  const drawRow = (row) => {
    const scope = new AbortController();
    const item = element('li', { 'data-row': id(row), tabindex: '-1' }, draw(row, AbortSignal.any([signal, scope.signal])));
    return { item, scope };
  };
  /** @param {Row[] | null} rows */
  const drawRows = (rows) => {
    const before = drawn;
    drawn = new Map(rows?.map((row) => [JSON.stringify(row), before.get(JSON.stringify(row)) ?? drawRow(row)]));
    for (const [key, { scope }] of before) if (!drawn.has(key)) scope.abort();
    const items = [...drawn.values()].map(({ item }) => item);
    redraw(list, items.length > 0 ? items : [note(rows ? whenEmpty : 'This account is private. Only its followers can see this.')]);
  };
  session.keepFresh(() => unlessPrivate(read()), drawRows, signal);
  return list;
}

/**
 * Reads a whole list.
 * @template Row
 * @param {AsyncIterable<Row>} list
 */
export async function allRows(list) {
  const rows = [];
  for await (const row of list) rows.push(row);
  return rows;
}

/**
 * Gives null for a list that is hidden from the user, or from a visitor.
 * @template Value
 * @param {Promise<Value>} reading
 */
async function unlessPrivate(reading) {
  try {
    return await reading;
  } catch (error) {
    if (error instanceof SocialError && ['private', 'token_missing'].includes(error.code)) return null;
    throw error;
  }
}

/**
 * The first click of a double-click can remove a row, and the second would then hit the row that has moved up.
 * Not every touch screen counts its taps in `detail`, so the time and the place count too.
 * @param {MouseEvent} event
 */
function ignoreSecondClick(event) {
  if (event.detail === 0 || event === lastClick) return; // a key, or a click in a list within a list
  const isNear = Math.hypot(event.x - lastClick.x, event.y - lastClick.y) < DOUBLE_CLICK_PIXELS;
  if (isNear && (event.detail === 2 || event.timeStamp - lastClick.timeStamp < DOUBLE_CLICK_MS)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    lastClick = event;
  }
}
