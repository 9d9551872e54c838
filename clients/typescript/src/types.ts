import type { components, operations } from './schema.js';

type Schemas = components['schemas'];

/** One of some known strings, or another that a later release of the service adds. */
export type OpenEnded<Known extends string> = Known | (string & Record<never, never>);

/** An id. Pass one above 2^53 as a string or a bigint. Replies always give strings. */
export type Id = string | number | bigint;

/** An entity to ask about. Any row of a reply that names an entity is one. */
export interface EntityRef {
  entityType: string;
  entityId: Id;
}

export type Access = Schemas['Access'];
export type Audience = Schemas['Audience'];
export type BlockChange = Schemas['BlockChange'];
export type Changed = Schemas['Changed'];
export type CloseFriendChange = Schemas['CloseFriendChange'];
export type Counts = Schemas['Counts'];
export type Deletion = Schemas['Deletion'];
export type EarliestLikers = Schemas['EarliestLikers'];
export type EdgeRemoval = Schemas['EdgeRemoval'];
export type Entity = Schemas['Entity'];
export type EntityRow = Schemas['EntityRow'];
export type FollowChange = Schemas['FollowChange'];
export type FollowerRemoval = Schemas['FollowerRemoval'];
export type KnownErrorCode = Schemas['KnownErrorCode'];
export type LikeChange = Schemas['LikeChange'];
export type MuteChange = Schemas['MuteChange'];
export type NewPosts = Schemas['NewPosts'];
export type NotificationPage = Schemas['NotificationPage'];
export type NotificationRow = Schemas['Notification'];
export type NotificationSettings = Schemas['NotificationSettings'];
export type OwnedState = Schemas['OwnedState'];
export type PostedNotification = Schemas['PostedNotification'];
export type Problem = Schemas['Problem'];
export type Profile = Schemas['Profile'];
export type RepostChange = Schemas['RepostChange'];
export type State = Schemas['State'];
export type States = Schemas['States'];
export type Suggestion = Schemas['Suggestion'];
export type Suggestions = Schemas['Suggestions'];
export type TimelinePage = Schemas['TimelinePage'];
export type TimelineRow = Schemas['TimelineRow'];
export type UnreadCount = Schemas['UnreadCount'];
export type User = Schemas['User'];
export type UserRow = Schemas['UserRow'];
export type UserUpdate = Schemas['UserUpdate'];

/** One follow, like, dislike or repost to make or undo. */
export type Change = Omit<Schemas['Change'], 'entityId'> & EntityRef;
/** What the single route would answer. Only a failure has a `code`. */
export type ChangeResult = { status: number } & (((FollowChange | LikeChange | RepostChange) & { code?: undefined }) | Pick<Problem, 'code' | 'detail'>);

export type AppNotification = Omit<Schemas['AppNotification'], 'userId' | 'actorId' | 'entityId'> & { userId: Id; actorId?: Id; entityId?: Id };
export type EdgeKind = operations['removeEdges']['parameters']['query']['kind'];
export type EntityUpdate = Omit<Schemas['EntityUpdate'], 'ownerId' | 'publishedAt' | 'topics'> & {
  ownerId?: Id | null;
  publishedAt?: Date | string | null;
  /** Up to 10 entities, each as `TYPE:ID`, under which it is also listed. They have no effect on access. */
  topics?: readonly string[] | null;
};

export interface Leaderboard<Count extends 'likeCount' | 'followerCount' = 'likeCount'> {
  items: (Schemas['LeaderboardRow'] & Record<Count, number>)[];
}

export type SocialEvent = Omit<Schemas['Event'], 'type'> & { type: OpenEnded<Schemas['KnownEventType']> };
export type EventPage = Omit<Schemas['EventPage'], 'items'> & { items: SocialEvent[] };
export type Page<Row> = Omit<Schemas['UserPage'], 'items'> & { items: Row[] };
