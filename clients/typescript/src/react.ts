'use client';

import { createContext, createElement, type DependencyList, type ReactElement, type ReactNode } from 'react';
import { useCallback, useContext, useMemo, useState, useSyncExternalStore } from 'react';
import type { SocialClient } from './client.js';
import { timeText } from './ids.js';
import { Inbox } from './inbox.js';
import type { EntityTimelineOptions, List, NotificationOptions, PageOf, TimelineOptions } from './list.js';
import { type NewPostCount, NewPostCounter, type NewPostCounterOptions } from './newposts.js';
import { type ListSnapshot, PagedList } from './paged.js';
import type { SocialStore } from './store.js';
import { EntityTimeline, Timeline } from './timeline.js';
import { type Snapshot, UNLOADED } from './tracked.js';
import type { Id, NotificationPage, NotificationRow, Page, TimelinePage, TimelineRow } from './types.js';

/** What a hook's actions have in common: they never reject. A refusal is in `error` until the next action. */
interface Refusable {
  readonly error: unknown;
}

export interface FollowHook extends Snapshot, Refusable {
  readonly toggle: () => void;
}

export type RepostHook = FollowHook;

export interface LikeHook extends FollowHook {
  /** Likes with a reaction, or with none for `null`. */
  readonly react: (reaction: string | null) => void;
  readonly toggleDislike: () => void;
}

export interface ListHook<Row, Reply = Page<Row>> extends ListSnapshot<Row, Reply> {
  readonly loadMore: () => void;
  readonly refresh: () => void;
}

export interface NotificationsHook extends ListHook<NotificationRow, NotificationPage> {
  readonly unreadCount: number;
  /** Marks as read what has been loaded, and no later news. */
  readonly markRead: () => void;
  readonly markRowRead: (id: string) => void;
  /** Removes a row until its next news. */
  readonly remove: (id: string) => void;
}

const StoreContext = createContext<SocialStore | undefined>(undefined);

/** Gives a store to the hooks below it. Pass a new store when the user changes. */
export function SocialProvider({ store, children }: { store: SocialStore; children?: ReactNode }): ReactElement {
  return createElement(StoreContext.Provider, { value: store }, children);
}

/** Returns the provider's store, whose `client` has every route. */
export function useSocial(): SocialStore {
  const store = useContext(StoreContext);
  if (!store) throw new Error('the hooks of socialsvc-client need a <SocialProvider> above them');
  return store;
}

export function useLike(type: string, id: Id): LikeHook {
  const store = useSocial();
  const snapshot = useEntity(store, type, id);
  const [error, attempt] = useAttempt([store, type, id]);
  const actions = useMemo(
    () => ({
      toggle: () => attempt(store.toggleLike(type, id)),
      react: (reaction: string | null) => attempt(store.setReaction(type, id, reaction)),
      toggleDislike: () => attempt(store.toggleDislike(type, id)),
    }),
    [attempt, store, type, id],
  );
  return { ...snapshot, ...actions, error };
}

/** A follow of a user or a topic, a membership of a group, or a bookmark. */
export function useFollow(type: string, id: Id): FollowHook {
  const store = useSocial();
  const snapshot = useEntity(store, type, id);
  const [error, attempt] = useAttempt([store, type, id]);
  const toggle = useCallback(() => attempt(store.toggleFollow(type, id)), [attempt, store, type, id]);
  return { ...snapshot, toggle, error };
}

export function useRepost(type: string, id: Id): RepostHook {
  const store = useSocial();
  const snapshot = useEntity(store, type, id);
  const [error, attempt] = useAttempt([store, type, id]);
  const toggle = useCallback(() => attempt(store.toggleRepost(type, id)), [attempt, store, type, id]);
  return { ...snapshot, toggle, error };
}

/** Pages through a list, such as `(client) => client.followers('user', id)`. It starts afresh when `deps` change. */
export function useList<Row, Reply extends PageOf<Row>>(open: (client: SocialClient) => List<Row, Reply>, deps: DependencyList): ListHook<Row, Reply> {
  const { client } = useSocial();
  return usePages(useMemo(() => new PagedList<Row, Reply>(open(client)), [client, ...deps]));
}

/** The home timeline or, with `userId`, one user's. `useLike`, `useFollow` and `useRepost` have a row's state with no further read. */
export function useTimeline(options: TimelineOptions = {}): ListHook<TimelineRow, TimelinePage> {
  const store = useSocial();
  const { userId, sources, limit, types, since, likers } = options;
  const deps = [userId === undefined ? undefined : String(userId), sources?.join(), limit, types?.join(), timeText(since), likers];
  return usePages(useMemo(() => new Timeline(store, options), [store, ...deps]));
}

/** Like `useTimeline`, for a post's comments, a comment's replies, or the posts of a topic or a group. */
export function useEntityTimeline(type: string, id: Id, options: EntityTimelineOptions = {}): ListHook<TimelineRow, TimelinePage> {
  const store = useSocial();
  const { order, limit, types, since, likers } = options;
  const deps = [type, String(id), order, limit, types?.join(), timeText(since), likers];
  return usePages(useMemo(() => new EntityTimeline(store, type, id, options), [store, ...deps]));
}

/** Counts what others have added to a home timeline, given its `first?.marker` and its options. The timeline's `refresh` starts it from 0. */
export function useNewPosts(marker: string | undefined, options: NewPostCounterOptions = {}): NewPostCount {
  const { client } = useSocial();
  const { sources, types, intervalMs } = options;
  const { subscribe, get } = useMemo(() => {
    const counter = new NewPostCounter(client, marker, options);
    return { subscribe: (onChange: () => void) => counter.subscribe(onChange), get: () => counter.get() };
  }, [client, marker, sources?.join(), types?.join(), intervalMs]);
  return useSyncExternalStore(subscribe, get, get);
}

/** The user's inbox and the count for its badge, kept up to date. */
export function useNotifications({ limit, types }: NotificationOptions = {}): NotificationsHook {
  const { client } = useSocial();
  const inbox = useMemo(() => new Inbox(client, { limit, types }), [client, limit, types?.join()]);
  const pages = usePages(inbox);
  const [error, attempt] = useAttempt([inbox]);
  const actions = useMemo(
    () => ({
      markRead: () => attempt(inbox.markRead()),
      markRowRead: (id: string) => attempt(inbox.markRowRead(id)),
      remove: (id: string) => attempt(inbox.remove(id)),
    }),
    [attempt, inbox],
  );
  return { ...pages, ...actions, unreadCount: pages.first?.unreadCount ?? 0, error: error ?? pages.error };
}

function useEntity(store: SocialStore, type: string, id: Id): Snapshot {
  const subscribe = useCallback((onChange: () => void) => store.subscribe(type, id, onChange), [store, type, id]);
  return useSyncExternalStore(subscribe, () => store.get(type, id), () => UNLOADED);
}

function usePages<Row, Reply extends PageOf<Row>>(list: PagedList<Row, Reply>): ListHook<Row, Reply> {
  const { subscribe, get, ...actions } = useMemo(
    () => ({
      subscribe: (onChange: () => void) => list.subscribe(onChange),
      get: () => list.get(),
      loadMore: () => list.loadMore(),
      refresh: () => list.refresh(),
    }),
    [list],
  );
  return { ...useSyncExternalStore(subscribe, get, get), ...actions };
}

/** Keeps the failure of the last action, for as long as the hook is about the same thing. */
function useAttempt(deps: DependencyList): [unknown, (action: Promise<void>) => void] {
  const subject = useMemo(() => ({}), deps);
  const [failure, setFailure] = useState<{ subject: object; error: unknown }>();
  const attempt = useCallback(
    (action: Promise<void>) => {
      setFailure(undefined);
      action.catch((error: unknown) => setFailure({ subject, error }));
    },
    [subject],
  );
  return [failure?.subject === subject ? failure.error : undefined, attempt];
}
