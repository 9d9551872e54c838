import type { EntityTimelineOptions, List, TimelineOptions } from './list.js';
import { PagedList } from './paged.js';
import type { SocialStore } from './store.js';
import type { Id, TimelinePage, TimelineRow } from './types.js';

/** The home timeline or a user's, for a screen. Its rows seed the store, so their hearts need no read of their own. */
export class Timeline extends PagedList<TimelineRow, TimelinePage> {
  constructor(store: SocialStore, options?: TimelineOptions) {
    super(seeding(store, store.client.timeline(options)));
  }
}

/** The same for what is listed under an entity: comments, replies, or the posts of a topic or a group. */
export class EntityTimeline extends PagedList<TimelineRow, TimelinePage> {
  constructor(store: SocialStore, type: string, id: Id, options?: EntityTimelineOptions) {
    super(seeding(store, store.client.entityTimeline(type, id, options)));
  }
}

function seeding(store: SocialStore, list: List<TimelineRow, TimelinePage>): { page(cursor?: string): Promise<TimelinePage> } {
  return {
    async page(cursor) {
      let page = await list.page(cursor);
      const { marker } = page;
      // A page can be empty and not be the last, when much is hidden.
      while (page.items.length === 0 && page.nextCursor) page = await list.page(page.nextCursor);
      store.seed(page.items);
      return marker === undefined ? page : { ...page, marker };
    },
  };
}
