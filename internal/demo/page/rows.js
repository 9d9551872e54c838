// A list that follows the service, without moving or redrawing the rows that stay.
import { SocialError } from 'socialsvc-client';
import { element, placeholder, redraw } from './dom.js';

const PRIVATE = 'This account is private. Only its followers can see this.';
const ON_BREAK = 'This account is on a break.';
/** The refusals that mean that a list is hidden from the user, or from a visitor. */
const WHY_HIDDEN = new Map([
  ['private', PRIVATE],
  ['token_missing', PRIVATE],
  ['blocked', 'One of you has blocked the other, so you can’t see this.'],
  ['deleted', 'This has been deleted.'],
]);

/**
 * @template Row
 * @typedef {object} Rows
 * @property {string} className
 * @property {() => Promise<Row[]>} read
 * @property {Row[]} [known] what to show until the first read has answered, if anything
 * @property {(row: Row) => string} id
 * @property {(row: Row, signal: AbortSignal) => HTMLElement} draw its signal aborts when the row changes or goes
 * @property {string} whenEmpty
 * @property {string} [ownerId] whose list it is
 * @property {string} [removedBy] selects the toggle that takes its row off this list
 */

/**
 * @template Row
 * @param {import('./session.js').Session} session
 * @param {Rows<Row>} rows
 * @param {AbortSignal} signal
 */
export function liveRows(session, { className, read, known = [], id, draw, whenEmpty, ownerId, removedBy }, signal) {
  /** @param {(Node | string)[]} text */
  const note = (...text) => element('li', { class: 'empty' }, ...text);
  const list = element('ul', { class: className }, note(...placeholder()));
  if (removedBy) list.dataset.removedBy = removedBy;
  /** @type {Map<string, {item: HTMLElement, scope: AbortController}>} */
  let drawn = new Map();

  /** @param {Row} row */
  const drawRow = (row) => {
    const scope = new AbortController();
    const item = element('li', { 'data-row': id(row), tabindex: '-1' }, draw(row, AbortSignal.any([signal, scope.signal])));
    return { item, scope };
  };
  /** @param {{rows: Row[], whyHidden?: string}} reply */
  const drawRows = ({ rows, whyHidden }) => {
    const before = drawn;
    drawn = new Map(rows.map((row) => [JSON.stringify(row), before.get(JSON.stringify(row)) ?? drawRow(row)]));
    for (const [key, { scope }] of before) if (!drawn.has(key)) scope.abort();
    const items = [...drawn.values()].map(({ item }) => item);
    redraw(list, items.length > 0 ? items : [note(whyHidden ?? whenEmpty)]);
  };
  if (known.length > 0) drawRows({ rows: known });
  session.keepFresh(() => unlessHidden(session, read(), ownerId), drawRows, signal, list);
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
 * @template Row
 * @param {import('./session.js').Session} session
 * @param {Promise<Row[]>} reading
 * @param {string | undefined} ownerId
 */
async function unlessHidden(session, reading, ownerId) {
  try {
    return { rows: await reading };
  } catch (error) {
    const whyHidden = error instanceof SocialError && WHY_HIDDEN.get(error.code);
    if (!whyHidden) throw error;
    return { rows: [], whyHidden: (await session.isDueToBreak(error, ownerId)) ? ON_BREAK : whyHidden };
  }
}
