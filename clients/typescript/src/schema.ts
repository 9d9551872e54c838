// Generated from api/openapi.yaml by "npm run generate". Do not edit.
export interface paths {
    "/v1/users/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read a profile
         * @description Public, for a private user and across a block too. A deactivated user's has no name, picture or counts, except for that
         *     user and the backend. `me` is an id like any other here; the caller's profile is at `/v1/me`.
         */
        get: operations["getUser"];
        /**
         * Register a user, and set its name, picture, privacy, deactivation and suspension
         * @description A field that is left out keeps its value, and `null` clears it. Unknown fields are 400.
         *
         *     *In the story, send both examples. Pick the same one in each menu.*
         */
        put: operations["putUser"];
        post?: never;
        /**
         * Delete a user
         * @description New edges from and to the user are refused at once. Its edges, counts, name and ownerships are then removed in
         *     the background; what it owned keeps its likes. A marker stays, and so do events until they age out.
         *     What it owned gets the `audience` `owner` if the user was deactivated, or was private and it had none.
         */
        delete: operations["deleteUser"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/entities/{type}/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read an entity's owner, audience and counts
         * @description It answers as the `PUT` does, and changes nothing.
         */
        get: operations["getEntity"];
        /**
         * Register an entity, and say whose it is, where it belongs and who may see it
         * @description The likes that the entity already has move to the new owner. A field that is left out keeps its value, and `null`
         *     clears it. A user's owner can only be that user, and a user takes no `audience`. Naming a deleted owner is 410.
         *     Unknown fields are 400.
         *
         *     A new owner can make an entity with no `audience` public. With `ownerId: null` it gets the audience `owner` if its owner
         *     was deactivated, or was private and it has none, unless the same call names an `audience`.
         *
         *     *In the story, send all three examples. Pick the same one in each menu.*
         */
        put: operations["putEntity"];
        post?: never;
        /**
         * Delete an entity
         * @description New edges to it are refused at once. Its edges, counts and owner are then removed in the background, and its
         *     likes leave the owner's total. A marker stays, and so do events until they age out.
         *     Its descendants are hidden until it is restored.
         */
        delete: operations["deleteEntity"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/deletions/{type}/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read how far a deletion is
         * @description 404 for something that has not been deleted.
         */
        get: operations["getDeletion"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/access": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Ask whether a user may see up to 100 entities, and why
         * @description Call it before your app shows content, and show only the rows with `canView`. It changes nothing. Where that user's own
         *     read would be 503, the whole call is.
         */
        post: operations["checkAccess"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/follows/{type}/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description `user` for follows, or another type's name for bookmarks. A type's code also works.
                 * @example user
                 */
                type: components["parameters"]["FollowedType"];
                /**
                 * @description The entity's id.
                 * @example bob
                 */
                id: components["parameters"]["FollowedId"];
            };
            cookie?: never;
        };
        /**
         * Read the follower count, and whether the caller follows
         * @description Public, for bookmarks too.
         */
        get: operations["getFollowState"];
        /**
         * Follow a user or bookmark an entity
         * @description A follow of a private user, or of another's group (an entity with the audience `members`), becomes a request: the reply has
         *     `hasFollowed: false` and `hasRequested: true`. Only follows of users and requests to them count towards `--max-following`.
         */
        put: operations["follow"];
        post?: never;
        /**
         * Undo a follow or bookmark, leave a group, or withdraw a request
         * @description Succeeds whether or not the edge exists. The count of a deleted entity reads 0.
         */
        delete: operations["unfollow"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/follows/{type}/{id}/followers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List an entity's followers
         * @description Public for the types in `--public-follows`, which by default is `user`. For other types, the backend only, and a group's owner and members.
         *     A user can always read its own followers, and an outsider can never read a private user's.
         */
        get: operations["listFollowers"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/me/requests": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the follow requests that wait for the caller
         * @description A block removes the requests between two users, and going public accepts them all in the background.
         *
         *     *In the story, `carol` first sends `PUT /v1/follows/user/alice`.*
         */
        get: operations["listRequests"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/me/followers/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The follower's id.
                 * @example carol
                 */
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        get?: never;
        /**
         * Accept a follow request
         * @description The follow has the time of its acceptance. If that user already follows the caller, `changed` is false.
         */
        put: operations["acceptFollower"];
        post?: never;
        /**
         * Remove one of the caller's followers, or reject a request
         * @description A follower is also taken off the close friends. That user can follow or ask again. To prevent it, block the user.
         */
        delete: operations["removeFollower"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/follows/{type}/{id}/requests": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List those who have asked to join a group, or to follow a user
         * @description For the owner and the backend. An entity that loses the audience `members` drops its requests in the background.
         *
         *     *In the story, `dave` first sends `PUT /v1/follows/group/7`.*
         */
        get: operations["listRequestsTo"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/follows/{type}/{id}/followers/{userId}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The group's type, or `user`.
                 * @example group
                 */
                type: components["parameters"]["OwnedType"];
                /**
                 * @description The group's or the user's id.
                 * @example 7
                 */
                id: components["parameters"]["OwnedId"];
                /**
                 * @description Who has asked or follows.
                 * @example dave
                 */
                userId: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        get?: never;
        /**
         * Accept a request to join a group, or to follow a user
         * @description For the owner, unless they are suspended or deactivated, and the backend. If that user is a member already, `changed` is false.
         *     It is 404 for an entity that is neither a group nor a user. A block with the owner still hides the group from a member.
         */
        put: operations["acceptMember"];
        post?: never;
        /**
         * Remove a member of a group or a user's follower, or reject a request
         * @description For the owner and the backend. Only the backend can remove a bookmark. That user can ask again.
         */
        delete: operations["removeMember"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/likes/{type}/{id}/toggle": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Like an entity, or undo the like
         * @description The flip is atomic, so concurrent toggles alternate. Send an `Idempotency-Key` if you might retry.
         *     An offline queue should use `POST /v1/changes` instead, which can keep its taps in order.
         *
         *     *In the story, `carol` first sends `PUT /v1/likes/post/42`.*
         */
        post: operations["toggleLike"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/likes/{type}/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description An entity type's name, in any letter case, or its code. The default types are `post=1,comment=2,user=3,question=4`.
                 * @example post
                 */
                type: components["parameters"]["Type"];
                /**
                 * @description The entity's id.
                 * @example 42
                 */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        /**
         * Read the like count, and whether the caller likes
         * @description Public. For a screen of entities, `POST /v1/state` reads up to 100 at once.
         */
        get: operations["getLikeState"];
        /**
         * Like an entity, or change the like's reaction
         * @description The like also counts towards the owner's `likesReceived`, and replaces the caller's dislike. Users can like what they own.
         *
         *     Changing the reaction keeps the like's time and place, and `null` clears it. With no body, or a JSON object
         *     without `reaction`, the reaction stays as it is. Any other body is 400.
         */
        put: operations["like"];
        post?: never;
        /**
         * Undo a like
         * @description Succeeds whether or not the like exists. The count of a deleted entity reads 0.
         */
        delete: operations["unlike"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/likes/{type}/{id}/earliest": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the first users to like an entity
         * @description For those who may list the entity's likers. The order is that in which the likes were committed. Who undoes a like
         *     and likes again goes to the back.
         */
        get: operations["listEarliestLikers"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/likes/{type}/{id}/likers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List an entity's likers
         * @description Public, unless the entity is hidden. For the types in `--private-likers`, only the owner and the backend may read it.
         *     With `known=true` it is "liked by people you follow".
         */
        get: operations["listLikers"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/dislikes/{type}/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description An entity type's name or code.
                 * @example comment
                 */
                type: components["parameters"]["DislikedType"];
                /**
                 * @description The entity's id.
                 * @example 7
                 */
                id: components["parameters"]["DislikedId"];
            };
            cookie?: never;
        };
        get?: never;
        /**
         * Dislike an entity
         * @description For the types in `--dislikes`. It replaces the caller's like in the same step. Dislikes do not touch
         *     `likesReceived` or leaderboards, and blocks stop them as they stop likes.
         */
        put: operations["dislike"];
        post?: never;
        /**
         * Undo a dislike
         * @description Succeeds whether or not the dislike exists, and on any type.
         */
        delete: operations["undislike"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/dislikes/{type}/{id}/dislikers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List an entity's dislikers
         * @description No route tells a user who disliked something.
         *
         *     *In the story, `spammer` first sends `PUT /v1/dislikes/comment/7`.*
         */
        get: operations["listDislikers"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reposts/{type}/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description An entity type's name, in any letter case, or its code. The default types are `post=1,comment=2,user=3,question=4`.
                 * @example post
                 */
                type: components["parameters"]["Type"];
                /**
                 * @description The entity's id.
                 * @example 42
                 */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        get?: never;
        /**
         * Repost an entity
         * @description If it is published, it comes in the caller's timeline and their followers', for those who may see it and do not have it
         *     already. It needs what a like needs. A user cannot be reposted.
         */
        put: operations["repost"];
        post?: never;
        /**
         * Undo a repost
         * @description Succeeds whether or not the repost exists.
         */
        delete: operations["unrepost"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reposts/{type}/{id}/reposters": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List those who have reposted an entity
         * @description For those who may list its likers.
         */
        get: operations["listReposters"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/leaderboards/{type}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the most liked, most followed or trending entities of a type
         * @description For the backend only, because it reveals ids, unless the type is in `--public-leaderboards`. Use `--registered-only` with that, or a user can put any
         *     text on the board by liking an invented id. For anyone else it leaves
         *     out what is not public, what the caller may not see, and suspended users with their entities. It examines at most 1,000 rows, so it may be short.
         *
         *     An entity is ranked by its own likes: a user's rank leaves out the likes of what it owns.
         */
        get: operations["getLeaderboard"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/me": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read the caller's profile
         * @description Its `followingByType` includes the caller's bookmarks, and `requestCount` says how many requests wait.
         */
        get: operations["getMe"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/me/suggestions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List users whom the caller might follow
         * @description Never the caller, or someone followed, asked, muted, dismissed, lately unfollowed, removed or rejected, blocked in either direction, suspended, deactivated or deleted.
         *     It draws only on lists that the caller could read. With too little to go on, it fills up with the caller's followers and
         *     then, if `user` is in `--public-leaderboards`, with the most followed.
         *
         *     *In the story, `bob` first sends `PUT /v1/follows/user/erin`.*
         */
        get: operations["listSuggestions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/me/suggestions/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Dismiss a suggestion
         * @description It stays away for 90 days, which a repeat does not extend. A user's last 1,000 dismissals are kept.
         */
        delete: operations["dismissSuggestion"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{id}/follows/{type}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List whom a user follows, or its bookmarks of one type
         * @description Public for the types in `--public-follows`, which by default is `user`. For other types, that user and the backend only.
         *     An outsider can read none of a private user's.
         */
        get: operations["listFollows"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{id}/likes/{type}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a user's likes of one type
         * @description For that user and the backend only.
         */
        get: operations["listLikes"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{id}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Download a user's data
         * @description For that user and the backend only. It streams what `socialsvc export --user` writes.
         */
        get: operations["exportUser"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{id}/edges": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Remove a user's own edges of one kind
         * @description Each call removes up to 1,000, of every type, so repeat it while `more` is true. Their events have the reason `moderation`. A parameter that is unknown, repeated or empty is refused, so that a slip cannot remove more than was meant.
         */
        delete: operations["removeEdges"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/changes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Make up to 100 follows, likes, dislikes and reposts in one call
         * @description One change's failure is not another's. Changes to one entity apply in order, and each counts against the rate limit.
         *     Each that makes an edge also counts against the daily limits. If a row is 429, the reply has `Retry-After`.
         *     Sending a batch again changes nothing, unless it changes one entity twice without a `sequence`.
         *
         *     Give each change a `source` and a `sequence`, and for an hour a late or repeated batch cannot undo a later one. The service
         *     remembers the highest `sequence` that got 200 for each user, source and entity, with likes and dislikes together and each other kind
         *     apart. A change whose `sequence` is not higher gets the present state and `changed: false`.
         */
        post: operations["applyChanges"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/state": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Read the counts and the caller's edges for up to 100 entities
         * @description Public, and changes nothing. An unknown entity gives a row of zeros, and a deleted one has `isHidden` and `isDeleted` too, so one never fails the rest.
         */
        post: operations["getStates"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/me/timeline": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List what the caller and those whom they follow have published
         * @description Newest first, without muted users. It has every such entity that `/v1/access` would let the caller see, and no other.
         *     A new follow brings that user's whole history. With `--max-following 0`, it draws on the newest 10,000 follows.
         */
        get: operations["getHomeTimeline"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/me/timeline/new": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Count what others have published or reposted since a first page was read
         * @description It counts up to 100 entities that are now in that timeline. What matters is when the write arrived, so it includes one that is
         *     dated as early as the page's top row, or up to two minutes before the page was read. It is cheap enough to poll.
         *
         *     *In the story, `bob` first sends `PUT /v1/reposts/comment/7`.*
         */
        get: operations["countNewPosts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/entities/{type}/{id}/timeline": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a post's comments, or the posts of a topic or a group
         * @description It has the entities with this `parent` or topic that the caller may see, without those of muted users.
         */
        get: operations["getEntityTimeline"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{id}/timeline": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List what one user has published
         * @description Newest first, with only what the caller may see. It is public even if that user is private, and is refused across a block
         *     or if they are deactivated.
         */
        get: operations["getUserTimeline"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/socket": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Watch entities and the inbox over one WebSocket
         * @description A WebSocket of JSON text messages: `SocketRequest` from the client, and `SocketMessage` from the service. It counts
         *     towards `--max-watchers` and obeys `--cors-origins`. The upgrade needs no credential, and the URL takes none.
         *
         *     | From | `type` | With | Meaning |
         *     |---|---|---|---|
         *     | client | `auth` | `token` | Signs in, or renews the same user's token. Until then, and once it expires, the socket is a visitor's. |
         *     | client | `watch`, `unwatch` | `entities` | Up to 1,000 at a time on one socket. |
         *     | service | `ready` | `userId` | Answers `auth`. |
         *     | service | `state` | the fields of `State` | For each newly watched entity, and when the user's own edge to it changes, on any device. |
         *     | service | `counts` | the fields of `Counts` | After other changes. |
         *     | service | `unread` | `unreadCount` | After `ready`, on news and on marking read. Other falls show at the next read. |
         *     | service | `error` | `code`, `detail` | The socket stays open if it can. |
         *
         *     A `watch` that is refused adds nothing, and one of an entity that is already watched sends nothing. A message is at most
         *     512 KiB. A socket takes 50 messages a second and 200 at once, and each 4 KiB counts as one more. When the token
         *     expires, the service sends the error `token_expired`. It pings every 15 seconds, and drops a client that does not answer.
         *
         *     With `--require-auth`, only `auth` is accepted first. The socket closes after 10 seconds without it, and when its token expires.
         */
        get: operations["openSocket"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/live": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Watch the counts of up to 100 entities
         * @description Public. A stream of server-sent events named `counts`, whose data is a `Counts` object: one for each entity on
         *     connecting, and more as counts change. Changes that come close together may arrive as one event. A comment line
         *     is sent at least every 15 seconds. After a break, just connect again.
         *
         *     A browser allows six HTTP/1.1 connections to a host, so pages should prefer `/v1/socket`.
         *     To see the stream, run `curl -N 'http://127.0.0.1:8080/v1/live?entity=post:42'`.
         */
        get: operations["watchCounts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/me/notifications": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the caller's notifications, latest news first
         * @description | `type` | One row for | Its entity | Actors |
         *     |---|---|---|---|
         *     | `like`, `repost` | each entity, while the caller owns it | that one | its present likers, or reposters, but the owner |
         *     | `follow` | each UTC day | the caller | those who followed on that day and still do |
         *     | `request` | the caller, and each group that they own | that one | those who are waiting |
         *     | `accepted` | each user or group that accepted, while the follow lasts and the group shows | that one | that user, or the group's owner if it has one |
         *     | the app's own | each type and entity; or each post that has no entity | that one, if any | the last 100 who were posted, if any |
         *
         *     News moves its row to the top and makes it unread. What was undone, removed or deleted is gone from a row, and a
         *     row with no actor to show is gone too. A user keeps up to 500 rows, for 90 days each.
         *
         *     *In the story, `dave` first sends `PUT /v1/follows/user/alice`.*
         */
        get: operations["listNotifications"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/me/notifications/unread": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Count the caller's unread notifications
         * @description For a badge. `/v1/socket` sends the same count as news arrives.
         */
        get: operations["getUnreadCount"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/me/notifications/read": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Mark notifications as read
         * @description With a `marker`, it marks what that reply could show, and no later news. With none, it marks everything.
         */
        put: operations["markRead"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/me/notifications/{id}/read": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Mark one notification as read
         * @description Its next news makes it unread again. An id that is not in the caller's inbox changes nothing.
         */
        put: operations["markRowRead"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/me/notifications/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Remove one notification
         * @description It comes back with its next news. An id that is not in the caller's inbox changes nothing.
         */
        delete: operations["removeNotification"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/me/notifications/settings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read the caller's notification settings
         * @description It lists only the types that are not `on`.
         */
        get: operations["getNotificationSettings"];
        /**
         * Turn types of notification on, silent or off
         * @description A type that is left out keeps its setting. At most 50 types can be other than `on`.
         */
        put: operations["putNotificationSettings"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/notifications": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Post one of the app's own notifications
         * @description Those of one type and entity share a row. There is no news from oneself, or from someone who is muted, in a block with the user, suspended or deactivated.
         *     It is shown, counted and pushed only while the user may see the entity, or that is unregistered, and its owner is not suspended.
         */
        post: operations["notify"];
        /**
         * Take back one of the app's own notifications
         * @description The actor leaves the row, and the row goes with its last actor.
         */
        delete: operations["retractNotification"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/blocks/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The other user's id.
                 * @example spammer
                 */
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        get?: never;
        /**
         * Block a user
         * @description Ends the follows, requests and close friends between the two users, both ways. Until it is undone, each is an outsider to the
         *     other and to everything that the other owns. Profiles still answer, and earlier likes and bookmarks stay.
         */
        put: operations["block"];
        post?: never;
        /**
         * Undo a block
         * @description The follows that the block ended do not come back.
         */
        delete: operations["unblock"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/blocks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the users whom the caller has blocked
         * @description No route lists who has blocked the caller.
         */
        get: operations["listBlocks"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/mutes/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The other user's id.
                 * @example chatterbox
                 */
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        get?: never;
        /**
         * Mute a user
         * @description That user's acts make no news for the caller, and it is left out of `actors`, `likers` in state rows and suggestions.
         *     Its posts leave the caller's home timeline. Nothing else changes, and it is not told.
         */
        put: operations["mute"];
        post?: never;
        /**
         * Undo a mute
         * @description Succeeds whether or not the mute exists.
         */
        delete: operations["unmute"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/mutes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the users whom the caller has muted
         * @description No route lists who has muted the caller.
         */
        get: operations["listMutes"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/me/close-friends/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The friend's id.
                 * @example bob
                 */
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        get?: never;
        /**
         * Add a user to the caller's close friends
         * @description They can then see the caller's entities whose `audience` is `close_friends`. They need not follow the caller, and are not told.
         */
        put: operations["addCloseFriend"];
        post?: never;
        /**
         * Take a user off the caller's close friends
         * @description Succeeds whether or not they were on the list.
         */
        delete: operations["removeCloseFriend"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/me/close-friends": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the caller's close friends
         * @description No route says whose close friend the caller is.
         */
        get: operations["listCloseFriends"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read the changes, oldest first
         * @description Every edge that is made or removed gives one event, also when a block or a deletion removes it, and so does each change to a
         *     user or an entity. Repeated writes, imports and repairs give none. An acceptance is `request.deleted` and then `follow.created`.
         *     The events of one entity are in order. A webhook's body holds the same `items`, and `previousId`.
         */
        get: operations["listEvents"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/healthz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Check that the process answers
         * @description It does not touch the store, so use it as a liveness probe. `HEAD` works too.
         */
        get: operations["getHealth"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/readyz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Check that the store answers
         * @description The status is `degraded` while only some partitions answer, while a master is read-only or has fewer replicas than
         *     `--wait-replicas` requires, while notifications or trending have been stuck for a minute,
         *     and after a loss of data until `socialsvc check --repair` has run.
         *     When no partition answers, or during `--shutdown-delay`, the reply is 503. `HEAD` works too.
         */
        get: operations["getReadiness"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read this instance's metrics
         * @description For the backend, or for a scraper with a `--metrics-key`, which opens no other route. Either key goes in `X-API-Key` or in `Authorization: Bearer KEY`.
         */
        get: operations["getMetrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/openapi.yaml": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read this description
         * @description The OpenAPI 3.0 file of the running release, for generating clients.
         */
        get: operations["getOpenAPI"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /**
         * @description 1 to 255 bytes of UTF-8 with no control characters, other than `.` and `..`. Case matters. Percent-encode it once in a path.
         * @example 42
         */
        Id: string;
        /**
         * @description A user's id, under the same rules as any other id.
         * @example bob
         */
        UserId: string;
        /**
         * @description The name of an entity type.
         * @example post
         */
        TypeName: string;
        /**
         * Format: int64
         * @example 1
         */
        Count: number;
        /**
         * Format: int64
         * @description Never falls, and rises with each change to the entity. The counts beside it include every change up to it.
         * @example 1790000000000000
         */
        Version: number;
        /**
         * Format: date-time
         * @description In UTC, with six fractional digits.
         * @example 2026-09-21T14:13:20.000000Z
         */
        Time: string;
        /**
         * @description Left out when unset. Show it as text and never as markup.
         * @example Bob
         */
        Name: string;
        /**
         * @description Left out when unset.
         * @example https://example.com/bob.png
         */
        AvatarUrl: string;
        /** @description Pass it as `cursor` to get the next page. The last page has none. */
        NextCursor: string;
        /**
         * @description A like's reaction, as `--reactions` spells it.
         * @example love
         */
        Reaction: string;
        /** @description Each reaction in use, with its count. `likeCount` counts every like, with a reaction or without. */
        Reactions: {
            [key: string]: components["schemas"]["Count"];
        };
        /** @description The caller is an outsider, or the entity was deleted, so the counts read as zero. Drop the counts that you hold when this comes or goes. */
        IsHidden: boolean;
        /** @description Only this user and the backend are then given their name, picture and counts. */
        IsDeactivated: boolean;
        /**
         * @description Who may see an entity's counts and lists, and add edges to it, beside the backend: everyone, the owner's followers,
         *     the owner's close friends, the entity's own followers, or only the owner, who always may. Unset, it is `public`, or for an
         *     entity with no `parent` it is `followers` while the owner is private. Only those who may see a parent may see its children.
         * @enum {string}
         */
        Audience: "public" | "followers" | "close_friends" | "members" | "owner";
        /**
         * @description An entity, as `TYPE:ID`.
         * @example post:42
         */
        Ref: string;
        Places: {
            parent?: components["schemas"]["Ref"];
            topics?: components["schemas"]["Ref"][];
        };
        Entity: {
            entityType: components["schemas"]["TypeName"];
            entityId: components["schemas"]["Id"];
        };
        Changed: {
            /** @description False when things were already so. */
            changed: boolean;
        };
        FollowState: components["schemas"]["Entity"] & {
            hasFollowed: boolean;
            /** @description The caller's follow request is waiting. */
            hasRequested?: boolean;
            isHidden?: components["schemas"]["IsHidden"];
            followerCount: components["schemas"]["Count"];
            version: components["schemas"]["Version"];
        };
        FollowChange: components["schemas"]["FollowState"] & components["schemas"]["Changed"];
        FollowerRemoval: components["schemas"]["Changed"] & {
            followerCount: components["schemas"]["Count"];
            version: components["schemas"]["Version"];
        };
        LikeState: components["schemas"]["Entity"] & {
            hasLiked: boolean;
            likeCount: components["schemas"]["Count"];
            reaction?: components["schemas"]["Reaction"];
            hasDisliked?: boolean;
            reactions?: components["schemas"]["Reactions"];
            dislikeCount?: components["schemas"]["Count"];
            isHidden?: components["schemas"]["IsHidden"];
            version: components["schemas"]["Version"];
        };
        LikeChange: components["schemas"]["LikeState"] & components["schemas"]["Changed"];
        RepostChange: components["schemas"]["Entity"] & components["schemas"]["Changed"] & {
            hasReposted: boolean;
            repostCount: components["schemas"]["Count"];
            isHidden?: components["schemas"]["IsHidden"];
            version: components["schemas"]["Version"];
        };
        BlockChange: {
            userId: components["schemas"]["UserId"];
            hasBlocked: boolean;
        } & components["schemas"]["Changed"];
        MuteChange: components["schemas"]["Changed"] & {
            userId: components["schemas"]["UserId"];
            hasMuted: boolean;
        };
        CloseFriendChange: components["schemas"]["Changed"] & {
            userId: components["schemas"]["UserId"];
            isCloseFriend: boolean;
        };
        /**
         * @description With no `userId`, it asks about a visitor.
         * @example {
         *       "userId": "alice",
         *       "entities": [
         *         {
         *           "entityType": "post",
         *           "entityId": "42"
         *         },
         *         {
         *           "entityType": "comment",
         *           "entityId": "7"
         *         },
         *         {
         *           "entityType": "post",
         *           "entityId": "99"
         *         }
         *       ]
         *     }
         */
        AccessQuery: {
            userId?: components["schemas"]["UserId"];
            entities: components["schemas"]["Entity"][];
        };
        Access: components["schemas"]["Entity"] & {
            canView: boolean;
            /** @description `canView`, and the user is signed in and not suspended, deactivated or deleted. It is false for an owner whom an ancestor refuses. Check it before you accept a comment. */
            canAct?: boolean;
            /** @description The ancestor, as `TYPE:ID`, that has refused the user. The `reason` is then that ancestor's. */
            ancestor?: string;
            /**
             * @description The first of these that applies. Later releases may add more, so decide by `canView`.
             *
             *     | `reason` | `canView` | When |
             *     |---|---|---|
             *     | `deleted` | false | The entity was deleted. |
             *     | `unregistered` | false | The backend has never registered or imported it. Users need no registration. |
             *     | `owner` | true | The user owns it. |
             *     | `deactivated` | false | Its owner is deactivated. |
             *     | `blocked` | false | The user blocks its owner, or the owner blocks them. |
             *     | `public`, `follower`, `close_friend`, `member` | true | Its audience admits the user in that way. |
             *     | `private` | false | Anything else. |
             */
            reason: string;
        };
        AccessList: {
            items: components["schemas"]["Access"][];
        };
        Counts: components["schemas"]["Entity"] & {
            likeCount: components["schemas"]["Count"];
            followerCount: components["schemas"]["Count"];
            reactions?: components["schemas"]["Reactions"];
            dislikeCount?: components["schemas"]["Count"];
            isHidden?: components["schemas"]["IsHidden"];
            repostCount?: components["schemas"]["Count"];
            /**
             * Format: int64
             * @description The length of the entity's own timeline, hidden entries included. A user has none.
             */
            childCount?: number;
            /** @description The entity was deleted. It is then also hidden. */
            isDeleted?: boolean;
            version: components["schemas"]["Version"];
        };
        State: components["schemas"]["Counts"] & {
            hasLiked: boolean;
            hasFollowed: boolean;
            /** @description The caller's follow request is waiting. */
            hasRequested?: boolean;
            reaction?: components["schemas"]["Reaction"];
            hasDisliked?: boolean;
            hasReposted?: boolean;
            /** @description Only when `likers` was asked for and there is one to show. */
            likers?: components["schemas"]["UserRow"][];
        };
        OwnedState: components["schemas"]["State"] & components["schemas"]["Places"] & {
            audience?: components["schemas"]["Audience"];
            ownerId?: components["schemas"]["UserId"];
            publishedAt?: components["schemas"]["Time"];
        };
        TimelineRow: components["schemas"]["State"] & components["schemas"]["Places"] & {
            publishedAt: components["schemas"]["Time"];
            owner?: components["schemas"]["User"];
            repostedAt?: components["schemas"]["Time"];
            repostedBy?: components["schemas"]["User"];
        };
        /** @description One call passes over at most 1,000 entities that it must leave out, so a page can be short or empty and still have a `nextCursor`. */
        TimelinePage: {
            items: components["schemas"]["TimelineRow"][];
            /** @description On the first page of a home timeline, for `/v1/me/timeline/new`. */
            marker?: string;
            nextCursor?: components["schemas"]["NextCursor"];
        };
        NewPosts: {
            count: number;
        };
        States: {
            items: components["schemas"]["State"][];
        };
        Profile: {
            userId: components["schemas"]["UserId"];
            name?: components["schemas"]["Name"];
            avatarUrl?: components["schemas"]["AvatarUrl"];
            followerCount: components["schemas"]["Count"];
            /**
             * Format: int64
             * @description How many users this one follows.
             * @example 2
             */
            followingCount: number;
            /**
             * @description Follows by the name of their type, for the types whose list the caller may read.
             * @example {
             *       "user": 2
             *     }
             */
            followingByType: {
                [key: string]: components["schemas"]["Count"];
            };
            /**
             * Format: int64
             * @description The likes of this user and of all that it owns.
             * @example 7
             */
            likesReceived: number;
            /** @description The caller follows this user. */
            hasFollowed: boolean;
            /** @description This user follows the caller. */
            followsYou: boolean;
            /** @description The caller has blocked this user. */
            hasBlocked: boolean;
            /** @description The caller has muted this user. */
            hasMuted?: boolean;
            /** @description The caller's follow request is waiting. */
            hasRequested?: boolean;
            /** @description This user's request waits for the caller. */
            requestedYou?: boolean;
            /** @description Follows of this user need its acceptance. */
            isPrivate?: boolean;
            isDeactivated?: components["schemas"]["IsDeactivated"];
            /** @description This user is among the caller's close friends. */
            isCloseFriend?: boolean;
            /**
             * Format: int64
             * @description The requests that wait, in `/v1/me`.
             */
            requestCount?: number;
            /**
             * Format: date-time
             * @description Only this user and the backend see it.
             */
            suspendedUntil?: string;
            version: components["schemas"]["Version"];
        };
        User: {
            userId: components["schemas"]["UserId"];
            name?: components["schemas"]["Name"];
            avatarUrl?: components["schemas"]["AvatarUrl"];
            /** @description Follows of this user need its acceptance. */
            isPrivate?: boolean;
            /** @description The caller follows this user. */
            hasFollowed: boolean;
            /** @description This user follows the caller. */
            followsYou?: boolean;
            /** @description The caller's follow request is waiting. */
            hasRequested?: boolean;
            /** @description The caller has blocked this user. */
            hasBlocked?: boolean;
            /** @description The caller has muted this user. */
            hasMuted?: boolean;
            /** @description This user is among the caller's close friends. */
            isCloseFriend?: boolean;
            isDeactivated?: components["schemas"]["IsDeactivated"];
        };
        UserRow: components["schemas"]["User"] & {
            createdAt: components["schemas"]["Time"];
            reaction?: components["schemas"]["Reaction"];
        };
        EntityRow: components["schemas"]["Entity"] & {
            createdAt: components["schemas"]["Time"];
            reaction?: components["schemas"]["Reaction"];
        };
        /** @description A `UserRow` when the type is `user`, and an `EntityRow` otherwise. */
        TargetRow: {
            createdAt: components["schemas"]["Time"];
            reaction?: components["schemas"]["Reaction"];
            entityType?: components["schemas"]["TypeName"];
            entityId?: components["schemas"]["Id"];
            userId?: components["schemas"]["UserId"];
            name?: components["schemas"]["Name"];
            avatarUrl?: components["schemas"]["AvatarUrl"];
            isPrivate?: boolean;
            hasFollowed?: boolean;
            followsYou?: boolean;
            hasRequested?: boolean;
            hasBlocked?: boolean;
            hasMuted?: boolean;
            isCloseFriend?: boolean;
            isDeactivated?: components["schemas"]["IsDeactivated"];
        };
        TargetPage: {
            items: components["schemas"]["TargetRow"][];
            total: components["schemas"]["Count"];
            nextCursor?: components["schemas"]["NextCursor"];
        };
        UserPage: {
            items: components["schemas"]["UserRow"][];
            total: components["schemas"]["Count"];
            nextCursor?: components["schemas"]["NextCursor"];
        };
        EntityPage: {
            items: components["schemas"]["EntityRow"][];
            total: components["schemas"]["Count"];
            nextCursor?: components["schemas"]["NextCursor"];
        };
        EarliestLikers: {
            items: components["schemas"]["UserRow"][];
            total: components["schemas"]["Count"];
        };
        LeaderboardRow: components["schemas"]["Entity"] & {
            /**
             * Format: int64
             * @description With `by=likes`.
             */
            likeCount?: number;
            /**
             * Format: int64
             * @description With `by=followers`.
             */
            followerCount?: number;
            /**
             * Format: int64
             * @description With a `window`.
             */
            recentCount?: number;
        };
        Leaderboard: {
            items: components["schemas"]["LeaderboardRow"][];
        };
        Suggestion: components["schemas"]["User"] & {
            /** @description People whom the caller follows and who follow this user. */
            followedBy: components["schemas"]["User"][];
            followedByCount: components["schemas"]["Count"];
        };
        Suggestions: {
            items: components["schemas"]["Suggestion"][];
        };
        /** @description Any JSON object of up to 1 KiB. It may hold what users wrote, so show it as text and never as markup. */
        NotificationData: {
            [key: string]: unknown;
        };
        /**
         * @example {
         *       "types": {
         *         "like": "silent",
         *         "digest": "off"
         *       }
         *     }
         */
        NotificationSettings: {
            /** @description By the type of row. `on` is the default, `silent` makes rows but no `notification.created`, and `off` makes no news. */
            types: {
                [key: string]: "on" | "silent" | "off";
            };
        };
        PostedNotification: components["schemas"]["Changed"] & {
            /** @description The new row's id, if the notification has no entity. */
            id?: string;
        };
        /** @description One of the app's own can lack an entity, or actors. It has its latest `data` while the actor who sent that may be shown. */
        Notification: {
            entityType?: components["schemas"]["TypeName"];
            entityId?: components["schemas"]["Id"];
            data?: components["schemas"]["NotificationData"];
            /** @description Opaque. It stays the same as the row changes. */
            id: string;
            /** @description `like`, `repost`, `follow`, `request`, `accepted` or one of the app's own. */
            type: string;
            /** @description The entity's parent, as `TYPE:ID`. */
            parent?: string;
            /** @description Newest first. Never someone who is muted, in a block with the caller, suspended or deactivated. */
            actors: components["schemas"]["UserRow"][];
            actorCount: components["schemas"]["Count"];
            isUnread: boolean;
            updatedAt: components["schemas"]["Time"];
        };
        UnreadCount: {
            /** @description Unread rows, counted up to 100. */
            unreadCount: number;
        };
        NotificationPage: components["schemas"]["UnreadCount"] & {
            items: components["schemas"]["Notification"][];
            /** @description Opaque. Send it to `/v1/me/notifications/read` once the user has seen this page. */
            marker: string;
            nextCursor?: components["schemas"]["NextCursor"];
        };
        /** @example {} */
        ReadMark: {
            /** @description The `marker` of a page of notifications. */
            marker?: string;
        };
        /**
         * @description Any but `like`, `follow`, `request` and `accepted`. Rows of the type `repost` stay apart from the service's own, and share their setting.
         * @example comment
         */
        AppNotificationType: string;
        /**
         * @description `userId` gets it, and `actorId` acted. With no actor it is a notice from the app itself, and is always news. With no
         *     entity it gets a row of its own.
         * @example {
         *       "userId": "alice",
         *       "type": "mention",
         *       "actorId": "carol",
         *       "entityType": "comment",
         *       "entityId": "7",
         *       "data": {
         *         "text": "Ask Alice"
         *       }
         *     }
         */
        AppNotification: {
            data?: components["schemas"]["NotificationData"];
            userId: components["schemas"]["UserId"];
            type: components["schemas"]["AppNotificationType"];
            actorId?: components["schemas"]["UserId"];
            entityType?: components["schemas"]["TypeName"];
            entityId?: components["schemas"]["Id"];
            /** @description Shows it to a user who is outside the entity's audience. Blocks, deactivation and suspension still apply. */
            isInvitation?: boolean;
        };
        /**
         * @example {
         *       "entities": [
         *         {
         *           "entityType": "post",
         *           "entityId": "42"
         *         },
         *         {
         *           "entityType": "user",
         *           "entityId": "bob"
         *         }
         *       ],
         *       "likers": 3
         *     }
         */
        StateQuery: {
            entities: components["schemas"]["Entity"][];
            /**
             * @description Gives each row up to this many `likers`: people whom the caller follows first, then others, each group newest first.
             *     Never the caller, or someone who is muted, in a block with the caller, suspended or deactivated. It finds every
             *     followed liker when the entity has at most 200 likers or the caller follows at most 200.
             */
            likers?: number;
        };
        /**
         * @example {
         *       "reaction": "love"
         *     }
         */
        LikeUpdate: {
            /** @description One of `--reactions`, by default `love`, `laugh`, `wow`, `sad` and `angry`. */
            reaction?: string | null;
        };
        Change: components["schemas"]["Entity"] & {
            /** @enum {string} */
            kind: "follow" | "like" | "dislike" | "repost";
            /** @description True makes the edge, and false undoes it. */
            on: boolean;
            /** @description For a like. `null` clears it, and left out it stays. */
            reaction?: string | null;
            /** @description Up to 64 bytes that name the queue, such as one browser's. It needs `sequence`. */
            source?: string;
            /**
             * Format: int64
             * @description Higher for each later change of the source. It needs `source`.
             */
            sequence?: number;
        };
        /**
         * @example {
         *       "changes": [
         *         {
         *           "kind": "follow",
         *           "entityType": "post",
         *           "entityId": "42",
         *           "on": true
         *         },
         *         {
         *           "kind": "follow",
         *           "entityType": "user",
         *           "entityId": "bob",
         *           "on": true
         *         },
         *         {
         *           "kind": "like",
         *           "entityType": "post",
         *           "entityId": "42",
         *           "on": true,
         *           "reaction": "love"
         *         },
         *         {
         *           "kind": "like",
         *           "entityType": "post",
         *           "entityId": "99",
         *           "on": true,
         *           "reaction": "wow"
         *         }
         *       ]
         *     }
         */
        ChangeBatch: {
            changes: components["schemas"]["Change"][];
        };
        /** @description With status 200, the fields of a `FollowChange`, a `LikeChange` or a `RepostChange`. With any other, `code` and `detail`. */
        ChangeResult: {
            /** @description The HTTP status of the single route. */
            status: number;
            code?: components["schemas"]["ErrorCode"];
            detail?: string;
            entityType?: components["schemas"]["TypeName"];
            entityId?: components["schemas"]["Id"];
            changed?: boolean;
            version?: components["schemas"]["Version"];
            hasFollowed?: boolean;
            hasRequested?: boolean;
            followerCount?: components["schemas"]["Count"];
            hasLiked?: boolean;
            likeCount?: components["schemas"]["Count"];
            reaction?: components["schemas"]["Reaction"];
            hasDisliked?: boolean;
            reactions?: components["schemas"]["Reactions"];
            dislikeCount?: components["schemas"]["Count"];
            hasReposted?: boolean;
            repostCount?: components["schemas"]["Count"];
            isHidden?: components["schemas"]["IsHidden"];
        };
        ChangeResults: {
            items: components["schemas"]["ChangeResult"][];
        };
        SocketRequest: {
            /** @enum {string} */
            type: "auth" | "watch" | "unwatch";
            /** @description With `auth`, a user's JWT. */
            token?: string;
            /** @description With `watch` and `unwatch`. */
            entities?: components["schemas"]["Entity"][];
        };
        /** @description A `state` message also has the fields of `State`, and a `counts` message those of `Counts`. */
        SocketMessage: {
            /** @description `ready`, `state`, `counts`, `unread` or `error`. Skip any other. */
            type: string;
            userId?: components["schemas"]["UserId"];
            unreadCount?: number;
            code?: components["schemas"]["ErrorCode"];
            detail?: string;
        };
        /**
         * @example {
         *       "name": "Bob",
         *       "avatarUrl": "https://example.com/bob.png"
         *     }
         */
        UserUpdate: {
            /** @description Up to 256 bytes. */
            name?: string | null;
            /** @description An http or https address of up to 2048 bytes. */
            avatarUrl?: string | null;
            /** @description Going private keeps the followers. Going public accepts every request in the background. */
            isPrivate?: boolean | null;
            /**
             * @description Hides the user and all that they own from everyone else, and refuses what a suspension refuses. Nothing is removed,
             *     so clearing it brings everything back.
             */
            isDeactivated?: boolean | null;
            /**
             * Format: date-time
             * @description Until this RFC 3339 time, the user's new follows, requests, likes, dislikes, reactions, close friends and acceptances are refused.
             *     Its reads, undos, blocks and mutes work, and its edges stay.
             */
            suspendedUntil?: string | null;
            restore?: components["schemas"]["Restore"];
        };
        /**
         * @example {
         *       "ownerId": "bob",
         *       "audience": "public",
         *       "publishedAt": "2026-09-21T14:13:20Z"
         *     }
         */
        EntityUpdate: {
            /** @description A user's id. */
            ownerId?: string | null;
            /**
             * @description See the schema `Audience`.
             * @enum {string|null}
             */
            audience?: "public" | "followers" | "close_friends" | "members" | "owner" | null;
            /**
             * Format: date-time
             * @description Puts it in timelines at this RFC 3339 time, which is at most a minute ahead. `null` unpublishes it. With a `parent` it cannot be null, and is the present by default.
             */
            publishedAt?: string | null;
            /** @description A registered entity, as `TYPE:ID`. It is listed there and not under its owner, and is seen only by those who may see that. */
            parent?: string | null;
            /** @description It is also listed under each of these. They need no registration and have no effect on access. */
            topics?: components["schemas"]["Ref"][] | null;
            restore?: components["schemas"]["Restore"];
        };
        /** @description Starts a deleted user or entity afresh, once its deletion is done. Without it, a deleted one is 410. An entity that has children keeps its `parent` and `audience`, unless others are given. */
        Restore: boolean;
        EdgeRemoval: {
            removed: components["schemas"]["Count"];
            /** @description Call again to remove the rest. */
            more: boolean;
        };
        Deletion: {
            /** @enum {string} */
            status: "running" | "done";
        };
        /** @enum {string} */
        KnownEventType: "follow.created" | "follow.deleted" | "like.created" | "like.deleted" | "block.created" | "block.deleted" | "like.updated" | "request.created" | "request.deleted" | "dislike.created" | "dislike.deleted" | "mute.created" | "mute.deleted" | "notification.created" | "counts.reload" | "close_friend.created" | "close_friend.deleted" | "repost.created" | "repost.deleted" | "user.updated" | "user.deleted" | "entity.updated" | "entity.deleted";
        /**
         * @description `userId` is the edge's user. `ownerId` is the entity's owner, and is left out when there is none. With
         *     `--notification-events`, news that is worth a push logs `notification.created`, whose `userId` is who gets it.
         *     It loses its `actorName` and `data` when its actor is deleted.
         *     `user.updated` and `user.deleted` have no entity, and `entity.updated` and `entity.deleted` no user.
         *     `counts.reload` has no user or entity. It says that counts have changed with no events, so read them again.
         */
        Event: {
            /** @description Opaque and unique, so use it to drop repeats. */
            id: string;
            /**
             * @description One of `KnownEventType`. Skip the events whose type you do not know.
             * @example like.created
             */
            type: string;
            userId?: components["schemas"]["UserId"];
            entityType?: components["schemas"]["TypeName"];
            entityId?: components["schemas"]["Id"];
            ownerId?: components["schemas"]["UserId"];
            /**
             * Format: int64
             * @description The entity's followers, likes, dislikes or reposts after the change. Other kinds have none.
             * @example 1
             */
            count?: number;
            reaction?: components["schemas"]["Reaction"];
            /**
             * @description Why it happened, unless it was its user's own plain act: `accepted`, `removed` (by the owner or the backend), `block`,
             *     `dropped` (a request to join that needs no answer any more), `deletion`, `moderation` or `replaced` (a like by a dislike, or the reverse). In `counts.reload` it is `loss`,
             *     `import` or `repair`.
             */
            reason?: string;
            /** @description In `notification.created`, who acted. */
            actorId?: string;
            /** @description In `notification.created`, the entity's parent, as `TYPE:ID`. */
            parent?: string;
            /** @description In `notification.created`, the row's type. */
            notificationType?: string;
            /** @description In `notification.created`, the row's id. */
            notificationId?: string;
            actorName?: components["schemas"]["Name"];
            data?: components["schemas"]["NotificationData"];
            version: components["schemas"]["Version"];
            createdAt: components["schemas"]["Time"];
        };
        EventPage: {
            items: components["schemas"]["Event"][];
            /** @description Pass it as `after` to go on. It is there even when `items` is empty. */
            nextCursor: string;
        };
        Health: {
            /** @enum {string} */
            status: "ok" | "degraded";
        };
        /** @description A failure, in the form of RFC 9457. */
        Problem: {
            /** @description Always `about:blank`. */
            type: string;
            /** @description The name of the HTTP status. */
            title: string;
            status: number;
            code: components["schemas"]["ErrorCode"];
            /** @description The cause, for a developer. Its wording may change. */
            detail: string;
        };
        /** @description One of `KnownErrorCode`, and stable, so programs can switch on it. Treat an unknown one by its status. */
        ErrorCode: string;
        /**
         * @description | Status | Code | Cause |
         *     |---|---|---|
         *     | 400 | `invalid_request` | A malformed body, or a parameter that is out of range. |
         *     | 400 | `invalid_id`, `unknown_entity_type` | An id breaks the rules, or a type is not configured. |
         *     | 400 | `invalid_cursor` | The cursor is damaged, or belongs to another list. |
         *     | 400 | `unknown_reaction` | The reaction is not in `--reactions`. |
         *     | 401 | `token_missing` | A visitor called a route that is not public. |
         *     | 401 | `token_invalid`, `api_key_invalid` | The credential was refused. |
         *     | 401 | `token_expired` | Get a new token and send the request again. |
         *     | 403 | `forbidden` | The route or list is not this caller's. |
         *     | 403 | `account_deactivated` | The caller is deactivated. |
         *     | 403 | `account_suspended` | The backend has suspended the caller. |
         *     | 403 | `private` | The caller is an outsider to this user or entity. |
         *     | 403 | `blocked` | One of the two users has blocked the other. |
         *     | 403 | `caller_not_registered` | Under `--registered-only`, the backend has not registered the caller. |
         *     | 404 | `not_found` | No such route, deletion or request; under `--registered-only`, no such user or entity. |
         *     | 405 | `method_not_allowed` | The path does not take this method. |
         *     | 409 | `following_limit` | The caller follows as many users as it may. |
         *     | 409 | `deletion_running` | It is too early to restore, or too late to ask for `entities=true`. |
         *     | 410 | `deleted`, `account_deleted` | The target, or the caller, was deleted. |
         *     | 410 | `cursor_expired` | The events after this cursor are no longer kept. |
         *     | 413 | `too_large` | The body is over 256 KiB. |
         *     | 422 | `self_follow`, `self_block`, `self_mute`, `self_close_friend` | The target is the caller. |
         *     | 422 | `close_friends_limit` | The caller has 1,000 close friends. |
         *     | 422 | `dislikes_off` | The type is not in `--dislikes`. |
         *     | 422 | `too_deep` | An entity would have more than 6 ancestors, or be its own. |
         *     | 429 | `rate_limited` | Too many writes. Wait for `Retry-After`. |
         *     | 431 | `too_large` | The request has over 100 headers. |
         *     | 500 | `internal` | A fault in the service, whose log has the cause. |
         *     | 503 | `unavailable` | Nothing was written. Wait for `Retry-After`. |
         *     | 503 | `outcome_unknown` | The write may have happened. Wait for `Retry-After`. |
         * @enum {string}
         */
        KnownErrorCode: "invalid_request" | "invalid_id" | "unknown_entity_type" | "invalid_cursor" | "token_missing" | "token_invalid" | "token_expired" | "api_key_invalid" | "forbidden" | "blocked" | "caller_not_registered" | "not_found" | "method_not_allowed" | "following_limit" | "deletion_running" | "deleted" | "account_deleted" | "cursor_expired" | "too_large" | "self_follow" | "self_block" | "rate_limited" | "internal" | "unavailable" | "outcome_unknown" | "unknown_reaction" | "account_suspended" | "private" | "self_mute" | "dislikes_off" | "too_deep" | "account_deactivated" | "self_close_friend" | "close_friends_limit";
    };
    responses: {
        /** @description `invalid_request` or `invalid_id`. */
        BadRequest: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `invalid_request`: the query has a parameter that only other routes take. */
        MisplacedParameter: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `invalid_request`, `invalid_id` or `unknown_entity_type`. */
        BadEntity: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `invalid_request`, `invalid_id` or `unknown_entity_type`. `unknown_reaction`: it is not in `--reactions`. */
        BadReaction: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `invalid_request`, `invalid_id` or `invalid_cursor`. */
        BadList: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `invalid_request`, `invalid_id`, `unknown_entity_type` or `invalid_cursor`. */
        BadEntityList: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `invalid_request`, `invalid_id`, `unknown_entity_type` or `invalid_cursor`. `unknown_reaction`: it is neither in `--reactions` nor in use on this entity. */
        BadLikerList: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `invalid_request`: the request is not a WebSocket upgrade. */
        NotAnUpgrade: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `token_missing`: this is not open to visitors. `token_invalid`, `token_expired` or `api_key_invalid`: the credential was refused. */
        Unauthorized: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `forbidden`: this is not the caller's to ask, or `X-Act-As` came without the API key. */
        Forbidden: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `private`: the caller is an outsider. `blocked`: only because of a block. `forbidden`: the service's settings close this list to the caller. */
        PrivateList: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `caller_not_registered`, under `--registered-only`. `forbidden`: `X-Act-As` came without the API key. */
        RefusedCaller: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `forbidden`: the caller is not the owner, or the entity is neither a group nor a user. `caller_not_registered`, under `--registered-only`. */
        NotTheOwner: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `account_deactivated`, `account_suspended`, `caller_not_registered` or `forbidden`. */
        RefusedAcceptance: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /**
         * @description The first that applies of `account_deactivated`; `account_suspended`; `private`: the caller is an outsider; and `blocked`: there is a block, in either
         *     direction, between the caller and that user or owner. Or `caller_not_registered` or `forbidden`.
         */
        RefusedEdge: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `not_found`: under `--registered-only`, the backend has not registered that user or entity. */
        NotRegistered: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `not_found`: the backend has never registered or imported it. */
        NeverRegistered: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `not_found`: it has not been deleted. */
        NoDeletion: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `not_found`: that user has neither asked nor follows. */
        NoRequest: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `not_found`: the service runs with `--no-notifications`, or under `--registered-only` something named is not registered. */
        NotificationsOff: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `following_limit`: the caller already follows or has asked `--max-following` users. */
        FollowingLimit: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `deletion_running`: `restore` has to wait until the deletion is done, and `entities=true` cannot be added to one that is running. */
        DeletionRunning: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `deleted`: the user or entity was deleted. */
        Deleted: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `account_deleted`: the caller was deleted. */
        AccountDeleted: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `deleted`: the user or entity was deleted. `account_deleted`: the caller was. */
        EitherDeleted: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `cursor_expired`: events after the cursor are no longer kept. Go on from `latest`, and read `/v1/state` again. */
        CursorExpired: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `too_large`: the body is over 256 KiB. */
        TooLarge: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `self_follow`: the id is the caller's own. */
        SelfFollow: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `self_block`: the id is the caller's own. */
        SelfBlock: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `self_mute`: the id is the caller's own. */
        SelfMute: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `self_close_friend`: the id is the caller's own. `close_friends_limit`: the caller has 1,000 already. */
        RefusedCloseFriend: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `too_deep`: the entity would have more than 6 ancestors, or be its own. */
        TooDeep: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `dislikes_off`: the type is not in `--dislikes`. */
        DislikesOff: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `rate_limited`: the user has used up `--rate-limit`, or this would be a new edge past `--daily-limit` or `--daily-follow-limit`. Nothing was written. The backend has no limit. */
        RateLimited: {
            headers: {
                "Retry-After": components["headers"]["RetryAfter"];
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `unavailable`: the store does not answer, or this instance is too busy. */
        Unavailable: {
            headers: {
                "Retry-After": components["headers"]["RetryAfter"];
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `unavailable`: nothing was written. `outcome_unknown`: the write may have happened. Only a toggle without a key is unsafe to repeat. */
        WriteUnavailable: {
            headers: {
                "Retry-After": components["headers"]["RetryAfter"];
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description Any other failure, such as 500 `internal`. The schema `KnownErrorCode` explains each `code`. */
        Problem: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
    };
    parameters: {
        /**
         * @description An entity type's name, in any letter case, or its code. The default types are `post=1,comment=2,user=3,question=4`.
         * @example post
         */
        Type: string;
        /**
         * @description `user` for follows, or another type's name for bookmarks. A type's code also works.
         * @example user
         */
        FollowedType: string;
        /**
         * @description The entity's id.
         * @example 42
         */
        Id: components["schemas"]["Id"];
        /**
         * @description The entity's id.
         * @example bob
         */
        FollowedId: components["schemas"]["Id"];
        /**
         * @description The group's type, or `user`.
         * @example group
         */
        OwnedType: string;
        /**
         * @description The group's or the user's id.
         * @example 7
         */
        OwnedId: components["schemas"]["Id"];
        /**
         * @description The entity's id.
         * @example 99
         */
        DeletedId: components["schemas"]["Id"];
        /**
         * @description An entity type's name or code.
         * @example comment
         */
        DislikedType: string;
        /**
         * @description The entity's id.
         * @example 7
         */
        DislikedId: components["schemas"]["Id"];
        /**
         * @description Whose list it is.
         * @example alice
         */
        OwnUserId: components["schemas"]["Id"];
        /**
         * @description The user's id.
         * @example bob
         */
        OtherUserId: components["schemas"]["Id"];
        /**
         * @description The most rows to return.
         * @example 20
         */
        Limit: number;
        /**
         * @description The most rows to return.
         * @example 10
         */
        TopLimit: number;
        /**
         * @description The most rows to return.
         * @example 20
         */
        ShortLimit: number;
        /**
         * @description Which edges come first.
         * @example newest
         */
        Order: "newest" | "oldest";
        /**
         * @description The `nextCursor` of the page before, in the same list and order. An edge that lasts through a walk appears in it exactly once.
         * @example
         */
        Cursor: string;
        /**
         * @description The row's `id`.
         * @example j2zb26SOiizqwi4y
         */
        NotificationId: string;
        /**
         * @description Keeps only the rows of these types, with commas between them. `unreadCount` and `marker` then cover only those.
         * @example
         */
        NotificationTypes: string;
        /**
         * @description The `nextCursor` of the page before, with the same other parameters but `limit` and `likers`. An entity that keeps its places and `publishedAt` appears in a walk exactly once.
         * @example
         */
        TimelineCursor: string;
        /**
         * @description Keeps only these entity types, with commas between them.
         * @example
         */
        TimelineTypes: string;
        /**
         * @description Draws on what the caller follows of these types, with commas between them. The caller's own entities count as `user`.
         * @example user
         */
        TimelineSources: string;
        /**
         * @description Keeps only what was published after this RFC 3339 time.
         * @example 2020-01-01T00:00:00Z
         */
        TimelineSince: string;
        /**
         * @description Gives each row up to this many `likers`, as `/v1/state` does.
         * @example 3
         */
        TimelineLikers: number;
        /**
         * @description Keeps only the users whom the caller follows, in `total` too. On the caller's own followers that gives its mutuals.
         *     A visitor gets an empty page, and on a page of entities `true` is 400.
         * @example false
         */
        Known: boolean;
        /**
         * @description Up to 128 bytes, such as a UUID, new for each action. For an hour, a request with the same user, method, path and
         *     key changes nothing and gets the first successful reply again.
         * @example
         */
        IdempotencyKey: string;
    };
    requestBodies: never;
    headers: {
        /**
         * @description Seconds to wait before trying again.
         * @example 1
         */
        RetryAfter: number;
    };
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    getUser: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The user's id.
                 * @example bob
                 */
                id: components["parameters"]["OtherUserId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The profile, as the caller sees it. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "userId": "bob",
                     *       "name": "Bob",
                     *       "avatarUrl": "https://example.com/bob.png",
                     *       "followerCount": 1,
                     *       "followingCount": 0,
                     *       "followingByType": {
                     *         "user": 0
                     *       },
                     *       "likesReceived": 2,
                     *       "hasFollowed": true,
                     *       "followsYou": false,
                     *       "hasBlocked": false,
                     *       "version": 1790000000000000
                     *     }
                     */
                    "application/json": components["schemas"]["Profile"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["Deleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    putUser: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The user's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["UserUpdate"];
            };
        };
        responses: {
            /** @description The profile afterwards. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Profile"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            409: components["responses"]["DeletionRunning"];
            410: components["responses"]["Deleted"];
            413: components["responses"]["TooLarge"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    deleteUser: {
        parameters: {
            query?: {
                /**
                 * @description Also deletes every entity that the user owns. They are hidden at once, and the deletion is `done` when they are all gone. For a user who was deleted without it, it is 409 while that runs and then 410.
                 * @example false
                 */
                entities?: boolean;
            };
            header?: never;
            path: {
                /**
                 * @description The user's id.
                 * @example leaver
                 */
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The deletion has begun, or had already. It goes on through restarts. */
            202: {
                headers: {
                    /**
                     * @description Where to read its status.
                     * @example /v1/deletions/user/leaver
                     */
                    Location: string;
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": "running"
                     *     }
                     */
                    "application/json": components["schemas"]["Deletion"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            409: components["responses"]["DeletionRunning"];
            410: components["responses"]["Deleted"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    getEntity: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description An entity type's name, in any letter case, or its code. The default types are `post=1,comment=2,user=3,question=4`.
                 * @example post
                 */
                type: components["parameters"]["Type"];
                /**
                 * @description The entity's id.
                 * @example 42
                 */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The entity. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "entityType": "post",
                     *       "entityId": "42",
                     *       "likeCount": 0,
                     *       "followerCount": 0,
                     *       "childCount": 1,
                     *       "hasLiked": false,
                     *       "hasFollowed": false,
                     *       "version": 1790000000000000,
                     *       "ownerId": "bob",
                     *       "audience": "public",
                     *       "publishedAt": "2026-09-21T14:13:20.000000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["OwnedState"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NeverRegistered"];
            410: components["responses"]["Deleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    putEntity: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description An entity type's name or code. */
                type: string;
                /** @description The entity's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EntityUpdate"];
            };
        };
        responses: {
            /** @description The entity afterwards. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OwnedState"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotRegistered"];
            409: components["responses"]["DeletionRunning"];
            410: components["responses"]["Deleted"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["TooDeep"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    deleteEntity: {
        parameters: {
            query?: {
                /**
                 * @description Also deletes all its descendants, by `parent`, and is `done` when they are all gone. Each has its own `entity.deleted`. If the entity was deleted without it, its deletion runs again.
                 * @example false
                 */
                children?: boolean;
            };
            header?: never;
            path: {
                /**
                 * @description An entity type's name, in any letter case, or its code. The default types are `post=1,comment=2,user=3,question=4`.
                 * @example post
                 */
                type: components["parameters"]["Type"];
                /**
                 * @description The entity's id.
                 * @example 99
                 */
                id: components["parameters"]["DeletedId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The deletion has begun, or had already. It goes on through restarts. */
            202: {
                headers: {
                    /**
                     * @description Where to read its status.
                     * @example /v1/deletions/post/99
                     */
                    Location: string;
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": "running"
                     *     }
                     */
                    "application/json": components["schemas"]["Deletion"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    getDeletion: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description An entity type's name, in any letter case, or its code. The default types are `post=1,comment=2,user=3,question=4`.
                 * @example post
                 */
                type: components["parameters"]["Type"];
                /**
                 * @description The entity's id.
                 * @example 99
                 */
                id: components["parameters"]["DeletedId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The deletion's status. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": "done"
                     *     }
                     */
                    "application/json": components["schemas"]["Deletion"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NoDeletion"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    checkAccess: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AccessQuery"];
            };
        };
        responses: {
            /** @description One row for each entity asked for, in the same order. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "entityType": "post",
                     *           "entityId": "42",
                     *           "canView": true,
                     *           "reason": "public",
                     *           "canAct": true
                     *         },
                     *         {
                     *           "entityType": "comment",
                     *           "entityId": "7",
                     *           "canView": true,
                     *           "reason": "public",
                     *           "canAct": true
                     *         },
                     *         {
                     *           "entityType": "post",
                     *           "entityId": "99",
                     *           "canView": false,
                     *           "reason": "deleted"
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["AccessList"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            413: components["responses"]["TooLarge"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    getFollowState: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description `user` for follows, or another type's name for bookmarks. A type's code also works.
                 * @example user
                 */
                type: components["parameters"]["FollowedType"];
                /**
                 * @description The entity's id.
                 * @example bob
                 */
                id: components["parameters"]["FollowedId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The present state. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "entityType": "user",
                     *       "entityId": "bob",
                     *       "hasFollowed": true,
                     *       "followerCount": 1,
                     *       "version": 1790000000000000
                     *     }
                     */
                    "application/json": components["schemas"]["FollowState"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["Deleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    follow: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Up to 128 bytes, such as a UUID, new for each action. For an hour, a request with the same user, method, path and
                 *     key changes nothing and gets the first successful reply again.
                 * @example
                 */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                /**
                 * @description `user` for follows, or another type's name for bookmarks. A type's code also works.
                 * @example user
                 */
                type: components["parameters"]["FollowedType"];
                /**
                 * @description The entity's id.
                 * @example bob
                 */
                id: components["parameters"]["FollowedId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The state after the write. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "entityType": "user",
                     *       "entityId": "bob",
                     *       "hasFollowed": true,
                     *       "followerCount": 1,
                     *       "version": 1790000000000000,
                     *       "changed": true
                     *     }
                     */
                    "application/json": components["schemas"]["FollowChange"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedEdge"];
            404: components["responses"]["NotRegistered"];
            409: components["responses"]["FollowingLimit"];
            410: components["responses"]["EitherDeleted"];
            422: components["responses"]["SelfFollow"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    unfollow: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Up to 128 bytes, such as a UUID, new for each action. For an hour, a request with the same user, method, path and
                 *     key changes nothing and gets the first successful reply again.
                 * @example
                 */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                /**
                 * @description `user` for follows, or another type's name for bookmarks. A type's code also works.
                 * @example user
                 */
                type: components["parameters"]["FollowedType"];
                /**
                 * @description The entity's id.
                 * @example bob
                 */
                id: components["parameters"]["FollowedId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The state after the write. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "entityType": "user",
                     *       "entityId": "bob",
                     *       "hasFollowed": false,
                     *       "followerCount": 0,
                     *       "version": 1790000000000000,
                     *       "changed": true
                     *     }
                     */
                    "application/json": components["schemas"]["FollowChange"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            410: components["responses"]["AccountDeleted"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    listFollowers: {
        parameters: {
            query?: {
                /**
                 * @description The most rows to return.
                 * @example 20
                 */
                limit?: components["parameters"]["Limit"];
                /**
                 * @description Which edges come first.
                 * @example newest
                 */
                order?: components["parameters"]["Order"];
                /**
                 * @description The `nextCursor` of the page before, in the same list and order. An edge that lasts through a walk appears in it exactly once.
                 * @example
                 */
                cursor?: components["parameters"]["Cursor"];
                /**
                 * @description Keeps only the users whom the caller follows, in `total` too. On the caller's own followers that gives its mutuals.
                 *     A visitor gets an empty page, and on a page of entities `true` is 400.
                 * @example false
                 */
                known?: components["parameters"]["Known"];
            };
            header?: never;
            path: {
                /**
                 * @description `user` for follows, or another type's name for bookmarks. A type's code also works.
                 * @example user
                 */
                type: components["parameters"]["FollowedType"];
                /**
                 * @description The entity's id.
                 * @example bob
                 */
                id: components["parameters"]["FollowedId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of users. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "userId": "alice",
                     *           "name": "Alice",
                     *           "createdAt": "2026-09-21T14:13:20.000000Z",
                     *           "hasFollowed": false,
                     *           "isPrivate": true
                     *         }
                     *       ],
                     *       "total": 1
                     *     }
                     */
                    "application/json": components["schemas"]["UserPage"];
                };
            };
            400: components["responses"]["BadEntityList"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["PrivateList"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["Deleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    listRequests: {
        parameters: {
            query?: {
                /**
                 * @description Lists the users whom the caller has asked instead.
                 * @example false
                 */
                sent?: boolean;
                /**
                 * @description The most rows to return.
                 * @example 20
                 */
                limit?: components["parameters"]["Limit"];
                /**
                 * @description Which edges come first.
                 * @example newest
                 */
                order?: components["parameters"]["Order"];
                /**
                 * @description The `nextCursor` of the page before, in the same list and order. An edge that lasts through a walk appears in it exactly once.
                 * @example
                 */
                cursor?: components["parameters"]["Cursor"];
                /**
                 * @description Keeps only the users whom the caller follows, in `total` too. On the caller's own followers that gives its mutuals.
                 *     A visitor gets an empty page, and on a page of entities `true` is 400.
                 * @example false
                 */
                known?: components["parameters"]["Known"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of users. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "userId": "carol",
                     *           "createdAt": "2026-09-21T14:13:20.000000Z",
                     *           "hasFollowed": false
                     *         }
                     *       ],
                     *       "total": 1
                     *     }
                     */
                    "application/json": components["schemas"]["UserPage"];
                };
            };
            400: components["responses"]["BadList"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["AccountDeleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    acceptFollower: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The follower's id.
                 * @example carol
                 */
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The caller's follower count afterwards. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "changed": true,
                     *       "followerCount": 1,
                     *       "version": 1790000000000000
                     *     }
                     */
                    "application/json": components["schemas"]["FollowerRemoval"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedAcceptance"];
            404: components["responses"]["NoRequest"];
            410: components["responses"]["EitherDeleted"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    removeFollower: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The follower's id.
                 * @example carol
                 */
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The caller's follower count afterwards. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "changed": true,
                     *       "followerCount": 0,
                     *       "version": 1790000000000000
                     *     }
                     */
                    "application/json": components["schemas"]["FollowerRemoval"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            410: components["responses"]["AccountDeleted"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    listRequestsTo: {
        parameters: {
            query?: {
                /**
                 * @description The most rows to return.
                 * @example 20
                 */
                limit?: components["parameters"]["Limit"];
                /**
                 * @description Which edges come first.
                 * @example newest
                 */
                order?: components["parameters"]["Order"];
                /**
                 * @description The `nextCursor` of the page before, in the same list and order. An edge that lasts through a walk appears in it exactly once.
                 * @example
                 */
                cursor?: components["parameters"]["Cursor"];
                /**
                 * @description Keeps only the users whom the caller follows, in `total` too. On the caller's own followers that gives its mutuals.
                 *     A visitor gets an empty page, and on a page of entities `true` is 400.
                 * @example false
                 */
                known?: components["parameters"]["Known"];
            };
            header?: never;
            path: {
                /**
                 * @description The group's type, or `user`.
                 * @example group
                 */
                type: components["parameters"]["OwnedType"];
                /**
                 * @description The group's or the user's id.
                 * @example 7
                 */
                id: components["parameters"]["OwnedId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of users. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "userId": "dave",
                     *           "createdAt": "2026-09-21T14:13:20.000000Z",
                     *           "hasFollowed": false
                     *         }
                     *       ],
                     *       "total": 1
                     *     }
                     */
                    "application/json": components["schemas"]["UserPage"];
                };
            };
            400: components["responses"]["BadEntityList"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["PrivateList"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["Deleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    acceptMember: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The group's type, or `user`.
                 * @example group
                 */
                type: components["parameters"]["OwnedType"];
                /**
                 * @description The group's or the user's id.
                 * @example 7
                 */
                id: components["parameters"]["OwnedId"];
                /**
                 * @description Who has asked or follows.
                 * @example dave
                 */
                userId: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The entity's follower count afterwards. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "changed": true,
                     *       "followerCount": 1,
                     *       "version": 1790000000000000
                     *     }
                     */
                    "application/json": components["schemas"]["FollowerRemoval"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedAcceptance"];
            404: components["responses"]["NoRequest"];
            410: components["responses"]["EitherDeleted"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    removeMember: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The group's type, or `user`.
                 * @example group
                 */
                type: components["parameters"]["OwnedType"];
                /**
                 * @description The group's or the user's id.
                 * @example 7
                 */
                id: components["parameters"]["OwnedId"];
                /**
                 * @description Who has asked or follows.
                 * @example dave
                 */
                userId: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The entity's follower count afterwards. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "changed": true,
                     *       "followerCount": 0,
                     *       "version": 1790000000000000
                     *     }
                     */
                    "application/json": components["schemas"]["FollowerRemoval"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["NotTheOwner"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["EitherDeleted"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    toggleLike: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Up to 128 bytes, such as a UUID, new for each action. For an hour, a request with the same user, method, path and
                 *     key changes nothing and gets the first successful reply again.
                 * @example
                 */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                /**
                 * @description An entity type's name, in any letter case, or its code. The default types are `post=1,comment=2,user=3,question=4`.
                 * @example post
                 */
                type: components["parameters"]["Type"];
                /**
                 * @description The entity's id.
                 * @example 42
                 */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The state after the write. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "entityType": "post",
                     *       "entityId": "42",
                     *       "hasLiked": true,
                     *       "likeCount": 2,
                     *       "version": 1790000000000000,
                     *       "changed": true
                     *     }
                     */
                    "application/json": components["schemas"]["LikeChange"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedEdge"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["EitherDeleted"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    getLikeState: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description An entity type's name, in any letter case, or its code. The default types are `post=1,comment=2,user=3,question=4`.
                 * @example post
                 */
                type: components["parameters"]["Type"];
                /**
                 * @description The entity's id.
                 * @example 42
                 */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The present state. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "entityType": "post",
                     *       "entityId": "42",
                     *       "hasLiked": true,
                     *       "likeCount": 2,
                     *       "reaction": "love",
                     *       "reactions": {
                     *         "love": 1
                     *       },
                     *       "version": 1790000000000000
                     *     }
                     */
                    "application/json": components["schemas"]["LikeState"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["Deleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    like: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Up to 128 bytes, such as a UUID, new for each action. For an hour, a request with the same user, method, path and
                 *     key changes nothing and gets the first successful reply again.
                 * @example
                 */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                /**
                 * @description An entity type's name, in any letter case, or its code. The default types are `post=1,comment=2,user=3,question=4`.
                 * @example post
                 */
                type: components["parameters"]["Type"];
                /**
                 * @description The entity's id.
                 * @example 42
                 */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["LikeUpdate"];
            };
        };
        responses: {
            /** @description The state after the write. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "entityType": "post",
                     *       "entityId": "42",
                     *       "hasLiked": true,
                     *       "likeCount": 2,
                     *       "reaction": "love",
                     *       "reactions": {
                     *         "love": 1
                     *       },
                     *       "version": 1790000000000000,
                     *       "changed": true
                     *     }
                     */
                    "application/json": components["schemas"]["LikeChange"];
                };
            };
            400: components["responses"]["BadReaction"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedEdge"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["EitherDeleted"];
            413: components["responses"]["TooLarge"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    unlike: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Up to 128 bytes, such as a UUID, new for each action. For an hour, a request with the same user, method, path and
                 *     key changes nothing and gets the first successful reply again.
                 * @example
                 */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                /**
                 * @description An entity type's name, in any letter case, or its code. The default types are `post=1,comment=2,user=3,question=4`.
                 * @example post
                 */
                type: components["parameters"]["Type"];
                /**
                 * @description The entity's id.
                 * @example 42
                 */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The state after the write. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "entityType": "post",
                     *       "entityId": "42",
                     *       "hasLiked": false,
                     *       "likeCount": 1,
                     *       "version": 1790000000000000,
                     *       "changed": true
                     *     }
                     */
                    "application/json": components["schemas"]["LikeChange"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            410: components["responses"]["AccountDeleted"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    listEarliestLikers: {
        parameters: {
            query?: {
                /**
                 * @description The most rows to return.
                 * @example 10
                 */
                limit?: components["parameters"]["TopLimit"];
            };
            header?: never;
            path: {
                /**
                 * @description An entity type's name, in any letter case, or its code. The default types are `post=1,comment=2,user=3,question=4`.
                 * @example post
                 */
                type: components["parameters"]["Type"];
                /**
                 * @description The entity's id.
                 * @example 42
                 */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The earliest of the present likers. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "userId": "carol",
                     *           "createdAt": "2026-09-21T14:13:20.000000Z",
                     *           "hasFollowed": false
                     *         },
                     *         {
                     *           "userId": "alice",
                     *           "name": "Alice",
                     *           "isPrivate": true,
                     *           "createdAt": "2026-09-21T14:13:20.000000Z",
                     *           "reaction": "love",
                     *           "hasFollowed": false
                     *         }
                     *       ],
                     *       "total": 2
                     *     }
                     */
                    "application/json": components["schemas"]["EarliestLikers"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["PrivateList"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["Deleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    listLikers: {
        parameters: {
            query?: {
                /**
                 * @description Keeps only the likes with this reaction, which may be one that has left `--reactions`.
                 * @example
                 */
                reaction?: string;
                /**
                 * @description The most rows to return.
                 * @example 20
                 */
                limit?: components["parameters"]["Limit"];
                /**
                 * @description Which edges come first.
                 * @example newest
                 */
                order?: components["parameters"]["Order"];
                /**
                 * @description The `nextCursor` of the page before, in the same list and order. An edge that lasts through a walk appears in it exactly once.
                 * @example
                 */
                cursor?: components["parameters"]["Cursor"];
                /**
                 * @description Keeps only the users whom the caller follows, in `total` too. On the caller's own followers that gives its mutuals.
                 *     A visitor gets an empty page, and on a page of entities `true` is 400.
                 * @example false
                 */
                known?: components["parameters"]["Known"];
            };
            header?: never;
            path: {
                /**
                 * @description An entity type's name, in any letter case, or its code. The default types are `post=1,comment=2,user=3,question=4`.
                 * @example post
                 */
                type: components["parameters"]["Type"];
                /**
                 * @description The entity's id.
                 * @example 42
                 */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of users. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "userId": "alice",
                     *           "name": "Alice",
                     *           "isPrivate": true,
                     *           "createdAt": "2026-09-21T14:13:20.000000Z",
                     *           "reaction": "love",
                     *           "hasFollowed": false
                     *         },
                     *         {
                     *           "userId": "carol",
                     *           "createdAt": "2026-09-21T14:13:20.000000Z",
                     *           "hasFollowed": false
                     *         }
                     *       ],
                     *       "total": 2
                     *     }
                     */
                    "application/json": components["schemas"]["UserPage"];
                };
            };
            400: components["responses"]["BadLikerList"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["PrivateList"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["Deleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    dislike: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Up to 128 bytes, such as a UUID, new for each action. For an hour, a request with the same user, method, path and
                 *     key changes nothing and gets the first successful reply again.
                 * @example
                 */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                /**
                 * @description An entity type's name or code.
                 * @example comment
                 */
                type: components["parameters"]["DislikedType"];
                /**
                 * @description The entity's id.
                 * @example 7
                 */
                id: components["parameters"]["DislikedId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The state after the write. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "entityType": "comment",
                     *       "entityId": "7",
                     *       "hasLiked": false,
                     *       "likeCount": 0,
                     *       "hasDisliked": true,
                     *       "dislikeCount": 1,
                     *       "version": 1790000000000000,
                     *       "changed": true
                     *     }
                     */
                    "application/json": components["schemas"]["LikeChange"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedEdge"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["EitherDeleted"];
            422: components["responses"]["DislikesOff"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    undislike: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Up to 128 bytes, such as a UUID, new for each action. For an hour, a request with the same user, method, path and
                 *     key changes nothing and gets the first successful reply again.
                 * @example
                 */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                /**
                 * @description An entity type's name or code.
                 * @example comment
                 */
                type: components["parameters"]["DislikedType"];
                /**
                 * @description The entity's id.
                 * @example 7
                 */
                id: components["parameters"]["DislikedId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The state after the write. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "entityType": "comment",
                     *       "entityId": "7",
                     *       "hasLiked": false,
                     *       "likeCount": 0,
                     *       "version": 1790000000000000,
                     *       "changed": true
                     *     }
                     */
                    "application/json": components["schemas"]["LikeChange"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            410: components["responses"]["AccountDeleted"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    listDislikers: {
        parameters: {
            query?: {
                /**
                 * @description The most rows to return.
                 * @example 20
                 */
                limit?: components["parameters"]["Limit"];
                /**
                 * @description Which edges come first.
                 * @example newest
                 */
                order?: components["parameters"]["Order"];
                /**
                 * @description The `nextCursor` of the page before, in the same list and order. An edge that lasts through a walk appears in it exactly once.
                 * @example
                 */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path: {
                /**
                 * @description An entity type's name or code.
                 * @example comment
                 */
                type: components["parameters"]["DislikedType"];
                /**
                 * @description The entity's id.
                 * @example 7
                 */
                id: components["parameters"]["DislikedId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of users. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "userId": "spammer",
                     *           "createdAt": "2026-09-21T14:13:20.000000Z",
                     *           "hasFollowed": false
                     *         }
                     *       ],
                     *       "total": 1
                     *     }
                     */
                    "application/json": components["schemas"]["UserPage"];
                };
            };
            400: components["responses"]["BadEntityList"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["Deleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    repost: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Up to 128 bytes, such as a UUID, new for each action. For an hour, a request with the same user, method, path and
                 *     key changes nothing and gets the first successful reply again.
                 * @example
                 */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                /**
                 * @description An entity type's name, in any letter case, or its code. The default types are `post=1,comment=2,user=3,question=4`.
                 * @example post
                 */
                type: components["parameters"]["Type"];
                /**
                 * @description The entity's id.
                 * @example 42
                 */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The state after the write. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "entityType": "post",
                     *       "entityId": "42",
                     *       "hasReposted": true,
                     *       "repostCount": 1,
                     *       "version": 1790000000000000,
                     *       "changed": true
                     *     }
                     */
                    "application/json": components["schemas"]["RepostChange"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedEdge"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["EitherDeleted"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    unrepost: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Up to 128 bytes, such as a UUID, new for each action. For an hour, a request with the same user, method, path and
                 *     key changes nothing and gets the first successful reply again.
                 * @example
                 */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                /**
                 * @description An entity type's name, in any letter case, or its code. The default types are `post=1,comment=2,user=3,question=4`.
                 * @example post
                 */
                type: components["parameters"]["Type"];
                /**
                 * @description The entity's id.
                 * @example 42
                 */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The state after the write. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "entityType": "post",
                     *       "entityId": "42",
                     *       "hasReposted": false,
                     *       "repostCount": 0,
                     *       "version": 1790000000000000,
                     *       "changed": true
                     *     }
                     */
                    "application/json": components["schemas"]["RepostChange"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            410: components["responses"]["AccountDeleted"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    listReposters: {
        parameters: {
            query?: {
                /**
                 * @description The most rows to return.
                 * @example 20
                 */
                limit?: components["parameters"]["Limit"];
                /**
                 * @description Which edges come first.
                 * @example newest
                 */
                order?: components["parameters"]["Order"];
                /**
                 * @description The `nextCursor` of the page before, in the same list and order. An edge that lasts through a walk appears in it exactly once.
                 * @example
                 */
                cursor?: components["parameters"]["Cursor"];
                /**
                 * @description Keeps only the users whom the caller follows, in `total` too. On the caller's own followers that gives its mutuals.
                 *     A visitor gets an empty page, and on a page of entities `true` is 400.
                 * @example false
                 */
                known?: components["parameters"]["Known"];
            };
            header?: never;
            path: {
                /**
                 * @description An entity type's name, in any letter case, or its code. The default types are `post=1,comment=2,user=3,question=4`.
                 * @example post
                 */
                type: components["parameters"]["Type"];
                /**
                 * @description The entity's id.
                 * @example 42
                 */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of users. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "userId": "alice",
                     *           "name": "Alice",
                     *           "isPrivate": true,
                     *           "createdAt": "2026-09-21T14:13:20.000000Z",
                     *           "hasFollowed": false
                     *         }
                     *       ],
                     *       "total": 1
                     *     }
                     */
                    "application/json": components["schemas"]["UserPage"];
                };
            };
            400: components["responses"]["BadEntityList"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["PrivateList"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["Deleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    getLeaderboard: {
        parameters: {
            query?: {
                /**
                 * @description The most rows to return.
                 * @example 10
                 */
                limit?: components["parameters"]["TopLimit"];
                /**
                 * @description What is counted. Rows have `likeCount` or `followerCount`.
                 * @example likes
                 */
                by?: "likes" | "followers";
                /**
                 * @description Ranks by `recentCount`: the edges made in this window that still exist. Rows with none are left out. The ranking
                 *     may be 5 seconds old, and the window may start early by a twelfth of its length.
                 * @example day
                 */
                window?: "hour" | "day" | "week";
            };
            header?: never;
            path: {
                /**
                 * @description An entity type's name, in any letter case, or its code. The default types are `post=1,comment=2,user=3,question=4`.
                 * @example post
                 */
                type: components["parameters"]["Type"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The highest count first, and ties in the byte order of their ids. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "entityType": "post",
                     *           "entityId": "42",
                     *           "likeCount": 2,
                     *           "recentCount": 2
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["Leaderboard"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    getMe: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The caller's profile. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "userId": "alice",
                     *       "name": "Alice",
                     *       "isPrivate": true,
                     *       "followerCount": 0,
                     *       "followingCount": 1,
                     *       "followingByType": {
                     *         "comment": 0,
                     *         "group": 0,
                     *         "post": 1,
                     *         "question": 0,
                     *         "user": 1
                     *       },
                     *       "likesReceived": 0,
                     *       "hasFollowed": false,
                     *       "followsYou": false,
                     *       "hasBlocked": false,
                     *       "version": 1790000000000000
                     *     }
                     */
                    "application/json": components["schemas"]["Profile"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["AccountDeleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    listSuggestions: {
        parameters: {
            query?: {
                /**
                 * @description The most rows to return.
                 * @example 20
                 */
                limit?: components["parameters"]["ShortLimit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The best first. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "userId": "erin",
                     *           "hasFollowed": false,
                     *           "followedBy": [
                     *             {
                     *               "userId": "bob",
                     *               "name": "Bob",
                     *               "avatarUrl": "https://example.com/bob.png",
                     *               "hasFollowed": true
                     *             }
                     *           ],
                     *           "followedByCount": 1
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["Suggestions"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["AccountDeleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    dismissSuggestion: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The suggested user's id.
                 * @example erin
                 */
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The suggestion is dismissed. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "changed": true
                     *     }
                     */
                    "application/json": components["schemas"]["Changed"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["EitherDeleted"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    listFollows: {
        parameters: {
            query?: {
                /**
                 * @description The most rows to return.
                 * @example 20
                 */
                limit?: components["parameters"]["Limit"];
                /**
                 * @description Which edges come first.
                 * @example newest
                 */
                order?: components["parameters"]["Order"];
                /**
                 * @description The `nextCursor` of the page before, in the same list and order. An edge that lasts through a walk appears in it exactly once.
                 * @example
                 */
                cursor?: components["parameters"]["Cursor"];
                /**
                 * @description Keeps only the users whom the caller follows, in `total` too. On the caller's own followers that gives its mutuals.
                 *     A visitor gets an empty page, and on a page of entities `true` is 400.
                 * @example false
                 */
                known?: components["parameters"]["Known"];
            };
            header?: never;
            path: {
                /**
                 * @description Whose list it is.
                 * @example alice
                 */
                id: components["parameters"]["OwnUserId"];
                /**
                 * @description `user` for follows, or another type's name for bookmarks. A type's code also works.
                 * @example user
                 */
                type: components["parameters"]["FollowedType"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of users when the type is `user`, and of entities otherwise. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "userId": "bob",
                     *           "name": "Bob",
                     *           "avatarUrl": "https://example.com/bob.png",
                     *           "createdAt": "2026-09-21T14:13:20.000000Z",
                     *           "hasFollowed": true
                     *         }
                     *       ],
                     *       "total": 1
                     *     }
                     */
                    "application/json": components["schemas"]["TargetPage"];
                };
            };
            400: components["responses"]["BadEntityList"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["PrivateList"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["Deleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    listLikes: {
        parameters: {
            query?: {
                /**
                 * @description The most rows to return.
                 * @example 20
                 */
                limit?: components["parameters"]["Limit"];
                /**
                 * @description Which edges come first.
                 * @example newest
                 */
                order?: components["parameters"]["Order"];
                /**
                 * @description The `nextCursor` of the page before, in the same list and order. An edge that lasts through a walk appears in it exactly once.
                 * @example
                 */
                cursor?: components["parameters"]["Cursor"];
                /**
                 * @description Keeps only the users whom the caller follows, in `total` too. On the caller's own followers that gives its mutuals.
                 *     A visitor gets an empty page, and on a page of entities `true` is 400.
                 * @example false
                 */
                known?: components["parameters"]["Known"];
            };
            header?: never;
            path: {
                /**
                 * @description Whose list it is.
                 * @example alice
                 */
                id: components["parameters"]["OwnUserId"];
                /**
                 * @description An entity type's name, in any letter case, or its code. The default types are `post=1,comment=2,user=3,question=4`.
                 * @example post
                 */
                type: components["parameters"]["Type"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of users when the type is `user`, and of entities otherwise. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "entityType": "post",
                     *           "entityId": "42",
                     *           "createdAt": "2026-09-21T14:13:20.000000Z",
                     *           "reaction": "love"
                     *         }
                     *       ],
                     *       "total": 1
                     *     }
                     */
                    "application/json": components["schemas"]["TargetPage"];
                };
            };
            400: components["responses"]["BadEntityList"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["Deleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    exportUser: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description Whose data it is.
                 * @example alice
                 */
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description JSON Lines, which `socialsvc import` can load. */
            200: {
                headers: {
                    /**
                     * @description Has a browser save the reply.
                     * @example attachment; filename="user.jsonl"
                     */
                    "Content-Disposition": string;
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {"kind":"header","format":4,"entityTypes":"post=1,comment=2,user=3,question=4,group=5"}
                     *     {"kind":"user","userId":"alice","name":"Alice","isPrivate":true}
                     *     {"kind":"entity","entityType":"group","entityId":"7","ownerId":"alice","audience":"members"}
                     *     {"kind":"like","userId":"alice","entityType":"post","entityId":"42","createdAt":"2026-09-21T14:13:20.000000Z","reaction":"love"}
                     *     {"kind":"follow","userId":"alice","entityType":"post","entityId":"42","createdAt":"2026-09-21T14:13:20.000000Z"}
                     *     {"kind":"follow","userId":"alice","entityType":"user","entityId":"bob","createdAt":"2026-09-21T14:13:20.000000Z"}
                     *     {"kind":"end"}
                     */
                    "application/x-ndjson": unknown;
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["Deleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    removeEdges: {
        parameters: {
            query: {
                /**
                 * @description The kind of edge. Bookmarks are follows.
                 * @example dislike
                 */
                kind: "follow" | "request" | "like" | "dislike" | "repost" | "block" | "mute" | "close_friend";
                /**
                 * @description Removes only those made at or after this RFC 3339 time.
                 * @example 2020-01-01T00:00:00Z
                 */
                since?: string;
            };
            header?: never;
            path: {
                /**
                 * @description The user's id.
                 * @example spammer
                 */
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description What this call removed. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "removed": 1,
                     *       "more": false
                     *     }
                     */
                    "application/json": components["schemas"]["EdgeRemoval"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["Deleted"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    applyChanges: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ChangeBatch"];
            };
        };
        responses: {
            /** @description One row for each change, in the same order, with what the single route would answer. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "status": 200,
                     *           "entityType": "post",
                     *           "entityId": "42",
                     *           "hasFollowed": true,
                     *           "followerCount": 1,
                     *           "version": 1790000000000000,
                     *           "changed": true
                     *         },
                     *         {
                     *           "status": 200,
                     *           "entityType": "user",
                     *           "entityId": "bob",
                     *           "hasFollowed": true,
                     *           "followerCount": 1,
                     *           "version": 1790000000000000,
                     *           "changed": true
                     *         },
                     *         {
                     *           "status": 200,
                     *           "entityType": "post",
                     *           "entityId": "42",
                     *           "hasLiked": true,
                     *           "reaction": "love",
                     *           "likeCount": 2,
                     *           "reactions": {
                     *             "love": 1
                     *           },
                     *           "version": 1790000000000000,
                     *           "changed": true
                     *         },
                     *         {
                     *           "code": "deleted",
                     *           "detail": "post \"99\" has been deleted",
                     *           "status": 410
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["ChangeResults"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            413: components["responses"]["TooLarge"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    getStates: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["StateQuery"];
            };
        };
        responses: {
            /** @description One row for each entity asked for, in the same order. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "entityType": "post",
                     *           "entityId": "42",
                     *           "likeCount": 2,
                     *           "followerCount": 1,
                     *           "childCount": 1,
                     *           "hasLiked": true,
                     *           "hasFollowed": true,
                     *           "reaction": "love",
                     *           "reactions": {
                     *             "love": 1
                     *           },
                     *           "version": 1790000000000000,
                     *           "likers": [
                     *             {
                     *               "userId": "carol",
                     *               "createdAt": "2026-09-21T14:13:20.000000Z",
                     *               "hasFollowed": false
                     *             }
                     *           ]
                     *         },
                     *         {
                     *           "entityType": "user",
                     *           "entityId": "bob",
                     *           "likeCount": 0,
                     *           "followerCount": 1,
                     *           "hasLiked": false,
                     *           "hasFollowed": true,
                     *           "version": 1790000000000000
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["States"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            413: components["responses"]["TooLarge"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    getHomeTimeline: {
        parameters: {
            query?: {
                /**
                 * @description The most rows to return.
                 * @example 20
                 */
                limit?: components["parameters"]["ShortLimit"];
                /**
                 * @description The `nextCursor` of the page before, with the same other parameters but `limit` and `likers`. An entity that keeps its places and `publishedAt` appears in a walk exactly once.
                 * @example
                 */
                cursor?: components["parameters"]["TimelineCursor"];
                /**
                 * @description Draws on what the caller follows of these types, with commas between them. The caller's own entities count as `user`.
                 * @example user
                 */
                sources?: components["parameters"]["TimelineSources"];
                /**
                 * @description Keeps only these entity types, with commas between them.
                 * @example
                 */
                types?: components["parameters"]["TimelineTypes"];
                /**
                 * @description Keeps only what was published after this RFC 3339 time.
                 * @example 2020-01-01T00:00:00Z
                 */
                since?: components["parameters"]["TimelineSince"];
                /**
                 * @description Gives each row up to this many `likers`, as `/v1/state` does.
                 * @example 3
                 */
                likers?: components["parameters"]["TimelineLikers"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of the timeline. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "entityType": "post",
                     *           "entityId": "42",
                     *           "likeCount": 2,
                     *           "followerCount": 1,
                     *           "childCount": 1,
                     *           "hasLiked": true,
                     *           "hasFollowed": true,
                     *           "reaction": "love",
                     *           "reactions": {
                     *             "love": 1
                     *           },
                     *           "version": 1790000000000000,
                     *           "likers": [
                     *             {
                     *               "userId": "carol",
                     *               "createdAt": "2026-09-21T14:13:20.000000Z",
                     *               "hasFollowed": false
                     *             }
                     *           ],
                     *           "publishedAt": "2026-09-21T14:13:20.000000Z",
                     *           "owner": {
                     *             "userId": "bob",
                     *             "name": "Bob",
                     *             "avatarUrl": "https://example.com/bob.png",
                     *             "hasFollowed": true
                     *           }
                     *         }
                     *       ],
                     *       "marker": "V2hlbiB0aGUgcGFnZSB3YXMgcmVhZA"
                     *     }
                     */
                    "application/json": components["schemas"]["TimelinePage"];
                };
            };
            400: components["responses"]["BadEntityList"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            410: components["responses"]["AccountDeleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    countNewPosts: {
        parameters: {
            query: {
                /**
                 * @description The `marker` of a first page of the home timeline, with the same `sources` and `types`. Only the store that made a marker takes it, so paste yours from the operation above.
                 * @example
                 */
                marker: string;
                /**
                 * @description Draws on what the caller follows of these types, with commas between them. The caller's own entities count as `user`.
                 * @example user
                 */
                sources?: components["parameters"]["TimelineSources"];
                /**
                 * @description Keeps only these entity types, with commas between them.
                 * @example
                 */
                types?: components["parameters"]["TimelineTypes"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The count. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "count": 1
                     *     }
                     */
                    "application/json": components["schemas"]["NewPosts"];
                };
            };
            400: components["responses"]["BadEntityList"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            410: components["responses"]["AccountDeleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    getEntityTimeline: {
        parameters: {
            query?: {
                /**
                 * @description `top` is by score, which is likes less dislikes, and then newest first. In `hot`, ten times the score is worth twelve and a half
                 *     hours. Those two take no `since` and may be 5 s behind the counts, so a walk may repeat or skip an entity that moves.
                 * @example newest
                 */
                order?: "newest" | "oldest" | "top" | "hot";
                /**
                 * @description The most rows to return.
                 * @example 20
                 */
                limit?: components["parameters"]["ShortLimit"];
                /**
                 * @description The `nextCursor` of the page before, with the same other parameters but `limit` and `likers`. An entity that keeps its places and `publishedAt` appears in a walk exactly once.
                 * @example
                 */
                cursor?: components["parameters"]["TimelineCursor"];
                /**
                 * @description Keeps only these entity types, with commas between them.
                 * @example
                 */
                types?: components["parameters"]["TimelineTypes"];
                /**
                 * @description Keeps only what was published after this RFC 3339 time.
                 * @example 2020-01-01T00:00:00Z
                 */
                since?: components["parameters"]["TimelineSince"];
                /**
                 * @description Gives each row up to this many `likers`, as `/v1/state` does.
                 * @example 3
                 */
                likers?: components["parameters"]["TimelineLikers"];
            };
            header?: never;
            path: {
                /**
                 * @description An entity type's name, in any letter case, or its code. The default types are `post=1,comment=2,user=3,question=4`.
                 * @example post
                 */
                type: components["parameters"]["Type"];
                /**
                 * @description The entity's id.
                 * @example 42
                 */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of the timeline. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "entityType": "comment",
                     *           "entityId": "7",
                     *           "likeCount": 0,
                     *           "followerCount": 0,
                     *           "repostCount": 1,
                     *           "hasLiked": false,
                     *           "hasFollowed": false,
                     *           "version": 1790000000000000,
                     *           "parent": "post:42",
                     *           "publishedAt": "2026-09-21T15:00:00.000000Z",
                     *           "owner": {
                     *             "userId": "carol",
                     *             "hasFollowed": false
                     *           }
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["TimelinePage"];
                };
            };
            400: components["responses"]["BadEntityList"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["PrivateList"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["Deleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    getUserTimeline: {
        parameters: {
            query?: {
                /**
                 * @description The most rows to return.
                 * @example 20
                 */
                limit?: components["parameters"]["ShortLimit"];
                /**
                 * @description The `nextCursor` of the page before, with the same other parameters but `limit` and `likers`. An entity that keeps its places and `publishedAt` appears in a walk exactly once.
                 * @example
                 */
                cursor?: components["parameters"]["TimelineCursor"];
                /**
                 * @description Keeps only these entity types, with commas between them.
                 * @example
                 */
                types?: components["parameters"]["TimelineTypes"];
                /**
                 * @description Keeps only what was published after this RFC 3339 time.
                 * @example 2020-01-01T00:00:00Z
                 */
                since?: components["parameters"]["TimelineSince"];
                /**
                 * @description Gives each row up to this many `likers`, as `/v1/state` does.
                 * @example 3
                 */
                likers?: components["parameters"]["TimelineLikers"];
            };
            header?: never;
            path: {
                /**
                 * @description The user's id.
                 * @example bob
                 */
                id: components["parameters"]["OtherUserId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of the timeline. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "entityType": "comment",
                     *           "entityId": "7",
                     *           "likeCount": 0,
                     *           "followerCount": 0,
                     *           "repostCount": 1,
                     *           "hasLiked": false,
                     *           "hasFollowed": false,
                     *           "version": 1790000000000000,
                     *           "parent": "post:42",
                     *           "publishedAt": "2026-09-21T15:00:00.000000Z",
                     *           "owner": {
                     *             "userId": "carol",
                     *             "hasFollowed": false
                     *           },
                     *           "repostedAt": "2026-09-21T16:00:00.000000Z",
                     *           "repostedBy": {
                     *             "userId": "bob",
                     *             "name": "Bob",
                     *             "avatarUrl": "https://example.com/bob.png",
                     *             "hasFollowed": true
                     *           }
                     *         },
                     *         {
                     *           "entityType": "post",
                     *           "entityId": "42",
                     *           "likeCount": 2,
                     *           "followerCount": 1,
                     *           "childCount": 1,
                     *           "hasLiked": true,
                     *           "hasFollowed": true,
                     *           "reaction": "love",
                     *           "reactions": {
                     *             "love": 1
                     *           },
                     *           "version": 1790000000000000,
                     *           "likers": [
                     *             {
                     *               "userId": "carol",
                     *               "createdAt": "2026-09-21T14:13:20.000000Z",
                     *               "hasFollowed": false
                     *             }
                     *           ],
                     *           "publishedAt": "2026-09-21T14:13:20.000000Z",
                     *           "owner": {
                     *             "userId": "bob",
                     *             "name": "Bob",
                     *             "avatarUrl": "https://example.com/bob.png",
                     *             "hasFollowed": true
                     *           }
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["TimelinePage"];
                };
            };
            400: components["responses"]["BadEntityList"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["PrivateList"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["Deleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    openSocket: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The connection is now a WebSocket. */
            101: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            400: components["responses"]["NotAnUpgrade"];
            /** @description The page's origin is neither the service's own nor in `--cors-origins`. */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    watchCounts: {
        parameters: {
            query: {
                /**
                 * @description `TYPE:ID`, split at the first colon. Repeat it for each entity.
                 * @example [
                 *       "post:42",
                 *       "user:bob"
                 *     ]
                 */
                entity: string[];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The stream, which lasts until either side closes it. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example event: counts
                     *     data: {"entityType":"post","entityId":"42","likeCount":2,"followerCount":1,"reactions":{"love":1},"childCount":1,"version":1790000000000000}
                     */
                    "text/event-stream": string;
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    listNotifications: {
        parameters: {
            query?: {
                /**
                 * @description The most rows to return.
                 * @example 20
                 */
                limit?: components["parameters"]["ShortLimit"];
                /**
                 * @description The `nextCursor` of the page before.
                 * @example
                 */
                cursor?: string;
                /**
                 * @description Keeps only the rows of these types, with commas between them. `unreadCount` and `marker` then cover only those.
                 * @example
                 */
                types?: components["parameters"]["NotificationTypes"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of the inbox. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "j2zb26SOiizqwi4y",
                     *           "type": "request",
                     *           "entityType": "user",
                     *           "entityId": "alice",
                     *           "actors": [
                     *             {
                     *               "userId": "dave",
                     *               "createdAt": "2026-09-21T14:13:20.000000Z",
                     *               "hasFollowed": false
                     *             }
                     *           ],
                     *           "actorCount": 1,
                     *           "isUnread": true,
                     *           "updatedAt": "2026-09-21T14:13:20.000000Z"
                     *         }
                     *       ],
                     *       "unreadCount": 1,
                     *       "marker": "V2hlbiB0aGUgcGFnZSB3YXMgcmVhZA"
                     *     }
                     */
                    "application/json": components["schemas"]["NotificationPage"];
                };
            };
            400: components["responses"]["BadList"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            404: components["responses"]["NotificationsOff"];
            410: components["responses"]["AccountDeleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    getUnreadCount: {
        parameters: {
            query?: {
                /**
                 * @description Keeps only the rows of these types, with commas between them. `unreadCount` and `marker` then cover only those.
                 * @example
                 */
                types?: components["parameters"]["NotificationTypes"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The count. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "unreadCount": 1
                     *     }
                     */
                    "application/json": components["schemas"]["UnreadCount"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            404: components["responses"]["NotificationsOff"];
            410: components["responses"]["AccountDeleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    markRead: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["ReadMark"];
            };
        };
        responses: {
            /** @description What is still unread. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "unreadCount": 0
                     *     }
                     */
                    "application/json": components["schemas"]["UnreadCount"];
                };
            };
            400: components["responses"]["BadList"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            404: components["responses"]["NotificationsOff"];
            410: components["responses"]["AccountDeleted"];
            413: components["responses"]["TooLarge"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    markRowRead: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The row's `id`.
                 * @example j2zb26SOiizqwi4y
                 */
                id: components["parameters"]["NotificationId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description What is still unread. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "unreadCount": 0
                     *     }
                     */
                    "application/json": components["schemas"]["UnreadCount"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            404: components["responses"]["NotificationsOff"];
            410: components["responses"]["AccountDeleted"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    removeNotification: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The row's `id`.
                 * @example j2zb26SOiizqwi4y
                 */
                id: components["parameters"]["NotificationId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description What is still unread. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "unreadCount": 0
                     *     }
                     */
                    "application/json": components["schemas"]["UnreadCount"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            404: components["responses"]["NotificationsOff"];
            410: components["responses"]["AccountDeleted"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    getNotificationSettings: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The settings. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "types": {
                     *         "like": "silent",
                     *         "digest": "off"
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["NotificationSettings"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            404: components["responses"]["NotificationsOff"];
            410: components["responses"]["AccountDeleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    putNotificationSettings: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NotificationSettings"];
            };
        };
        responses: {
            /** @description The settings afterwards. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "types": {
                     *         "like": "silent",
                     *         "digest": "off"
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["NotificationSettings"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            404: components["responses"]["NotificationsOff"];
            410: components["responses"]["AccountDeleted"];
            413: components["responses"]["TooLarge"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    notify: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Up to 128 bytes, such as a UUID, new for each action. For an hour, a request with the same user, method, path and
                 *     key changes nothing and gets the first successful reply again.
                 * @example
                 */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AppNotification"];
            };
        };
        responses: {
            /** @description The notification is posted. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "changed": true
                     *     }
                     */
                    "application/json": components["schemas"]["PostedNotification"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotificationsOff"];
            410: components["responses"]["Deleted"];
            413: components["responses"]["TooLarge"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    retractNotification: {
        parameters: {
            query: {
                /**
                 * @description Who gets it.
                 * @example alice
                 */
                userId: components["schemas"]["UserId"];
                /**
                 * @description The type that it was posted with.
                 * @example mention
                 */
                type: components["schemas"]["AppNotificationType"];
                /**
                 * @description Who acted. Without it, the app's own notice is taken back.
                 * @example carol
                 */
                actorId?: components["schemas"]["UserId"];
                /**
                 * @description The entity's type.
                 * @example comment
                 */
                entityType: components["schemas"]["TypeName"];
                /**
                 * @description The entity's id.
                 * @example 7
                 */
                entityId: components["schemas"]["Id"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The notification is gone. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "changed": true
                     *     }
                     */
                    "application/json": components["schemas"]["Changed"];
                };
            };
            400: components["responses"]["BadEntity"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotificationsOff"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    block: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The other user's id.
                 * @example spammer
                 */
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The state after the write. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "userId": "spammer",
                     *       "hasBlocked": true,
                     *       "changed": true
                     *     }
                     */
                    "application/json": components["schemas"]["BlockChange"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["EitherDeleted"];
            422: components["responses"]["SelfBlock"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    unblock: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The other user's id.
                 * @example spammer
                 */
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The state after the write. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "userId": "spammer",
                     *       "hasBlocked": false,
                     *       "changed": true
                     *     }
                     */
                    "application/json": components["schemas"]["BlockChange"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            410: components["responses"]["AccountDeleted"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    listBlocks: {
        parameters: {
            query?: {
                /**
                 * @description The most rows to return.
                 * @example 20
                 */
                limit?: components["parameters"]["Limit"];
                /**
                 * @description Which edges come first.
                 * @example newest
                 */
                order?: components["parameters"]["Order"];
                /**
                 * @description The `nextCursor` of the page before, in the same list and order. An edge that lasts through a walk appears in it exactly once.
                 * @example
                 */
                cursor?: components["parameters"]["Cursor"];
                /**
                 * @description Keeps only the users whom the caller follows, in `total` too. On the caller's own followers that gives its mutuals.
                 *     A visitor gets an empty page, and on a page of entities `true` is 400.
                 * @example false
                 */
                known?: components["parameters"]["Known"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of users. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "userId": "spammer",
                     *           "createdAt": "2026-09-21T14:13:20.000000Z",
                     *           "hasFollowed": false,
                     *           "hasBlocked": true
                     *         }
                     *       ],
                     *       "total": 1
                     *     }
                     */
                    "application/json": components["schemas"]["UserPage"];
                };
            };
            400: components["responses"]["BadList"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["AccountDeleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    mute: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The other user's id.
                 * @example chatterbox
                 */
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The state after the write. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "userId": "chatterbox",
                     *       "hasMuted": true,
                     *       "changed": true
                     *     }
                     */
                    "application/json": components["schemas"]["MuteChange"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["EitherDeleted"];
            422: components["responses"]["SelfMute"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    unmute: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The other user's id.
                 * @example chatterbox
                 */
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The state after the write. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "userId": "chatterbox",
                     *       "hasMuted": false,
                     *       "changed": true
                     *     }
                     */
                    "application/json": components["schemas"]["MuteChange"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            410: components["responses"]["AccountDeleted"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    listMutes: {
        parameters: {
            query?: {
                /**
                 * @description The most rows to return.
                 * @example 20
                 */
                limit?: components["parameters"]["Limit"];
                /**
                 * @description Which edges come first.
                 * @example newest
                 */
                order?: components["parameters"]["Order"];
                /**
                 * @description The `nextCursor` of the page before, in the same list and order. An edge that lasts through a walk appears in it exactly once.
                 * @example
                 */
                cursor?: components["parameters"]["Cursor"];
                /**
                 * @description Keeps only the users whom the caller follows, in `total` too. On the caller's own followers that gives its mutuals.
                 *     A visitor gets an empty page, and on a page of entities `true` is 400.
                 * @example false
                 */
                known?: components["parameters"]["Known"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of users. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "userId": "chatterbox",
                     *           "createdAt": "2026-09-21T14:13:20.000000Z",
                     *           "hasFollowed": false,
                     *           "hasMuted": true
                     *         }
                     *       ],
                     *       "total": 1
                     *     }
                     */
                    "application/json": components["schemas"]["UserPage"];
                };
            };
            400: components["responses"]["BadList"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["AccountDeleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    addCloseFriend: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The friend's id.
                 * @example bob
                 */
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The state after the write. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "userId": "bob",
                     *       "isCloseFriend": true,
                     *       "changed": true
                     *     }
                     */
                    "application/json": components["schemas"]["CloseFriendChange"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedEdge"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["EitherDeleted"];
            422: components["responses"]["RefusedCloseFriend"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    removeCloseFriend: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The friend's id.
                 * @example bob
                 */
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The state after the write. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "userId": "bob",
                     *       "isCloseFriend": false,
                     *       "changed": true
                     *     }
                     */
                    "application/json": components["schemas"]["CloseFriendChange"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            410: components["responses"]["AccountDeleted"];
            429: components["responses"]["RateLimited"];
            503: components["responses"]["WriteUnavailable"];
            default: components["responses"]["Problem"];
        };
    };
    listCloseFriends: {
        parameters: {
            query?: {
                /**
                 * @description The most rows to return.
                 * @example 20
                 */
                limit?: components["parameters"]["Limit"];
                /**
                 * @description Which edges come first.
                 * @example newest
                 */
                order?: components["parameters"]["Order"];
                /**
                 * @description The `nextCursor` of the page before, in the same list and order. An edge that lasts through a walk appears in it exactly once.
                 * @example
                 */
                cursor?: components["parameters"]["Cursor"];
                /**
                 * @description Keeps only the users whom the caller follows, in `total` too. On the caller's own followers that gives its mutuals.
                 *     A visitor gets an empty page, and on a page of entities `true` is 400.
                 * @example false
                 */
                known?: components["parameters"]["Known"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of users. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "userId": "bob",
                     *           "name": "Bob",
                     *           "avatarUrl": "https://example.com/bob.png",
                     *           "createdAt": "2026-09-21T14:13:20.000000Z",
                     *           "hasFollowed": true,
                     *           "isCloseFriend": true
                     *         }
                     *       ],
                     *       "total": 1
                     *     }
                     */
                    "application/json": components["schemas"]["UserPage"];
                };
            };
            400: components["responses"]["BadList"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["RefusedCaller"];
            404: components["responses"]["NotRegistered"];
            410: components["responses"]["AccountDeleted"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    listEvents: {
        parameters: {
            query?: {
                /**
                 * @description A `nextCursor` of this route, or `latest` for only what happens from now on. Without it, the oldest event kept comes first.
                 * @example
                 */
                after?: string;
                /**
                 * @description The most events to return.
                 * @example 2
                 */
                limit?: number;
                /**
                 * @description Seconds to hold the request open while there are no events.
                 * @example 0
                 */
                wait?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The next events, which may be none. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "0-1798885012882615-12351",
                     *           "type": "user.updated",
                     *           "userId": "alice",
                     *           "version": 1790000000000000,
                     *           "createdAt": "2026-09-21T14:13:20.000000Z"
                     *         },
                     *         {
                     *           "id": "0-1798885012909028-23620",
                     *           "type": "user.updated",
                     *           "userId": "bob",
                     *           "version": 1790000000000000,
                     *           "createdAt": "2026-09-21T14:13:20.000000Z"
                     *         }
                     *       ],
                     *       "nextCursor": "AeTXvvG4gpkDxLgBOsq17w"
                     *     }
                     */
                    "application/json": components["schemas"]["EventPage"];
                };
            };
            400: components["responses"]["BadList"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            410: components["responses"]["CursorExpired"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    getHealth: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The process answers. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": "ok"
                     *     }
                     */
                    "application/json": components["schemas"]["Health"];
                };
            };
            400: components["responses"]["MisplacedParameter"];
            default: components["responses"]["Problem"];
        };
    };
    getReadiness: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The service can take requests. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": "ok"
                     *     }
                     */
                    "application/json": components["schemas"]["Health"];
                };
            };
            400: components["responses"]["MisplacedParameter"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["Problem"];
        };
    };
    getMetrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The Prometheus text format. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example # TYPE socialsvc_live_watchers gauge
                     *     socialsvc_live_watchers 0
                     */
                    "text/plain": string;
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            default: components["responses"]["Problem"];
        };
    };
    getOpenAPI: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The description. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example openapi: 3.0.3
                     *     info:
                     *       title: socialsvc
                     */
                    "application/yaml": string;
                };
            };
            400: components["responses"]["MisplacedParameter"];
            default: components["responses"]["Problem"];
        };
    };
}
