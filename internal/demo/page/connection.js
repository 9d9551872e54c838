// Says whether the demo answers and whether a change is waiting, and finds out when an outage is over.
import { byId } from './dom.js';
import { isRunning } from './forum.js';

const RETRY_MS = 1000;

export class Connection {
  /** @type {'Connecting' | 'Live' | 'Offline'} */
  #state = 'Connecting';
  /** @type {Set<unknown>} */
  #waiting = new Set();
  #retrying = false;
  #onReturn;

  /** @param {() => void} onReturn is called when the demo answers again */
  constructor(onReturn) {
    this.#onReturn = onReturn;
  }

  connected() {
    this.#state = 'Live';
    this.#draw();
  }

  async lost() {
    this.#state = 'Offline';
    this.#draw();
    if (this.#retrying) return;
    this.#retrying = true;
    do await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    while (!(await isRunning()));
    this.#retrying = false;
    this.#onReturn();
  }

  /**
   * @param {unknown} change anything that tells one change from another
   * @param {boolean} waiting
   */
  setWaiting(change, waiting) {
    if (waiting) this.#waiting.add(change);
    else this.#waiting.delete(change);
    this.#draw();
  }

  #draw() {
    const { size } = this.#waiting;
    const offline = this.#state === 'Offline';
    const state = size > 0 && !offline ? 'Waiting' : this.#state;
    const text = [
      offline ? 'The demo isn’t answering. This page will carry on when it is back.' : '',
      size > 0 ? `${size === 1 ? 'One change is' : `${size} changes are`} waiting to be saved.` : '',
    ].join(' ').trim();
    document.body.dataset.connection = state;
    byId('live').textContent = state;
    if (byId('outage').textContent !== text) byId('outage').textContent = text; // A screen reader would say it again.
  }
}
