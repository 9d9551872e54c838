import { Deferred } from './deferred.js';
import { hasCode } from './errors.js';
import { keyOf, requestSized } from './ids.js';
import type { Transport } from './transport.js';
import type { Entity, State, States } from './types.js';

interface Read {
  entity: Entity;
  result: Deferred<State>;
}

/** Merges the reads of one tick into as few calls of `POST /v1/state` as hold them. */
export class StateReader {
  readonly #transport: Transport;
  readonly #likers: number | undefined;
  readonly #waiting = new Map<string, Read>();

  constructor(transport: Transport, likers?: number) {
    this.#likers = likers;
    this.#transport = transport;
  }

  read(entity: Entity): Promise<State> {
    if (this.#waiting.size === 0) queueMicrotask(() => this.#flush());
    const read = this.#waiting.get(keyOf(entity)) ?? { entity, result: new Deferred<State>() };
    this.#waiting.set(keyOf(entity), read);
    return read.result.promise;
  }

  #flush(): void {
    for (const reads of requestSized([...this.#waiting.values()])) void this.#send(reads);
    this.#waiting.clear();
  }

  async #send(reads: Read[]): Promise<void> {
    try {
      const body = { entities: reads.map((read) => read.entity), likers: this.#likers };
      const { items } = await this.#transport.json<States>({ method: 'POST', path: ['state'], body });
      items.forEach((state, i) => reads[i].result.resolve(state));
    } catch (error) {
      const types = new Set(reads.map((read) => read.entity.entityType));
      if (hasCode(error, 'unknown_entity_type') && types.size > 1) {
        // One caller's mistake must not fail the reads that happened to share its tick.
        for (const type of types) void this.#send(reads.filter((read) => read.entity.entityType === type));
      } else {
        for (const read of reads) read.result.reject(error);
      }
    }
  }
}
