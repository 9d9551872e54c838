export interface ServerEvent {
  name: string;
  data: string;
}

/** Reads server-sent events from bytes that may be cut anywhere. Lines end in LF or CRLF. */
export class EventParser {
  /** Percent-encoded, so that `decodeURIComponent` can stand in for `TextDecoder`, which Hermes lacks. */
  #unfinishedLine = '';
  #name = '';
  #data: string[] = [];

  /** Returns the events that these bytes complete. */
  push(bytes: Uint8Array): ServerEvent[] {
    const encoded = Array.from(bytes, (byte) => `%${byte.toString(16).padStart(2, '0')}`).join('');
    const lines = (this.#unfinishedLine + encoded).split(/(?:%0d)?%0a/);
    this.#unfinishedLine = lines.pop() ?? '';
    const events = [];
    for (const line of lines.map(decodeURIComponent)) {
      const value = line.replace(/^[^:]*: ?/, '');
      if (line.startsWith('event:')) this.#name = value;
      if (line.startsWith('data:')) this.#data.push(value);
      if (line === '') {
        if (this.#data.length > 0) events.push({ name: this.#name, data: this.#data.join('\n') });
        this.#name = '';
        this.#data = [];
      }
    }
    return events;
  }
}
