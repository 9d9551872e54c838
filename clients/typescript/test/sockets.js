// A WebSocket that reaches the real service, and lets a test watch and disturb what passes.
import { WebSocket } from 'ws';

export class Sockets {
  /** @type {WebSocket[]} each socket so far */
  all = [];
  /** While true, upgrades fail, as they do behind some proxies. */
  refused = false;
  /** @type {import('socialsvc-client').SocketConstructor} */
  WebSocket;

  constructor() {
    const address = (/** @type {string} */ url) => (this.refused ? `${url}/refused` : url);
    const { all } = this;
    this.WebSocket = class extends WebSocket {
      /** @param {string} url */
      constructor(url) {
        super(address(url));
        all.push(this);
      }
    };
  }

  get open() {
    return this.all.filter((socket) => socket.readyState === WebSocket.OPEN).length;
  }
}
