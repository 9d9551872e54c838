// Generated from clients/typescript/src by "npm run generate". Do not edit.
export { SocialBackend } from './backend.js';
export { SocialClient } from './client.js';
export { SocialError } from './errors.js';
export { Inbox } from './inbox.js';
export { NewPostCounter } from './newposts.js';
export { PagedList } from './paged.js';
export { SocialStore } from './store.js';
export { EntityTimeline, Timeline } from './timeline.js';
