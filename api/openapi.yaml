openapi: 3.0.3
info:
  title: socialsvc
  version: "1"
  description: |
    Follows, likes, reposts, timelines, groups and notifications for an app that keeps its own users and content.

    **To try it**, press *Authorize*. A user's routes take `userToken`, which `socialsvc token alice` prints where the service runs.
    The backend's take `apiKey`, which the embedded store keeps in `data/api-key`. With `actAs` too, the key is that user's and
    the backend's routes are 403. The key outranks a token, and this browser keeps them all until you log out.

    **The examples tell one story**, from the top of Swagger UI's page to the bottom. To get the same replies, start a fresh store with
    `socialsvc --entity-types post=1,comment=2,user=3,question=4,group=5 --dislikes comment --public-leaderboards post`.
    The backend registers `alice`, who is private and owns a group, and a post by `bob` with a comment by `carol`. After that section,
    set `actAs` to `alice`. Where someone else acts first, the operation says so: send that with their name in `actAs`, or skip it.

    | Word | Meaning |
    |---|---|
    | entity | A type and an id, such as `post` `42`. One that was never seen reads as zeros, and a deleted one as 410. |
    | edge | A user's follow, request, like, dislike, repost, block, mute or close friend. A follow of anything but a user is a bookmark. |
    | owner | The user who is credited with an entity's likes. The backend names it, and a user owns itself. |
    | outsider | A caller who is outside an entity's `audience`, does not follow a private user, or is in a block with the owner. Everyone is an outsider to a deactivated owner. |
    | version | A number beside a count that rises with each change. Of two values of one count, keep that with the higher version. |

    | Caller | Sends | Can |
    |---|---|---|
    | visitor | nothing | Read public routes, where every `has…` field is false. `--require-auth` closes all of `/v1` to visitors. |
    | user | `Authorization: Bearer JWT` | Also change its own edges and read its own private lists. |
    | backend | `X-API-Key` | Read everything and call the backend's routes. With `X-Act-As` it has that user's rights only. |

    A bad credential is 401 on every route under `/v1`, public or not. To an outsider, a hidden entity has `isHidden`
    and zero counts, and its lists and a private user's are refused. Your app still guards the content itself, with `POST /v1/access`.

    Any route may answer 431 `too_large` to more than 100 headers. A 401 has `WWW-Authenticate`, with `error="invalid_token"`
    for a token that is invalid or expired.

    Every reply has `X-Request-Id`, which the service's logs repeat. It is the request's own if that is up to 128 printable
    ASCII characters, and otherwise a new one.

    A query parameter that another route takes, but this one does not, is 400 `invalid_request`. Other unknown parameters
    are ignored. A body that is over 16 KiB, or slow to arrive, may get 503 `unavailable` while an instance has too many open.

    Ids and types are strings. In a JSON body an integer is accepted too, and stands for its exact digits. An optional
    field of a reply is left out when it is false, zero or empty.

    An edge's write answers with the state after it. Repeating one is harmless: `changed` is false and the edge keeps
    its first time. A live user can always undo an edge, even after a block or the entity's deletion.

    Later releases may add fields, event types and error codes, so ignore those that you do not know, and read
    `hasFollowed` from the reply instead of assuming that a follow took effect.
servers:
  - url: ./
tags:
  - {name: backend, description: "Names, owners, parents, privacy, moderation, deletions and events."}
  - {name: follows, description: "Follows of users, bookmarks, and the members of groups."}
  - {name: likes, description: "Likes, reactions, dislikes, reposts and leaderboards."}
  - {name: feeds, description: "Timelines, and reading, changing and watching many entities at once."}
  - {name: users, description: "Profiles, the lists of one user, and who to follow."}
  - {name: notifications, description: The caller's inbox.}
  - {name: blocks, description: "Blocks, mutes and close friends."}
  - {name: operations, description: "Probes, metrics and this description."}

# The public routes. Every other route has a list of its own.
security: [{}, {userToken: []}, {apiKey: []}, {apiKey: [], actAs: []}]

paths:
  /v1/users/{id}:
    get:
      operationId: getUser
      tags: [users]
      summary: Read a profile
      description: |
        Public, for a private user and across a block too. A deactivated user's has no name, picture or counts, except for that
        user and the backend. `me` is an id like any other here; the caller's profile is at `/v1/me`.
      parameters:
        - $ref: "#/components/parameters/OtherUserId"
      responses:
        "200":
          description: The profile, as the caller sees it.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Profile"}
              example: {userId: bob, name: Bob, avatarUrl: "https://example.com/bob.png", followerCount: 1, followingCount: 0, followingByType: {user: 0},
                likesReceived: 2, hasFollowed: true, followsYou: false, hasBlocked: false, version: 1790000000000000}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/Deleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: putUser
      tags: [backend]
      summary: Register a user, and set its name, picture, privacy, deactivation and suspension
      description: |
        A field that is left out keeps its value, and `null` clears it. Unknown fields are 400.

        *In the story, send both examples. Pick the same one in each menu.*
      security: &backend [{apiKey: []}]
      parameters:
        - name: id
          in: path
          required: true
          description: The user's id.
          # It is Id without its example, which Swagger UI would prefill in place of these.
          schema: &idWithoutExample {type: string, minLength: 1, maxLength: 255, pattern: '^([^.]|\.[^.]|\.\.[\s\S])'}
          examples:
            1-alice: {summary: alice, value: alice}
            2-bob: {summary: bob, value: bob}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/UserUpdate"}
            examples:
              1-alice: {summary: alice, value: {name: Alice, isPrivate: true}}
              2-bob: {summary: bob, value: {name: Bob, avatarUrl: "https://example.com/bob.png"}}
      responses:
        "200":
          description: The profile afterwards.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Profile"}
              examples:
                1-alice:
                  summary: alice
                  value: {userId: alice, name: Alice, isPrivate: true, followerCount: 0, followingCount: 0, followingByType: {comment: 0, group: 0, post: 0,
                    question: 0, user: 0}, likesReceived: 0, hasFollowed: false, followsYou: false, hasBlocked: false, version: 1790000000000000}
                2-bob:
                  summary: bob
                  value: {userId: bob, name: Bob, avatarUrl: "https://example.com/bob.png", followerCount: 0, followingCount: 0, followingByType: {comment: 0,
                    group: 0, post: 0, question: 0, user: 0}, likesReceived: 0, hasFollowed: false, followsYou: false, hasBlocked: false,
                    version: 1790000000000000}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/DeletionRunning"}
        "410": {$ref: "#/components/responses/Deleted"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteUser
      tags: [backend]
      summary: Delete a user
      description: |
        New edges from and to the user are refused at once. Its edges, counts, name and ownerships are then removed in
        the background; what it owned keeps its likes. A marker stays, and so do events until they age out.
        What it owned gets the `audience` `owner` if the user was deactivated, or was private and it had none.
      security: *backend
      parameters:
        - {name: id, in: path, required: true, description: The user's id., schema: {$ref: "#/components/schemas/Id"}, example: leaver}
        - name: entities
          in: query
          description: Also deletes every entity that the user owns. They are hidden at once, and the deletion is `done` when they are all gone. For a user who was deleted without it, it is 409 while that runs and then 410.
          schema: {type: boolean, default: false}
          example: false
      responses:
        "202":
          description: The deletion has begun, or had already. It goes on through restarts.
          headers:
            Location: {description: Where to read its status., required: true, schema: {type: string}, example: /v1/deletions/user/leaver}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Deletion"}
              example: {status: running}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/DeletionRunning"}
        "410": {$ref: "#/components/responses/Deleted"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/entities/{type}/{id}:
    put:
      operationId: putEntity
      tags: [backend]
      summary: Register an entity, and say whose it is, where it belongs and who may see it
      description: |
        The likes that the entity already has move to the new owner. A field that is left out keeps its value, and `null`
        clears it. A user's owner can only be that user, and a user takes no `audience`. Naming a deleted owner is 410.
        Unknown fields are 400.

        A new owner can make an entity with no `audience` public. With `ownerId: null` it gets the audience `owner` if its owner
        was deactivated, or was private and it has none, unless the same call names an `audience`.

        *In the story, send all three examples. Pick the same one in each menu.*
      security: *backend
      parameters:
        - name: type
          in: path
          required: true
          description: An entity type's name or code.
          schema: {type: string}
          examples:
            1-post: {summary: post, value: post}
            2-comment: {summary: comment, value: comment}
            3-group: {summary: group, value: group}
        - name: id
          in: path
          required: true
          description: The entity's id.
          schema: *idWithoutExample
          examples:
            1-post: {summary: post, value: "42"}
            2-comment: {summary: comment, value: "7"}
            3-group: {summary: group, value: "7"}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/EntityUpdate"}
            examples:
              1-post: {summary: post, value: {ownerId: bob, audience: public, publishedAt: "2026-09-21T14:13:20Z"}}
              2-comment: {summary: comment, value: {ownerId: carol, parent: "post:42", publishedAt: "2026-09-21T15:00:00Z"}}
              3-group: {summary: group, value: {ownerId: alice, audience: members}}
      responses:
        "200":
          description: The entity afterwards.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/OwnedState"}
              examples:
                1-post:
                  summary: post
                  value: {entityType: post, entityId: "42", likeCount: 0, followerCount: 0, hasLiked: false, hasFollowed: false, version: 1790000000000000,
                    ownerId: bob, audience: public, publishedAt: "2026-09-21T14:13:20.000000Z"}
                2-comment:
                  summary: comment
                  value: {entityType: comment, entityId: "7", likeCount: 0, followerCount: 0, hasLiked: false, hasFollowed: false, version: 1790000000000000,
                    parent: "post:42", ownerId: carol, publishedAt: "2026-09-21T15:00:00.000000Z"}
                3-group:
                  summary: group
                  value: {entityType: group, entityId: "7", likeCount: 0, followerCount: 0, hasLiked: false, hasFollowed: false, version: 1790000000000000,
                    ownerId: alice, audience: members}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "409": {$ref: "#/components/responses/DeletionRunning"}
        "410": {$ref: "#/components/responses/Deleted"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/TooDeep"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getEntity
      tags: [backend]
      summary: Read an entity's owner, audience and counts
      description: It answers as the `PUT` does, and changes nothing.
      security: *backend
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/Id"
      responses:
        "200":
          description: The entity.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/OwnedState"}
              example: {entityType: post, entityId: "42", likeCount: 0, followerCount: 0, childCount: 1, hasLiked: false, hasFollowed: false,
                version: 1790000000000000, ownerId: bob, audience: public, publishedAt: "2026-09-21T14:13:20.000000Z"}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NeverRegistered"}
        "410": {$ref: "#/components/responses/Deleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteEntity
      tags: [backend]
      summary: Delete an entity
      description: |
        New edges to it are refused at once. Its edges, counts and owner are then removed in the background, and its
        likes leave the owner's total. A marker stays, and so do events until they age out.
        Its descendants are hidden until it is restored.
      security: *backend
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/DeletedId"
        - name: children
          in: query
          description: Also deletes all its descendants, by `parent`, and is `done` when they are all gone. Each has its own `entity.deleted`. If the entity was deleted without it, its deletion runs again.
          schema: {type: boolean, default: false}
          example: false
      responses:
        "202":
          description: The deletion has begun, or had already. It goes on through restarts.
          headers:
            Location: {description: Where to read its status., required: true, schema: {type: string}, example: /v1/deletions/post/99}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Deletion"}
              example: {status: running}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/deletions/{type}/{id}:
    get:
      operationId: getDeletion
      tags: [backend]
      summary: Read how far a deletion is
      description: 404 for something that has not been deleted.
      security: *backend
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/DeletedId"
      responses:
        "200":
          description: The deletion's status.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Deletion"}
              example: {status: done}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NoDeletion"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/access:
    post:
      operationId: checkAccess
      tags: [backend]
      summary: Ask whether a user may see up to 100 entities, and why
      description: |
        Call it before your app shows content, and show only the rows with `canView`. It changes nothing. Where that user's own
        read would be 503, the whole call is.
      security: *backend
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/AccessQuery"}
      responses:
        "200":
          description: One row for each entity asked for, in the same order.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AccessList"}
              example:
                items:
                  - {entityType: post, entityId: "42", canView: true, reason: public, canAct: true}
                  - {entityType: comment, entityId: "7", canView: true, reason: public, canAct: true}
                  - {entityType: post, entityId: "99", canView: false, reason: deleted}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/follows/{type}/{id}:
    parameters:
      - $ref: "#/components/parameters/FollowedType"
      - $ref: "#/components/parameters/FollowedId"
    put:
      operationId: follow
      tags: [follows]
      summary: Follow a user or bookmark an entity
      description: |
        A follow of a private user, or of another's group (an entity with the audience `members`), becomes a request: the reply has
        `hasFollowed: false` and `hasRequested: true`. Only follows of users and requests to them count towards `--max-following`.
      security: &user [{userToken: []}, {apiKey: [], actAs: []}]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      responses:
        "200":
          description: The state after the write.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/FollowChange"}
              example: {entityType: user, entityId: bob, hasFollowed: true, followerCount: 1, version: 1790000000000000, changed: true}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedEdge"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "409": {$ref: "#/components/responses/FollowingLimit"}
        "410": {$ref: "#/components/responses/EitherDeleted"}
        "422": {$ref: "#/components/responses/SelfFollow"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: unfollow
      tags: [follows]
      summary: Undo a follow or bookmark, leave a group, or withdraw a request
      description: Succeeds whether or not the edge exists. The count of a deleted entity reads 0.
      security: *user
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      responses:
        "200":
          description: The state after the write.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/FollowChange"}
              example: {entityType: user, entityId: bob, hasFollowed: false, followerCount: 0, version: 1790000000000000, changed: true}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getFollowState
      tags: [follows]
      summary: Read the follower count, and whether the caller follows
      description: Public, for bookmarks too.
      responses:
        "200":
          description: The present state.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/FollowState"}
              example: {entityType: user, entityId: bob, hasFollowed: true, followerCount: 1, version: 1790000000000000}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/Deleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/follows/{type}/{id}/followers:
    get:
      operationId: listFollowers
      tags: [follows]
      summary: List an entity's followers
      description: |
        Public for the types in `--public-follows`, which by default is `user`. For other types, the backend only, and a group's owner and members.
        A user can always read its own followers, and an outsider can never read a private user's.
      parameters:
        - $ref: "#/components/parameters/FollowedType"
        - $ref: "#/components/parameters/FollowedId"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Order"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Known"
      responses:
        "200":
          description: A page of users.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/UserPage"}
              example:
                items:
                  - {userId: alice, name: Alice, createdAt: "2026-09-21T14:13:20.000000Z", hasFollowed: false, isPrivate: true}
                total: 1
        "400": {$ref: "#/components/responses/BadEntityList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/PrivateList"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/Deleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/me/requests:
    get:
      operationId: listRequests
      tags: [follows]
      summary: List the follow requests that wait for the caller
      description: |
        A block removes the requests between two users, and going public accepts them all in the background.

        *In the story, `carol` first sends `PUT /v1/follows/user/alice`.*
      security: *user
      parameters:
        - name: sent
          in: query
          description: Lists the users whom the caller has asked instead.
          schema: {type: boolean, default: false}
          example: false
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Order"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Known"
      responses:
        "200":
          description: A page of users.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/UserPage"}
              example:
                items:
                  - {userId: carol, createdAt: "2026-09-21T14:13:20.000000Z", hasFollowed: false}
                total: 1
        "400": {$ref: "#/components/responses/BadList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/me/followers/{id}:
    parameters:
      - {name: id, in: path, required: true, description: The follower's id., schema: {$ref: "#/components/schemas/Id"}, example: carol}
    put:
      operationId: acceptFollower
      tags: [follows]
      summary: Accept a follow request
      description: The follow has the time of its acceptance. If that user already follows the caller, `changed` is false.
      security: *user
      responses:
        "200":
          description: The caller's follower count afterwards.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/FollowerRemoval"}
              example: {changed: true, followerCount: 1, version: 1790000000000000}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedAcceptance"}
        "404": {$ref: "#/components/responses/NoRequest"}
        "410": {$ref: "#/components/responses/EitherDeleted"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: removeFollower
      tags: [follows]
      summary: Remove one of the caller's followers, or reject a request
      description: A follower is also taken off the close friends. That user can follow or ask again. To prevent it, block the user.
      security: *user
      responses:
        "200":
          description: The caller's follower count afterwards.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/FollowerRemoval"}
              example: {changed: true, followerCount: 0, version: 1790000000000000}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/follows/{type}/{id}/requests:
    get:
      operationId: listRequestsTo
      tags: [follows]
      summary: List those who have asked to join a group, or to follow a user
      description: |
        For the owner and the backend. An entity that loses the audience `members` drops its requests in the background.

        *In the story, `dave` first sends `PUT /v1/follows/group/7`.*
      security: &owner [{userToken: []}, {apiKey: []}, {apiKey: [], actAs: []}]
      parameters:
        - $ref: "#/components/parameters/OwnedType"
        - $ref: "#/components/parameters/OwnedId"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Order"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Known"
      responses:
        "200":
          description: A page of users.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/UserPage"}
              example:
                items:
                  - {userId: dave, createdAt: "2026-09-21T14:13:20.000000Z", hasFollowed: false}
                total: 1
        "400": {$ref: "#/components/responses/BadEntityList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/PrivateList"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/Deleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/follows/{type}/{id}/followers/{userId}:
    parameters:
      - $ref: "#/components/parameters/OwnedType"
      - $ref: "#/components/parameters/OwnedId"
      - {name: userId, in: path, required: true, description: Who has asked or follows., schema: {$ref: "#/components/schemas/Id"}, example: dave}
    put:
      operationId: acceptMember
      tags: [follows]
      summary: Accept a request to join a group, or to follow a user
      description: |
        For the owner, unless they are suspended or deactivated, and the backend. If that user is a member already, `changed` is false.
        It is 404 for an entity that is neither a group nor a user. A block with the owner still hides the group from a member.
      security: *owner
      responses:
        "200":
          description: The entity's follower count afterwards.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/FollowerRemoval"}
              example: {changed: true, followerCount: 1, version: 1790000000000000}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedAcceptance"}
        "404": {$ref: "#/components/responses/NoRequest"}
        "410": {$ref: "#/components/responses/EitherDeleted"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: removeMember
      tags: [follows]
      summary: Remove a member of a group or a user's follower, or reject a request
      description: For the owner and the backend. Only the backend can remove a bookmark. That user can ask again.
      security: *owner
      responses:
        "200":
          description: The entity's follower count afterwards.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/FollowerRemoval"}
              example: {changed: true, followerCount: 0, version: 1790000000000000}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/NotTheOwner"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/EitherDeleted"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/likes/{type}/{id}/toggle:
    post:
      operationId: toggleLike
      tags: [likes]
      summary: Like an entity, or undo the like
      description: |
        The flip is atomic, so concurrent toggles alternate. Send an `Idempotency-Key` if you might retry.
        An offline queue should use `POST /v1/changes` instead, which can keep its taps in order.

        *In the story, `carol` first sends `PUT /v1/likes/post/42`.*
      security: *user
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/Id"
        - $ref: "#/components/parameters/IdempotencyKey"
      responses:
        "200":
          description: The state after the write.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/LikeChange"}
              example: {entityType: post, entityId: "42", hasLiked: true, likeCount: 2, version: 1790000000000000, changed: true}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedEdge"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/EitherDeleted"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/likes/{type}/{id}:
    parameters:
      - $ref: "#/components/parameters/Type"
      - $ref: "#/components/parameters/Id"
    put:
      operationId: like
      tags: [likes]
      summary: Like an entity, or change the like's reaction
      description: |
        The like also counts towards the owner's `likesReceived`, and replaces the caller's dislike. Users can like what they own.

        Changing the reaction keeps the like's time and place, and `null` clears it. With no body, or a JSON object
        without `reaction`, the reaction stays as it is. Any other body is 400.
      security: *user
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: "#/components/schemas/LikeUpdate"}
      responses:
        "200":
          description: The state after the write.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/LikeChange"}
              example: {entityType: post, entityId: "42", hasLiked: true, likeCount: 2, reaction: love, reactions: {love: 1}, version: 1790000000000000, changed: true}
        "400": {$ref: "#/components/responses/BadReaction"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedEdge"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/EitherDeleted"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: unlike
      tags: [likes]
      summary: Undo a like
      description: Succeeds whether or not the like exists. The count of a deleted entity reads 0.
      security: *user
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      responses:
        "200":
          description: The state after the write.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/LikeChange"}
              example: {entityType: post, entityId: "42", hasLiked: false, likeCount: 1, version: 1790000000000000, changed: true}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getLikeState
      tags: [likes]
      summary: Read the like count, and whether the caller likes
      description: Public. For a screen of entities, `POST /v1/state` reads up to 100 at once.
      responses:
        "200":
          description: The present state.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/LikeState"}
              example: {entityType: post, entityId: "42", hasLiked: true, likeCount: 2, reaction: love, reactions: {love: 1}, version: 1790000000000000}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/Deleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/likes/{type}/{id}/earliest:
    get:
      operationId: listEarliestLikers
      tags: [likes]
      summary: List the first users to like an entity
      description: |
        For those who may list the entity's likers. The order is that in which the likes were committed. Who undoes a like
        and likes again goes to the back.
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/Id"
        - $ref: "#/components/parameters/TopLimit"
      responses:
        "200":
          description: The earliest of the present likers.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/EarliestLikers"}
              example:
                items:
                  - {userId: carol, createdAt: "2026-09-21T14:13:20.000000Z", hasFollowed: false}
                  - {userId: alice, name: Alice, isPrivate: true, createdAt: "2026-09-21T14:13:20.000000Z", reaction: love, hasFollowed: false}
                total: 2
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/PrivateList"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/Deleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/likes/{type}/{id}/likers:
    get:
      operationId: listLikers
      tags: [likes]
      summary: List an entity's likers
      description: |
        Public, unless the entity is hidden. For the types in `--private-likers`, only the owner and the backend may read it.
        With `known=true` it is "liked by people you follow".
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/Id"
        - name: reaction
          in: query
          description: Keeps only the likes with this reaction, which may be one that has left `--reactions`.
          schema: {type: string}
          example: ""
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Order"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Known"
      responses:
        "200":
          description: A page of users.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/UserPage"}
              example:
                items:
                  - {userId: alice, name: Alice, isPrivate: true, createdAt: "2026-09-21T14:13:20.000000Z", reaction: love, hasFollowed: false}
                  - {userId: carol, createdAt: "2026-09-21T14:13:20.000000Z", hasFollowed: false}
                total: 2
        "400": {$ref: "#/components/responses/BadLikerList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/PrivateList"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/Deleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/dislikes/{type}/{id}:
    parameters:
      - $ref: "#/components/parameters/DislikedType"
      - $ref: "#/components/parameters/DislikedId"
    put:
      operationId: dislike
      tags: [likes]
      summary: Dislike an entity
      description: |
        For the types in `--dislikes`. It replaces the caller's like in the same step. Dislikes do not touch
        `likesReceived` or leaderboards, and blocks stop them as they stop likes.
      security: *user
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      responses:
        "200":
          description: The state after the write.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/LikeChange"}
              example: {entityType: comment, entityId: "7", hasLiked: false, likeCount: 0, hasDisliked: true, dislikeCount: 1, version: 1790000000000000, changed: true}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedEdge"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/EitherDeleted"}
        "422": {$ref: "#/components/responses/DislikesOff"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: undislike
      tags: [likes]
      summary: Undo a dislike
      description: Succeeds whether or not the dislike exists, and on any type.
      security: *user
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      responses:
        "200":
          description: The state after the write.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/LikeChange"}
              example: {entityType: comment, entityId: "7", hasLiked: false, likeCount: 0, version: 1790000000000000, changed: true}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/dislikes/{type}/{id}/dislikers:
    get:
      operationId: listDislikers
      tags: [backend]
      summary: List an entity's dislikers
      description: |
        No route tells a user who disliked something.

        *In the story, `spammer` first sends `PUT /v1/dislikes/comment/7`.*
      security: *backend
      parameters:
        - $ref: "#/components/parameters/DislikedType"
        - $ref: "#/components/parameters/DislikedId"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Order"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: A page of users.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/UserPage"}
              example:
                items:
                  - {userId: spammer, createdAt: "2026-09-21T14:13:20.000000Z", hasFollowed: false}
                total: 1
        "400": {$ref: "#/components/responses/BadEntityList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/Deleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/reposts/{type}/{id}:
    parameters:
      - $ref: "#/components/parameters/Type"
      - $ref: "#/components/parameters/Id"
    put:
      operationId: repost
      tags: [likes]
      summary: Repost an entity
      description: |
        If it is published, it comes in the caller's timeline and their followers', for those who may see it and do not have it
        already. It needs what a like needs. A user cannot be reposted.
      security: *user
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      responses:
        "200":
          description: The state after the write.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RepostChange"}
              example: {entityType: post, entityId: "42", hasReposted: true, repostCount: 1, version: 1790000000000000, changed: true}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedEdge"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/EitherDeleted"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: unrepost
      tags: [likes]
      summary: Undo a repost
      description: Succeeds whether or not the repost exists.
      security: *user
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      responses:
        "200":
          description: The state after the write.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RepostChange"}
              example: {entityType: post, entityId: "42", hasReposted: false, repostCount: 0, version: 1790000000000000, changed: true}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/reposts/{type}/{id}/reposters:
    get:
      operationId: listReposters
      tags: [likes]
      summary: List those who have reposted an entity
      description: For those who may list its likers.
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/Id"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Order"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Known"
      responses:
        "200":
          description: A page of users.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/UserPage"}
              example:
                items:
                  - {userId: alice, name: Alice, isPrivate: true, createdAt: "2026-09-21T14:13:20.000000Z", hasFollowed: false}
                total: 1
        "400": {$ref: "#/components/responses/BadEntityList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/PrivateList"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/Deleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/leaderboards/{type}:
    get:
      operationId: getLeaderboard
      tags: [likes]
      summary: List the most liked, most followed or trending entities of a type
      description: |
        For the backend only, because it reveals ids, unless the type is in `--public-leaderboards`. Use `--registered-only` with that, or a user can put any
        text on the board by liking an invented id. For anyone else it leaves
        out what is not public, what the caller may not see, and suspended users with their entities. It examines at most 1,000 rows, so it may be short.

        An entity is ranked by its own likes: a user's rank leaves out the likes of what it owns.
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TopLimit"
        - name: by
          in: query
          description: What is counted. Rows have `likeCount` or `followerCount`.
          schema: {type: string, enum: [likes, followers], default: likes}
          example: likes
        - name: window
          in: query
          description: |
            Ranks by `recentCount`: the edges made in this window that still exist. Rows with none are left out. The ranking
            may be 5 seconds old, and the window may start early by a twelfth of its length.
          schema: {type: string, enum: [hour, day, week]}
          example: day
      responses:
        "200":
          description: The highest count first, and ties in the byte order of their ids.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Leaderboard"}
              example:
                items:
                  - {entityType: post, entityId: "42", likeCount: 2, recentCount: 2}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/me:
    get:
      operationId: getMe
      tags: [users]
      summary: Read the caller's profile
      description: Its `followingByType` includes the caller's bookmarks, and `requestCount` says how many requests wait.
      security: *user
      responses:
        "200":
          description: The caller's profile.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Profile"}
              example: {userId: alice, name: Alice, isPrivate: true, followerCount: 0, followingCount: 1, followingByType: {comment: 0, group: 0, post: 1,
                question: 0, user: 1}, likesReceived: 0, hasFollowed: false, followsYou: false, hasBlocked: false, version: 1790000000000000}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/me/suggestions:
    get:
      operationId: listSuggestions
      tags: [users]
      summary: List users whom the caller might follow
      description: |
        Never the caller, or someone followed, asked, muted, dismissed, lately unfollowed, removed or rejected, blocked in either direction, suspended, deactivated or deleted.
        It draws only on lists that the caller could read. With too little to go on, it fills up with the caller's followers and
        then, if `user` is in `--public-leaderboards`, with the most followed.

        *In the story, `bob` first sends `PUT /v1/follows/user/erin`.*
      security: *user
      parameters:
        - $ref: "#/components/parameters/ShortLimit"
      responses:
        "200":
          description: The best first.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Suggestions"}
              example:
                items:
                  - {userId: erin, hasFollowed: false, followedBy: [{userId: bob, name: Bob, avatarUrl: "https://example.com/bob.png", hasFollowed: true}],
                    followedByCount: 1}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/me/suggestions/{id}:
    delete:
      operationId: dismissSuggestion
      tags: [users]
      summary: Dismiss a suggestion
      description: It stays away for 90 days, which a repeat does not extend. A user's last 1,000 dismissals are kept.
      security: *user
      parameters:
        - {name: id, in: path, required: true, description: The suggested user's id., schema: {$ref: "#/components/schemas/Id"}, example: erin}
      responses:
        "200":
          description: The suggestion is dismissed.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Changed"}
              example: {changed: true}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/EitherDeleted"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/users/{id}/follows/{type}:
    get:
      operationId: listFollows
      tags: [users]
      summary: List whom a user follows, or its bookmarks of one type
      description: |
        Public for the types in `--public-follows`, which by default is `user`. For other types, that user and the backend only.
        An outsider can read none of a private user's.
      parameters:
        - $ref: "#/components/parameters/OwnUserId"
        - $ref: "#/components/parameters/FollowedType"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Order"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Known"
      responses:
        "200":
          description: A page of users when the type is `user`, and of entities otherwise.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TargetPage"}
              example:
                items:
                  - {userId: bob, name: Bob, avatarUrl: "https://example.com/bob.png", createdAt: "2026-09-21T14:13:20.000000Z", hasFollowed: true}
                total: 1
        "400": {$ref: "#/components/responses/BadEntityList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/PrivateList"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/Deleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/users/{id}/likes/{type}:
    get:
      operationId: listLikes
      tags: [users]
      summary: List a user's likes of one type
      description: For that user and the backend only.
      security: [{userToken: []}, {apiKey: []}, {apiKey: [], actAs: []}]
      parameters:
        - $ref: "#/components/parameters/OwnUserId"
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Order"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Known"
      responses:
        "200":
          description: A page of users when the type is `user`, and of entities otherwise.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TargetPage"}
              example:
                items:
                  - {entityType: post, entityId: "42", createdAt: "2026-09-21T14:13:20.000000Z", reaction: love}
                total: 1
        "400": {$ref: "#/components/responses/BadEntityList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/Deleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/users/{id}/export:
    get:
      operationId: exportUser
      tags: [users]
      summary: Download a user's data
      description: For that user and the backend only. It streams what `socialsvc export --user` writes.
      security: [{userToken: []}, {apiKey: []}, {apiKey: [], actAs: []}]
      parameters:
        - {name: id, in: path, required: true, description: Whose data it is., schema: {$ref: "#/components/schemas/Id"}, example: alice}
      responses:
        "200":
          description: JSON Lines, which `socialsvc import` can load.
          headers:
            Content-Disposition: {description: Has a browser save the reply., required: true, schema: {type: string}, example: 'attachment; filename="user.jsonl"'}
          content:
            application/x-ndjson:
              example: |
                {"kind":"header","format":4,"entityTypes":"post=1,comment=2,user=3,question=4,group=5"}
                {"kind":"user","userId":"alice","name":"Alice","isPrivate":true}
                {"kind":"entity","entityType":"group","entityId":"7","ownerId":"alice","audience":"members"}
                {"kind":"like","userId":"alice","entityType":"post","entityId":"42","createdAt":"2026-09-21T14:13:20.000000Z","reaction":"love"}
                {"kind":"follow","userId":"alice","entityType":"post","entityId":"42","createdAt":"2026-09-21T14:13:20.000000Z"}
                {"kind":"follow","userId":"alice","entityType":"user","entityId":"bob","createdAt":"2026-09-21T14:13:20.000000Z"}
                {"kind":"end"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/Deleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/users/{id}/edges:
    delete:
      operationId: removeEdges
      tags: [backend]
      summary: Remove a user's own edges of one kind
      description: >-
        Each call removes up to 1,000, of every type, so repeat it while `more` is true. Their events have the reason `moderation`.
        A parameter that is unknown, repeated or empty is refused, so that a slip cannot remove more than was meant.
      security: *backend
      parameters:
        - {name: id, in: path, required: true, description: The user's id., schema: {$ref: "#/components/schemas/Id"}, example: spammer}
        - name: kind
          in: query
          required: true
          description: The kind of edge. Bookmarks are follows.
          schema: {type: string, enum: [follow, request, like, dislike, repost, block, mute, close_friend]}
          example: dislike
        - name: since
          in: query
          description: Removes only those made at or after this RFC 3339 time.
          schema: {type: string, format: date-time}
          example: "2020-01-01T00:00:00Z"
      responses:
        "200":
          description: What this call removed.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/EdgeRemoval"}
              example: {removed: 1, more: false}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/Deleted"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/changes:
    post:
      operationId: applyChanges
      tags: [feeds]
      summary: Make up to 100 follows, likes, dislikes and reposts in one call
      description: |
        One change's failure is not another's. Changes to one entity apply in order, and each counts against the rate limit.
        Each that makes an edge also counts against the daily limits. If a row is 429, the reply has `Retry-After`.
        Sending a batch again changes nothing, unless it changes one entity twice without a `sequence`.

        Give each change a `source` and a `sequence`, and for an hour a late or repeated batch cannot undo a later one. The service
        remembers the highest `sequence` that got 200 for each user, source and entity, with likes and dislikes together and each other kind
        apart. A change whose `sequence` is not higher gets the present state and `changed: false`.
      security: *user
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ChangeBatch"}
      responses:
        "200":
          description: One row for each change, in the same order, with what the single route would answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ChangeResults"}
              example:
                items:
                  - {status: 200, entityType: post, entityId: "42", hasFollowed: true, followerCount: 1, version: 1790000000000000, changed: true}
                  - {status: 200, entityType: user, entityId: bob, hasFollowed: true, followerCount: 1, version: 1790000000000000, changed: true}
                  - {status: 200, entityType: post, entityId: "42", hasLiked: true, reaction: love, likeCount: 2, reactions: {love: 1},
                    version: 1790000000000000, changed: true}
                  - {code: deleted, detail: "post \"99\" has been deleted", status: 410}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/state:
    post:
      operationId: getStates
      tags: [feeds]
      summary: Read the counts and the caller's edges for up to 100 entities
      description: Public, and changes nothing. An unknown entity gives a row of zeros, and a deleted one has `isHidden` and `isDeleted` too, so one never fails the rest.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/StateQuery"}
      responses:
        "200":
          description: One row for each entity asked for, in the same order.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/States"}
              example:
                items:
                  - {entityType: post, entityId: "42", likeCount: 2, followerCount: 1, childCount: 1, hasLiked: true, hasFollowed: true, reaction: love,
                    reactions: {love: 1}, version: 1790000000000000, likers: [{userId: carol, createdAt: "2026-09-21T14:13:20.000000Z", hasFollowed: false}]}
                  - {entityType: user, entityId: bob, likeCount: 0, followerCount: 1, hasLiked: false, hasFollowed: true, version: 1790000000000000}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/me/timeline:
    get:
      operationId: getHomeTimeline
      tags: [feeds]
      summary: List what the caller and those whom they follow have published
      description: |
        Newest first, without muted users. It has every such entity that `/v1/access` would let the caller see, and no other.
        A new follow brings that user's whole history. With `--max-following 0`, it draws on the newest 10,000 follows.
      security: *user
      parameters:
        - $ref: "#/components/parameters/ShortLimit"
        - $ref: "#/components/parameters/TimelineCursor"
        - $ref: "#/components/parameters/TimelineSources"
        - $ref: "#/components/parameters/TimelineTypes"
        - $ref: "#/components/parameters/TimelineSince"
        - $ref: "#/components/parameters/TimelineLikers"
      responses:
        "200":
          description: A page of the timeline.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TimelinePage"}
              example:
                items:
                  - {entityType: post, entityId: "42", likeCount: 2, followerCount: 1, childCount: 1, hasLiked: true, hasFollowed: true, reaction: love,
                    reactions: {love: 1}, version: 1790000000000000, likers: [{userId: carol, createdAt: "2026-09-21T14:13:20.000000Z", hasFollowed: false}],
                    publishedAt: "2026-09-21T14:13:20.000000Z", owner: {userId: bob, name: Bob, avatarUrl: "https://example.com/bob.png", hasFollowed: true}}
                marker: V2hlbiB0aGUgcGFnZSB3YXMgcmVhZA
        "400": {$ref: "#/components/responses/BadEntityList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/me/timeline/new:
    get:
      operationId: countNewPosts
      tags: [feeds]
      summary: Count what others have published or reposted since a first page was read
      description: |
        It counts up to 100 entities that are now in that timeline. What matters is when the write arrived, so it includes one that is
        dated as early as the page's top row, or up to two minutes before the page was read. It is cheap enough to poll.

        *In the story, `bob` first sends `PUT /v1/reposts/comment/7`.*
      security: *user
      parameters:
        - name: marker
          in: query
          required: true
          description: The `marker` of a first page of the home timeline, with the same `sources` and `types`. Only the store that made a marker takes it, so paste yours from the operation above.
          schema: {type: string}
          example: ""
        - $ref: "#/components/parameters/TimelineSources"
        - $ref: "#/components/parameters/TimelineTypes"
      responses:
        "200":
          description: The count.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/NewPosts"}
              example: {count: 1}
        "400": {$ref: "#/components/responses/BadEntityList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/entities/{type}/{id}/timeline:
    get:
      operationId: getEntityTimeline
      tags: [feeds]
      summary: List a post's comments, or the posts of a topic or a group
      description: It has the entities with this `parent` or topic that the caller may see, without those of muted users.
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/Id"
        - name: order
          in: query
          description: |
            `top` is by score, which is likes less dislikes, and then newest first. In `hot`, ten times the score is worth twelve and a half
            hours. Those two take no `since` and may be 5 s behind the counts, so a walk may repeat or skip an entity that moves.
          schema: {type: string, enum: [newest, oldest, top, hot], default: newest}
          example: newest
        - $ref: "#/components/parameters/ShortLimit"
        - $ref: "#/components/parameters/TimelineCursor"
        - $ref: "#/components/parameters/TimelineTypes"
        - $ref: "#/components/parameters/TimelineSince"
        - $ref: "#/components/parameters/TimelineLikers"
      responses:
        "200":
          description: A page of the timeline.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TimelinePage"}
              example:
                items:
                  - {entityType: comment, entityId: "7", likeCount: 0, followerCount: 0, repostCount: 1, hasLiked: false, hasFollowed: false,
                    version: 1790000000000000, parent: "post:42", publishedAt: "2026-09-21T15:00:00.000000Z", owner: {userId: carol, hasFollowed: false}}
        "400": {$ref: "#/components/responses/BadEntityList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/PrivateList"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/Deleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/users/{id}/timeline:
    get:
      operationId: getUserTimeline
      tags: [feeds]
      summary: List what one user has published
      description: |
        Newest first, with only what the caller may see. It is public even if that user is private, and is refused across a block
        or if they are deactivated.
      parameters:
        - $ref: "#/components/parameters/OtherUserId"
        - $ref: "#/components/parameters/ShortLimit"
        - $ref: "#/components/parameters/TimelineCursor"
        - $ref: "#/components/parameters/TimelineTypes"
        - $ref: "#/components/parameters/TimelineSince"
        - $ref: "#/components/parameters/TimelineLikers"
      responses:
        "200":
          description: A page of the timeline.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TimelinePage"}
              example:
                items:
                  - {entityType: comment, entityId: "7", likeCount: 0, followerCount: 0, repostCount: 1, hasLiked: false, hasFollowed: false,
                    version: 1790000000000000, parent: "post:42", publishedAt: "2026-09-21T15:00:00.000000Z", owner: {userId: carol, hasFollowed: false},
                    repostedAt: "2026-09-21T16:00:00.000000Z", repostedBy: {userId: bob, name: Bob, avatarUrl: "https://example.com/bob.png",
                    hasFollowed: true}}
                  - {entityType: post, entityId: "42", likeCount: 2, followerCount: 1, childCount: 1, hasLiked: true, hasFollowed: true, reaction: love,
                    reactions: {love: 1}, version: 1790000000000000, likers: [{userId: carol, createdAt: "2026-09-21T14:13:20.000000Z", hasFollowed: false}],
                    publishedAt: "2026-09-21T14:13:20.000000Z", owner: {userId: bob, name: Bob, avatarUrl: "https://example.com/bob.png", hasFollowed: true}}
        "400": {$ref: "#/components/responses/BadEntityList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/PrivateList"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/Deleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/socket:
    get:
      operationId: openSocket
      tags: [feeds]
      summary: Watch entities and the inbox over one WebSocket
      description: |
        A WebSocket of JSON text messages: `SocketRequest` from the client, and `SocketMessage` from the service. It counts
        towards `--max-watchers` and obeys `--cors-origins`. The upgrade needs no credential, and the URL takes none.

        | From | `type` | With | Meaning |
        |---|---|---|---|
        | client | `auth` | `token` | Signs in, or renews the same user's token. Until then, and once it expires, the socket is a visitor's. |
        | client | `watch`, `unwatch` | `entities` | Up to 1,000 at a time on one socket. |
        | service | `ready` | `userId` | Answers `auth`. |
        | service | `state` | the fields of `State` | For each newly watched entity, and when the user's own edge to it changes, on any device. |
        | service | `counts` | the fields of `Counts` | After other changes. |
        | service | `unread` | `unreadCount` | After `ready`, on news and on marking read. Other falls show at the next read. |
        | service | `error` | `code`, `detail` | The socket stays open if it can. |

        A `watch` that is refused adds nothing, and one of an entity that is already watched sends nothing. A message is at most
        512 KiB. A socket takes 50 messages a second and 200 at once, and each 4 KiB counts as one more. When the token
        expires, the service sends the error `token_expired`. It pings every 15 seconds, and drops a client that does not answer.

        With `--require-auth`, only `auth` is accepted first. The socket closes after 10 seconds without it, and when its token expires.
      security: []
      x-stream: true
      responses:
        "101":
          description: The connection is now a WebSocket.
        "400": {$ref: "#/components/responses/NotAnUpgrade"}
        "403": {description: "The page's origin is neither the service's own nor in `--cors-origins`."}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/live:
    get:
      operationId: watchCounts
      tags: [feeds]
      summary: Watch the counts of up to 100 entities
      description: |
        Public. A stream of server-sent events named `counts`, whose data is a `Counts` object: one for each entity on
        connecting, and more as counts change. Changes that come close together may arrive as one event. A comment line
        is sent at least every 15 seconds. After a break, just connect again.

        A browser allows six HTTP/1.1 connections to a host, so pages should prefer `/v1/socket`.
        To see the stream, run `curl -N 'http://127.0.0.1:8080/v1/live?entity=post:42'`.
      x-stream: true
      parameters:
        - name: entity
          in: query
          required: true
          description: "`TYPE:ID`, split at the first colon. Repeat it for each entity."
          schema: {type: array, minItems: 1, maxItems: 100, items: {type: string}}
          example: ["post:42", "user:bob"]
      responses:
        "200":
          description: The stream, which lasts until either side closes it.
          content:
            text/event-stream:
              schema: {type: string}
              example: |
                event: counts
                data: {"entityType":"post","entityId":"42","likeCount":2,"followerCount":1,"reactions":{"love":1},"childCount":1,"version":1790000000000000}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/me/notifications:
    get:
      operationId: listNotifications
      tags: [notifications]
      summary: List the caller's notifications, latest news first
      description: |
        | `type` | One row for | Its entity | Actors |
        |---|---|---|---|
        | `like`, `repost` | each entity, while the caller owns it | that one | its present likers, or reposters, but the owner |
        | `follow` | each UTC day | the caller | those who followed on that day and still do |
        | `request` | the caller, and each group that they own | that one | those who are waiting |
        | `accepted` | each user or group that accepted, while the follow lasts and the group shows | that one | that user, or the group's owner if it has one |
        | the app's own | each type and entity; or each post that has no entity | that one, if any | the last 100 who were posted, if any |

        News moves its row to the top and makes it unread. What was undone, removed or deleted is gone from a row, and a
        row with no actor to show is gone too. A user keeps up to 500 rows, for 90 days each.

        *In the story, `dave` first sends `PUT /v1/follows/user/alice`.*
      security: *user
      parameters:
        - $ref: "#/components/parameters/ShortLimit"
        - name: cursor
          in: query
          description: The `nextCursor` of the page before.
          schema: {type: string}
          example: ""
        - $ref: "#/components/parameters/NotificationTypes"
      responses:
        "200":
          description: A page of the inbox.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/NotificationPage"}
              example:
                items:
                  - {id: j2zb26SOiizqwi4y, type: request, entityType: user, entityId: alice, actors: [{userId: dave, createdAt: "2026-09-21T14:13:20.000000Z",
                    hasFollowed: false}], actorCount: 1, isUnread: true, updatedAt: "2026-09-21T14:13:20.000000Z"}
                unreadCount: 1
                marker: V2hlbiB0aGUgcGFnZSB3YXMgcmVhZA
        "400": {$ref: "#/components/responses/BadList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "404": {$ref: "#/components/responses/NotificationsOff"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/me/notifications/unread:
    get:
      operationId: getUnreadCount
      tags: [notifications]
      summary: Count the caller's unread notifications
      description: For a badge. `/v1/socket` sends the same count as news arrives.
      security: *user
      parameters:
        - $ref: "#/components/parameters/NotificationTypes"
      responses:
        "200":
          description: The count.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/UnreadCount"}
              example: {unreadCount: 1}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "404": {$ref: "#/components/responses/NotificationsOff"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/me/notifications/read:
    put:
      operationId: markRead
      tags: [notifications]
      summary: Mark notifications as read
      description: With a `marker`, it marks what that reply could show, and no later news. With none, it marks everything.
      security: *user
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ReadMark"}
      responses:
        "200":
          description: What is still unread.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/UnreadCount"}
              example: {unreadCount: 0}
        "400": {$ref: "#/components/responses/BadList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "404": {$ref: "#/components/responses/NotificationsOff"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/me/notifications/{id}/read:
    put:
      operationId: markRowRead
      tags: [notifications]
      summary: Mark one notification as read
      description: Its next news makes it unread again. An id that is not in the caller's inbox changes nothing.
      security: *user
      parameters:
        - $ref: "#/components/parameters/NotificationId"
      responses:
        "200":
          description: What is still unread.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/UnreadCount"}
              example: {unreadCount: 0}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "404": {$ref: "#/components/responses/NotificationsOff"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/me/notifications/{id}:
    delete:
      operationId: removeNotification
      tags: [notifications]
      summary: Remove one notification
      description: It comes back with its next news. An id that is not in the caller's inbox changes nothing.
      security: *user
      parameters:
        - $ref: "#/components/parameters/NotificationId"
      responses:
        "200":
          description: What is still unread.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/UnreadCount"}
              example: {unreadCount: 0}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "404": {$ref: "#/components/responses/NotificationsOff"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/me/notifications/settings:
    put:
      operationId: putNotificationSettings
      tags: [notifications]
      summary: Turn types of notification on, silent or off
      description: A type that is left out keeps its setting. At most 50 types can be other than `on`.
      security: *user
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NotificationSettings"}
      responses:
        "200":
          description: The settings afterwards.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/NotificationSettings"}
              example: {types: {like: silent, digest: "off"}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "404": {$ref: "#/components/responses/NotificationsOff"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getNotificationSettings
      tags: [notifications]
      summary: Read the caller's notification settings
      description: It lists only the types that are not `on`.
      security: *user
      responses:
        "200":
          description: The settings.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/NotificationSettings"}
              example: {types: {like: silent, digest: "off"}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "404": {$ref: "#/components/responses/NotificationsOff"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/notifications:
    post:
      operationId: notify
      tags: [backend]
      summary: Post one of the app's own notifications
      description: |
        Those of one type and entity share a row. There is no news from oneself, or from someone who is muted, in a block with the user, suspended or deactivated.
        It is shown, counted and pushed only while the user may see the entity, or that is unregistered, and its owner is not suspended.
      security: *backend
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/AppNotification"}
      responses:
        "200":
          description: The notification is posted.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/PostedNotification"}
              example: {changed: true}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotificationsOff"}
        "410": {$ref: "#/components/responses/Deleted"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: retractNotification
      tags: [backend]
      summary: Take back one of the app's own notifications
      description: The actor leaves the row, and the row goes with its last actor.
      security: *backend
      parameters:
        - name: userId
          in: query
          required: true
          description: Who gets it.
          schema: {$ref: "#/components/schemas/UserId"}
          example: alice
        - name: type
          in: query
          required: true
          description: The type that it was posted with.
          schema: {$ref: "#/components/schemas/AppNotificationType"}
          example: mention
        - name: actorId
          in: query
          description: Who acted. Without it, the app's own notice is taken back.
          schema: {$ref: "#/components/schemas/UserId"}
          example: carol
        - name: entityType
          in: query
          required: true
          description: The entity's type.
          schema: {$ref: "#/components/schemas/TypeName"}
          example: comment
        - name: entityId
          in: query
          required: true
          description: The entity's id.
          schema: {$ref: "#/components/schemas/Id"}
          example: "7"
      responses:
        "200":
          description: The notification is gone.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Changed"}
              example: {changed: true}
        "400": {$ref: "#/components/responses/BadEntity"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotificationsOff"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/blocks/{id}:
    parameters:
      - {name: id, in: path, required: true, description: The other user's id., schema: {$ref: "#/components/schemas/Id"}, example: spammer}
    put:
      operationId: block
      tags: [blocks]
      summary: Block a user
      description: |
        Ends the follows, requests and close friends between the two users, both ways. Until it is undone, each is an outsider to the
        other and to everything that the other owns. Profiles still answer, and earlier likes and bookmarks stay.
      security: *user
      responses:
        "200":
          description: The state after the write.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/BlockChange"}
              example: {userId: spammer, hasBlocked: true, changed: true}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/EitherDeleted"}
        "422": {$ref: "#/components/responses/SelfBlock"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: unblock
      tags: [blocks]
      summary: Undo a block
      description: The follows that the block ended do not come back.
      security: *user
      responses:
        "200":
          description: The state after the write.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/BlockChange"}
              example: {userId: spammer, hasBlocked: false, changed: true}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/blocks:
    get:
      operationId: listBlocks
      tags: [blocks]
      summary: List the users whom the caller has blocked
      description: No route lists who has blocked the caller.
      security: *user
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Order"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Known"
      responses:
        "200":
          description: A page of users.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/UserPage"}
              example:
                items:
                  - {userId: spammer, createdAt: "2026-09-21T14:13:20.000000Z", hasFollowed: false, hasBlocked: true}
                total: 1
        "400": {$ref: "#/components/responses/BadList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/mutes/{id}:
    parameters:
      - {name: id, in: path, required: true, description: The other user's id., schema: {$ref: "#/components/schemas/Id"}, example: chatterbox}
    put:
      operationId: mute
      tags: [blocks]
      summary: Mute a user
      description: |
        That user's acts make no news for the caller, and it is left out of `actors`, `likers` in state rows and suggestions.
        Its posts leave the caller's home timeline. Nothing else changes, and it is not told.
      security: *user
      responses:
        "200":
          description: The state after the write.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/MuteChange"}
              example: {userId: chatterbox, hasMuted: true, changed: true}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/EitherDeleted"}
        "422": {$ref: "#/components/responses/SelfMute"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: unmute
      tags: [blocks]
      summary: Undo a mute
      description: Succeeds whether or not the mute exists.
      security: *user
      responses:
        "200":
          description: The state after the write.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/MuteChange"}
              example: {userId: chatterbox, hasMuted: false, changed: true}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/mutes:
    get:
      operationId: listMutes
      tags: [blocks]
      summary: List the users whom the caller has muted
      description: No route lists who has muted the caller.
      security: *user
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Order"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Known"
      responses:
        "200":
          description: A page of users.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/UserPage"}
              example:
                items:
                  - {userId: chatterbox, createdAt: "2026-09-21T14:13:20.000000Z", hasFollowed: false, hasMuted: true}
                total: 1
        "400": {$ref: "#/components/responses/BadList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/me/close-friends/{id}:
    parameters:
      - {name: id, in: path, required: true, description: The friend's id., schema: {$ref: "#/components/schemas/Id"}, example: bob}
    put:
      operationId: addCloseFriend
      tags: [blocks]
      summary: Add a user to the caller's close friends
      description: They can then see the caller's entities whose `audience` is `close_friends`. They need not follow the caller, and are not told.
      security: *user
      responses:
        "200":
          description: The state after the write.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/CloseFriendChange"}
              example: {userId: bob, isCloseFriend: true, changed: true}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedEdge"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/EitherDeleted"}
        "422": {$ref: "#/components/responses/RefusedCloseFriend"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: removeCloseFriend
      tags: [blocks]
      summary: Take a user off the caller's close friends
      description: Succeeds whether or not they were on the list.
      security: *user
      responses:
        "200":
          description: The state after the write.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/CloseFriendChange"}
              example: {userId: bob, isCloseFriend: false, changed: true}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/WriteUnavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/me/close-friends:
    get:
      operationId: listCloseFriends
      tags: [blocks]
      summary: List the caller's close friends
      description: No route says whose close friend the caller is.
      security: *user
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Order"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Known"
      responses:
        "200":
          description: A page of users.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/UserPage"}
              example:
                items:
                  - {userId: bob, name: Bob, avatarUrl: "https://example.com/bob.png", createdAt: "2026-09-21T14:13:20.000000Z", hasFollowed: true, isCloseFriend: true}
                total: 1
        "400": {$ref: "#/components/responses/BadList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/RefusedCaller"}
        "404": {$ref: "#/components/responses/NotRegistered"}
        "410": {$ref: "#/components/responses/AccountDeleted"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/events:
    get:
      operationId: listEvents
      tags: [backend]
      summary: Read the changes, oldest first
      description: |
        Every edge that is made or removed gives one event, also when a block or a deletion removes it, and so does each change to a
        user or an entity. Repeated writes, imports and repairs give none. An acceptance is `request.deleted` and then `follow.created`.
        The events of one entity are in order. A webhook's body holds the same `items`, and `previousId`.
      security: *backend
      parameters:
        - name: after
          in: query
          description: A `nextCursor` of this route, or `latest` for only what happens from now on. Without it, the oldest event kept comes first.
          schema: {type: string}
          example: ""
        - name: limit
          in: query
          description: The most events to return.
          schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
          example: 2
        - name: wait
          in: query
          description: Seconds to hold the request open while there are no events.
          schema: {type: integer, minimum: 0, maximum: 30, default: 0}
          example: 0
      responses:
        "200":
          description: The next events, which may be none.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/EventPage"}
              example:
                items:
                  - {id: "0-1798885012882615-12351", type: user.updated, userId: alice, version: 1790000000000000, createdAt: "2026-09-21T14:13:20.000000Z"}
                  - {id: "0-1798885012909028-23620", type: user.updated, userId: bob, version: 1790000000000000, createdAt: "2026-09-21T14:13:20.000000Z"}
                nextCursor: AeTXvvG4gpkDxLgBOsq17w
        "400": {$ref: "#/components/responses/BadList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "410": {$ref: "#/components/responses/CursorExpired"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /healthz:
    get:
      operationId: getHealth
      tags: [operations]
      summary: Check that the process answers
      description: It does not touch the store, so use it as a liveness probe. `HEAD` works too.
      security: []
      responses:
        "200":
          description: The process answers.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Health"}
              example: {status: ok}
        "400": {$ref: "#/components/responses/MisplacedParameter"}
        default: {$ref: "#/components/responses/Problem"}

  /readyz:
    get:
      operationId: getReadiness
      tags: [operations]
      summary: Check that the store answers
      description: |
        The status is `degraded` while only some partitions answer, while a master is read-only or has fewer replicas than
        `--wait-replicas` requires, while notifications or trending have been stuck for a minute,
        and after a loss of data until `socialsvc check --repair` has run.
        When no partition answers, or during `--shutdown-delay`, the reply is 503. `HEAD` works too.
      security: []
      responses:
        "200":
          description: The service can take requests.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Health"}
              example: {status: ok}
        "400": {$ref: "#/components/responses/MisplacedParameter"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /metrics:
    get:
      operationId: getMetrics
      tags: [operations]
      summary: Read this instance's metrics
      description: >-
        For the backend, or for a scraper with a `--metrics-key`, which opens no other route. Either key goes in `X-API-Key`
        or in `Authorization: Bearer KEY`.
      security: *backend
      responses:
        "200":
          description: The Prometheus text format.
          content:
            text/plain:
              schema: {type: string}
              example: |
                # TYPE socialsvc_live_watchers gauge
                socialsvc_live_watchers 0
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /openapi.yaml:
    get:
      operationId: getOpenAPI
      tags: [operations]
      summary: Read this description
      description: The OpenAPI 3.0 file of the running release, for generating clients.
      security: []
      responses:
        "200":
          description: The description.
          content:
            application/yaml:
              schema: {type: string}
              example: |
                openapi: 3.0.3
                info:
                  title: socialsvc
        "400": {$ref: "#/components/responses/MisplacedParameter"}
        default: {$ref: "#/components/responses/Problem"}

components:
  securitySchemes:
    userToken:
      type: http
      scheme: bearer
      bearerFormat: JWT
      description: |
        A user's JWT, from your app's sign-in or from `socialsvc token alice` or `go run ./cmd/socialsvc token alice`.
        One for another audience, or made for something else, such as a refresh or a password reset, is `token_invalid`.
    apiKey:
      type: apiKey
      in: header
      name: X-API-Key
      description: The backend's key. Never put it in an app that users run.
    actAs:
      type: apiKey
      in: header
      name: X-Act-As
      description: |
        A percent-encoded user id, which makes the backend that user and nothing more. A user's route with the key but
        without this is 400. This without the key is 403, and so is a backend's route with this: log out of it to call one.

  parameters:
    Type:
      name: type
      in: path
      required: true
      description: An entity type's name, in any letter case, or its code. The default types are `post=1,comment=2,user=3,question=4`.
      schema: {type: string}
      example: post
    FollowedType:
      name: type
      in: path
      required: true
      description: "`user` for follows, or another type's name for bookmarks. A type's code also works."
      schema: {type: string}
      example: user
    Id: {name: id, in: path, required: true, description: The entity's id., schema: {$ref: "#/components/schemas/Id"}, example: "42"}
    FollowedId: {name: id, in: path, required: true, description: The entity's id., schema: {$ref: "#/components/schemas/Id"}, example: bob}
    OwnedType: {name: type, in: path, required: true, description: "The group's type, or `user`.", schema: {type: string}, example: group}
    OwnedId: {name: id, in: path, required: true, description: The group's or the user's id., schema: {$ref: "#/components/schemas/Id"}, example: "7"}
    DeletedId: {name: id, in: path, required: true, description: The entity's id., schema: {$ref: "#/components/schemas/Id"}, example: "99"}
    DislikedType: {name: type, in: path, required: true, description: An entity type's name or code., schema: {type: string}, example: comment}
    DislikedId: {name: id, in: path, required: true, description: The entity's id., schema: {$ref: "#/components/schemas/Id"}, example: "7"}
    OwnUserId: {name: id, in: path, required: true, description: Whose list it is., schema: {$ref: "#/components/schemas/Id"}, example: alice}
    OtherUserId: {name: id, in: path, required: true, description: The user's id., schema: {$ref: "#/components/schemas/Id"}, example: bob}
    Limit:
      name: limit
      in: query
      description: The most rows to return.
      schema: {type: integer, minimum: 1, maximum: 1000, default: 20}
      example: 20
    TopLimit:
      name: limit
      in: query
      description: The most rows to return.
      schema: {type: integer, minimum: 1, maximum: 100, default: 10}
      example: 10
    ShortLimit:
      name: limit
      in: query
      description: The most rows to return.
      schema: {type: integer, minimum: 1, maximum: 100, default: 20}
      example: 20
    Order:
      name: order
      in: query
      description: Which edges come first.
      schema: {type: string, enum: [newest, oldest], default: newest}
      example: newest
    Cursor:
      name: cursor
      in: query
      description: The `nextCursor` of the page before, in the same list and order. An edge that lasts through a walk appears in it exactly once.
      schema: {type: string}
      example: ""
    NotificationId: {name: id, in: path, required: true, description: The row's `id`., schema: {type: string}, example: "j2zb26SOiizqwi4y"}
    NotificationTypes:
      name: types
      in: query
      description: Keeps only the rows of these types, with commas between them. `unreadCount` and `marker` then cover only those.
      schema: {type: string}
      example: ""
    TimelineCursor:
      name: cursor
      in: query
      description: The `nextCursor` of the page before, with the same other parameters but `limit` and `likers`. An entity that keeps its places and `publishedAt` appears in a walk exactly once.
      schema: {type: string}
      example: ""
    TimelineTypes:
      name: types
      in: query
      description: Keeps only these entity types, with commas between them.
      schema: {type: string}
      example: ""
    TimelineSources:
      name: sources
      in: query
      description: Draws on what the caller follows of these types, with commas between them. The caller's own entities count as `user`.
      schema: {type: string, default: user}
      example: user
    TimelineSince:
      name: since
      in: query
      description: Keeps only what was published after this RFC 3339 time.
      schema: {type: string, format: date-time}
      example: "2020-01-01T00:00:00Z"
    TimelineLikers:
      name: likers
      in: query
      description: Gives each row up to this many `likers`, as `/v1/state` does.
      schema: {type: integer, minimum: 1, maximum: 10}
      example: 3
    Known:
      name: known
      in: query
      description: |
        Keeps only the users whom the caller follows, in `total` too. On the caller's own followers that gives its mutuals.
        A visitor gets an empty page, and on a page of entities `true` is 400.
      schema: {type: boolean, default: false}
      example: false
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: |
        Up to 128 bytes, such as a UUID, new for each action. For an hour, a request with the same user, method, path and
        key changes nothing and gets the first successful reply again.
      schema: {type: string, maxLength: 128}
      example: ""

  headers:
    RetryAfter:
      description: Seconds to wait before trying again.
      required: true
      schema: {type: integer, minimum: 0}
      example: 1

  responses:
    BadRequest:
      description: "`invalid_request` or `invalid_id`."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            invalid_request: {$ref: "#/components/examples/InvalidRequest"}
            invalid_id: {$ref: "#/components/examples/InvalidId"}
    MisplacedParameter:
      description: "`invalid_request`: the query has a parameter that only other routes take."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            invalid_request: {$ref: "#/components/examples/MisplacedParameter"}
    BadEntity:
      description: "`invalid_request`, `invalid_id` or `unknown_entity_type`."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            invalid_request: {$ref: "#/components/examples/InvalidRequest"}
            invalid_id: {$ref: "#/components/examples/InvalidId"}
            unknown_entity_type: {$ref: "#/components/examples/UnknownEntityType"}
    BadReaction:
      description: "`invalid_request`, `invalid_id` or `unknown_entity_type`. `unknown_reaction`: it is not in `--reactions`."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            invalid_request: {$ref: "#/components/examples/InvalidRequest"}
            invalid_id: {$ref: "#/components/examples/InvalidId"}
            unknown_entity_type: {$ref: "#/components/examples/UnknownEntityType"}
            unknown_reaction: {$ref: "#/components/examples/UnknownReaction"}
    BadList:
      description: "`invalid_request`, `invalid_id` or `invalid_cursor`."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            invalid_request: {$ref: "#/components/examples/InvalidRequest"}
            invalid_id: {$ref: "#/components/examples/InvalidId"}
            invalid_cursor: {$ref: "#/components/examples/InvalidCursor"}
    BadEntityList:
      description: "`invalid_request`, `invalid_id`, `unknown_entity_type` or `invalid_cursor`."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            invalid_request: {$ref: "#/components/examples/InvalidRequest"}
            invalid_id: {$ref: "#/components/examples/InvalidId"}
            unknown_entity_type: {$ref: "#/components/examples/UnknownEntityType"}
            invalid_cursor: {$ref: "#/components/examples/InvalidCursor"}
    BadLikerList:
      description: "`invalid_request`, `invalid_id`, `unknown_entity_type` or `invalid_cursor`. `unknown_reaction`: it is neither in `--reactions` nor in use on this entity."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            invalid_request: {$ref: "#/components/examples/InvalidRequest"}
            invalid_id: {$ref: "#/components/examples/InvalidId"}
            unknown_entity_type: {$ref: "#/components/examples/UnknownEntityType"}
            invalid_cursor: {$ref: "#/components/examples/InvalidCursor"}
            unknown_reaction: {$ref: "#/components/examples/UnknownReaction"}
    NotAnUpgrade:
      description: "`invalid_request`: the request is not a WebSocket upgrade."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            invalid_request: {$ref: "#/components/examples/NotAnUpgrade"}
    Unauthorized:
      description: "`token_missing`: this is not open to visitors. `token_invalid`, `token_expired` or `api_key_invalid`: the credential was refused."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            token_missing: {$ref: "#/components/examples/TokenMissing"}
            token_invalid: {$ref: "#/components/examples/TokenInvalid"}
            token_expired: {$ref: "#/components/examples/TokenExpired"}
            api_key_invalid: {$ref: "#/components/examples/ApiKeyInvalid"}
    Forbidden:
      description: "`forbidden`: this is not the caller's to ask, or `X-Act-As` came without the API key."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            forbidden: {$ref: "#/components/examples/Forbidden"}
    PrivateList:
      description: "`private`: the caller is an outsider. `blocked`: only because of a block. `forbidden`: the service's settings close this list to the caller."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            forbidden: {$ref: "#/components/examples/Forbidden"}
            private: {$ref: "#/components/examples/Private"}
            blocked: {$ref: "#/components/examples/Blocked"}
    RefusedCaller:
      description: "`caller_not_registered`, under `--registered-only`. `forbidden`: `X-Act-As` came without the API key."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            forbidden: {$ref: "#/components/examples/Forbidden"}
            caller_not_registered: {$ref: "#/components/examples/CallerNotRegistered"}
    NotTheOwner:
      description: "`forbidden`: the caller is not the owner, or the entity is neither a group nor a user. `caller_not_registered`, under `--registered-only`."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            forbidden: {$ref: "#/components/examples/Forbidden"}
            caller_not_registered: {$ref: "#/components/examples/CallerNotRegistered"}
    RefusedAcceptance:
      description: "`account_deactivated`, `account_suspended`, `caller_not_registered` or `forbidden`."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            account_deactivated: {$ref: "#/components/examples/AccountDeactivated"}
            account_suspended: {$ref: "#/components/examples/AccountSuspended"}
            forbidden: {$ref: "#/components/examples/Forbidden"}
            caller_not_registered: {$ref: "#/components/examples/CallerNotRegistered"}
    RefusedEdge:
      description: |
        The first that applies of `account_deactivated`; `account_suspended`; `private`: the caller is an outsider; and `blocked`: there is a block, in either
        direction, between the caller and that user or owner. Or `caller_not_registered` or `forbidden`.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            account_deactivated: {$ref: "#/components/examples/AccountDeactivated"}
            account_suspended: {$ref: "#/components/examples/AccountSuspended"}
            private: {$ref: "#/components/examples/Private"}
            blocked: {$ref: "#/components/examples/Blocked"}
            forbidden: {$ref: "#/components/examples/Forbidden"}
            caller_not_registered: {$ref: "#/components/examples/CallerNotRegistered"}
    NotRegistered:
      description: "`not_found`: under `--registered-only`, the backend has not registered that user or entity."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            not_found: {$ref: "#/components/examples/NotRegistered"}
    NeverRegistered:
      description: "`not_found`: the backend has never registered or imported it."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            not_found: {$ref: "#/components/examples/NeverRegistered"}
    NoDeletion:
      description: "`not_found`: it has not been deleted."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            not_found: {$ref: "#/components/examples/NoDeletion"}
    NoRequest:
      description: "`not_found`: that user has neither asked nor follows."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            not_found: {$ref: "#/components/examples/NoRequest"}
    NotificationsOff:
      description: "`not_found`: the service runs with `--no-notifications`, or under `--registered-only` something named is not registered."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            not_found: {$ref: "#/components/examples/NotificationsOff"}
    FollowingLimit:
      description: "`following_limit`: the caller already follows or has asked `--max-following` users."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            following_limit: {$ref: "#/components/examples/FollowingLimit"}
    DeletionRunning:
      description: "`deletion_running`: `restore` has to wait until the deletion is done, and `entities=true` cannot be added to one that is running."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            deletion_running: {$ref: "#/components/examples/DeletionRunning"}
    Deleted:
      description: "`deleted`: the user or entity was deleted."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            deleted: {$ref: "#/components/examples/Deleted"}
    AccountDeleted:
      description: "`account_deleted`: the caller was deleted."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            account_deleted: {$ref: "#/components/examples/AccountDeleted"}
    EitherDeleted:
      description: "`deleted`: the user or entity was deleted. `account_deleted`: the caller was."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            deleted: {$ref: "#/components/examples/Deleted"}
            account_deleted: {$ref: "#/components/examples/AccountDeleted"}
    CursorExpired:
      description: "`cursor_expired`: events after the cursor are no longer kept. Go on from `latest`, and read `/v1/state` again."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            cursor_expired: {$ref: "#/components/examples/CursorExpired"}
    TooLarge:
      description: "`too_large`: the body is over 256 KiB."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            too_large: {$ref: "#/components/examples/TooLarge"}
    SelfFollow:
      description: "`self_follow`: the id is the caller's own."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            self_follow: {$ref: "#/components/examples/SelfFollow"}
    SelfBlock:
      description: "`self_block`: the id is the caller's own."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            self_block: {$ref: "#/components/examples/SelfBlock"}
    SelfMute:
      description: "`self_mute`: the id is the caller's own."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            self_mute: {$ref: "#/components/examples/SelfMute"}
    RefusedCloseFriend:
      description: "`self_close_friend`: the id is the caller's own. `close_friends_limit`: the caller has 1,000 already."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            self_close_friend: {$ref: "#/components/examples/SelfCloseFriend"}
            close_friends_limit: {$ref: "#/components/examples/CloseFriendsLimit"}
    TooDeep:
      description: "`too_deep`: the entity would have more than 6 ancestors, or be its own."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            too_deep: {$ref: "#/components/examples/TooDeep"}
    DislikesOff:
      description: "`dislikes_off`: the type is not in `--dislikes`."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            dislikes_off: {$ref: "#/components/examples/DislikesOff"}
    RateLimited:
      description: >-
        `rate_limited`: the user has used up `--rate-limit`, or this would be a new edge past `--daily-limit` or `--daily-follow-limit`.
        Nothing was written. The backend has no limit.
      headers:
        Retry-After: {$ref: "#/components/headers/RetryAfter"}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            rate_limited: {$ref: "#/components/examples/RateLimited"}
    Unavailable:
      description: "`unavailable`: the store does not answer, or this instance is too busy."
      headers:
        Retry-After: {$ref: "#/components/headers/RetryAfter"}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            unavailable: {$ref: "#/components/examples/Unavailable"}
    WriteUnavailable:
      description: "`unavailable`: nothing was written. `outcome_unknown`: the write may have happened. Only a toggle without a key is unsafe to repeat."
      headers:
        Retry-After: {$ref: "#/components/headers/RetryAfter"}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            unavailable: {$ref: "#/components/examples/Unavailable"}
            outcome_unknown: {$ref: "#/components/examples/OutcomeUnknown"}
    Problem:
      description: "Any other failure, such as 500 `internal`. The schema `KnownErrorCode` explains each `code`."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          examples:
            internal: {$ref: "#/components/examples/Internal"}

  examples:
    InvalidRequest:
      value: {type: "about:blank", title: Bad Request, status: 400, code: invalid_request, detail: 'the body must be one JSON object'}
    MisplacedParameter:
      value: {type: "about:blank", title: Bad Request, status: 400, code: invalid_request, detail: 'this route does not take the parameter "limit"; it takes none'}
    InvalidId:
      value: {type: "about:blank", title: Bad Request, status: 400, code: invalid_id, detail: 'an id is at most 255 bytes, and this one has 256'}
    UnknownEntityType:
      value: {type: "about:blank", title: Bad Request, status: 400, code: unknown_entity_type, detail: '"pots" is not an entity type; the types are post=1,comment=2,user=3,question=4, and --entity-types adds more'}
    InvalidCursor:
      value: {type: "about:blank", title: Bad Request, status: 400, code: invalid_cursor, detail: 'cursor must be a nextCursor from this list, with the same order and known'}
    UnknownReaction:
      value: {type: "about:blank", title: Bad Request, status: 400, code: unknown_reaction, detail: '"meh" is not a reaction; the reactions are ["love" "laugh" "wow" "sad" "angry"]'}
    NotAnUpgrade:
      value: {type: "about:blank", title: Bad Request, status: 400, code: invalid_request, detail: 'this route takes only a WebSocket upgrade'}
    TokenMissing:
      value: {type: "about:blank", title: Unauthorized, status: 401, code: token_missing, detail: 'this route needs a credential, such as Authorization: Bearer JWT'}
    TokenInvalid:
      value: {type: "about:blank", title: Unauthorized, status: 401, code: token_invalid, detail: 'Authorization does not hold a well-formed JWT; send Bearer and the token'}
    TokenExpired:
      value: {type: "about:blank", title: Unauthorized, status: 401, code: token_expired, detail: 'the token expired at 2020-01-01T00:00:00Z'}
    ApiKeyInvalid:
      value: {type: "about:blank", title: Unauthorized, status: 401, code: api_key_invalid, detail: 'X-API-Key is not one of this service''s keys'}
    Forbidden:
      value: {type: "about:blank", title: Forbidden, status: 403, code: forbidden, detail: 'X-Act-As needs the API key in X-API-Key'}
    Private:
      value: {type: "about:blank", title: Forbidden, status: 403, code: private, detail: 'post "13" is private'}
    Blocked:
      value: {type: "about:blank", title: Forbidden, status: 403, code: blocked, detail: 'a block stands between "alice" and "spammer"'}
    AccountDeactivated:
      value: {type: "about:blank", title: Forbidden, status: 403, code: account_deactivated, detail: 'the account "sleeper" is deactivated'}
    AccountSuspended:
      value: {type: "about:blank", title: Forbidden, status: 403, code: account_suspended, detail: 'the account "troll" is suspended'}
    CallerNotRegistered:
      value: {type: "about:blank", title: Forbidden, status: 403, code: caller_not_registered, detail: 'the user "nobody" is not registered'}
    NotRegistered:
      value: {type: "about:blank", title: Not Found, status: 404, code: not_found, detail: 'user "nobody" is not registered'}
    NeverRegistered:
      value: {type: "about:blank", title: Not Found, status: 404, code: not_found, detail: 'post "nobody" is not registered'}
    NoDeletion:
      value: {type: "about:blank", title: Not Found, status: 404, code: not_found, detail: 'post "42" has not been deleted'}
    NoRequest:
      value: {type: "about:blank", title: Not Found, status: 404, code: not_found, detail: '"bob" has not asked to follow user "alice"'}
    NotificationsOff:
      value: {type: "about:blank", title: Not Found, status: 404, code: not_found, detail: 'notifications are off'}
    FollowingLimit:
      value: {type: "about:blank", title: Conflict, status: 409, code: following_limit, detail: 'a user can follow at most 2 users'}
    DeletionRunning:
      value: {type: "about:blank", title: Conflict, status: 409, code: deletion_running, detail: 'post "99" is still being deleted; restore it once that is done'}
    Deleted:
      value: {type: "about:blank", title: Gone, status: 410, code: deleted, detail: 'user "leaver" has been deleted'}
    AccountDeleted:
      value: {type: "about:blank", title: Gone, status: 410, code: account_deleted, detail: 'the account "leaver" has been deleted'}
    CursorExpired:
      value: {type: "about:blank", title: Gone, status: 410, code: cursor_expired, detail: 'the events after this cursor are no longer kept; take after=latest and read /v1/state again'}
    TooLarge:
      value: {type: "about:blank", title: Request Entity Too Large, status: 413, code: too_large, detail: 'a request''s body is at most 256 KiB'}
    SelfFollow:
      value: {type: "about:blank", title: Unprocessable Entity, status: 422, code: self_follow, detail: '"alice" cannot follow themselves'}
    SelfBlock:
      value: {type: "about:blank", title: Unprocessable Entity, status: 422, code: self_block, detail: '"alice" cannot block themselves'}
    SelfMute:
      value: {type: "about:blank", title: Unprocessable Entity, status: 422, code: self_mute, detail: '"alice" cannot mute themselves'}
    SelfCloseFriend:
      value: {type: "about:blank", title: Unprocessable Entity, status: 422, code: self_close_friend, detail: '"alice" cannot be their own close friend'}
    CloseFriendsLimit:
      value: {type: "about:blank", title: Unprocessable Entity, status: 422, code: close_friends_limit, detail: 'a user can have at most 1000 close friends'}
    TooDeep:
      value: {type: "about:blank", title: Unprocessable Entity, status: 422, code: too_deep, detail: 'that parent would make post "42" its own ancestor'}
    DislikesOff:
      value: {type: "about:blank", title: Unprocessable Entity, status: 422, code: dislikes_off, detail: 'post is not among --dislikes'}
    RateLimited:
      value: {type: "about:blank", title: Too Many Requests, status: 429, code: rate_limited, detail: 'a user may write 60 times a minute'}
    Internal:
      value: {type: "about:blank", title: Internal Server Error, status: 500, code: internal, detail: 'the service failed; its log has the cause'}
    Unavailable:
      value: {type: "about:blank", title: Service Unavailable, status: 503, code: unavailable, detail: 'the store is unavailable, and nothing was written'}
    OutcomeUnknown:
      value: {type: "about:blank", title: Service Unavailable, status: 503, code: outcome_unknown, detail: 'the store did not answer, and the write may have happened'}

  schemas:
    Id:
      type: string
      minLength: 1
      maxLength: 255
      pattern: '^([^.]|\.[^.]|\.\.[\s\S])'
      description: 1 to 255 bytes of UTF-8 with no control characters, other than `.` and `..`. Case matters. Percent-encode it once in a path.
      example: "42"
    UserId:
      type: string
      minLength: 1
      maxLength: 255
      pattern: '^([^.]|\.[^.]|\.\.[\s\S])'
      description: A user's id, under the same rules as any other id.
      example: bob
    TypeName: {type: string, description: The name of an entity type., example: post}
    Count: {type: integer, format: int64, minimum: 0, example: 1}
    Version:
      type: integer
      format: int64
      minimum: 0
      maximum: 9007199254740991
      description: Never falls, and rises with each change to the entity. The counts beside it include every change up to it.
      example: 1790000000000000
    Time:
      type: string
      format: date-time
      pattern: '^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$'
      description: In UTC, with six fractional digits.
      example: "2026-09-21T14:13:20.000000Z"
    Name: {type: string, description: Left out when unset. Show it as text and never as markup., example: Bob}
    AvatarUrl: {type: string, description: Left out when unset., example: "https://example.com/bob.png"}
    NextCursor: {type: string, description: Pass it as `cursor` to get the next page. The last page has none.}
    Reaction: {type: string, description: "A like's reaction, as `--reactions` spells it.", example: love}
    Reactions:
      type: object
      description: Each reaction in use, with its count. `likeCount` counts every like, with a reaction or without.
      additionalProperties: {$ref: "#/components/schemas/Count"}
    IsHidden:
      type: boolean
      description: The caller is an outsider, or the entity was deleted, so the counts read as zero. Drop the counts that you hold when this comes or goes.
    IsDeactivated: {type: boolean, description: "Only this user and the backend are then given their name, picture and counts."}
    Audience:
      type: string
      enum: [public, followers, close_friends, members, owner]
      description: |
        Who may see an entity's counts and lists, and add edges to it, beside the backend: everyone, the owner's followers,
        the owner's close friends, the entity's own followers, or only the owner, who always may. Unset, it is `public`, or for an
        entity with no `parent` it is `followers` while the owner is private. Only those who may see a parent may see its children.
    Ref: {type: string, description: "An entity, as `TYPE:ID`.", example: "post:42"}
    Places:
      type: object
      properties:
        parent: {$ref: "#/components/schemas/Ref"}
        topics: {type: array, maxItems: 10, items: {$ref: "#/components/schemas/Ref"}}

    Entity:
      type: object
      required: [entityType, entityId]
      properties:
        entityType: {$ref: "#/components/schemas/TypeName"}
        entityId: {$ref: "#/components/schemas/Id"}
    Changed:
      type: object
      required: [changed]
      properties:
        changed: {type: boolean, description: False when things were already so.}
    FollowState:
      allOf:
        - $ref: "#/components/schemas/Entity"
        - type: object
          required: [hasFollowed, followerCount, version]
          properties:
            hasFollowed: {type: boolean}
            hasRequested: {type: boolean, description: The caller's follow request is waiting.}
            isHidden: {$ref: "#/components/schemas/IsHidden"}
            followerCount: {$ref: "#/components/schemas/Count"}
            version: {$ref: "#/components/schemas/Version"}
    FollowChange:
      allOf:
        - $ref: "#/components/schemas/FollowState"
        - $ref: "#/components/schemas/Changed"
    FollowerRemoval:
      allOf:
        - $ref: "#/components/schemas/Changed"
        - type: object
          required: [followerCount, version]
          properties:
            followerCount: {$ref: "#/components/schemas/Count"}
            version: {$ref: "#/components/schemas/Version"}
    LikeState:
      allOf:
        - $ref: "#/components/schemas/Entity"
        - type: object
          required: [hasLiked, likeCount, version]
          properties:
            hasLiked: {type: boolean}
            likeCount: {$ref: "#/components/schemas/Count"}
            reaction: {$ref: "#/components/schemas/Reaction"}
            hasDisliked: {type: boolean}
            reactions: {$ref: "#/components/schemas/Reactions"}
            dislikeCount: {$ref: "#/components/schemas/Count"}
            isHidden: {$ref: "#/components/schemas/IsHidden"}
            version: {$ref: "#/components/schemas/Version"}
    LikeChange:
      allOf:
        - $ref: "#/components/schemas/LikeState"
        - $ref: "#/components/schemas/Changed"
    RepostChange:
      allOf:
        - $ref: "#/components/schemas/Entity"
        - $ref: "#/components/schemas/Changed"
        - type: object
          required: [hasReposted, repostCount, version]
          properties:
            hasReposted: {type: boolean}
            repostCount: {$ref: "#/components/schemas/Count"}
            isHidden: {$ref: "#/components/schemas/IsHidden"}
            version: {$ref: "#/components/schemas/Version"}
    BlockChange:
      allOf:
        - type: object
          required: [userId, hasBlocked]
          properties:
            userId: {$ref: "#/components/schemas/UserId"}
            hasBlocked: {type: boolean}
        - $ref: "#/components/schemas/Changed"
    MuteChange:
      allOf:
        - $ref: "#/components/schemas/Changed"
        - type: object
          required: [userId, hasMuted]
          properties:
            userId: {$ref: "#/components/schemas/UserId"}
            hasMuted: {type: boolean}
    CloseFriendChange:
      allOf:
        - $ref: "#/components/schemas/Changed"
        - type: object
          required: [userId, isCloseFriend]
          properties:
            userId: {$ref: "#/components/schemas/UserId"}
            isCloseFriend: {type: boolean}
    AccessQuery:
      type: object
      description: With no `userId`, it asks about a visitor.
      required: [entities]
      properties:
        userId: {$ref: "#/components/schemas/UserId"}
        entities: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/Entity"}}
      example:
        userId: alice
        entities: [{entityType: post, entityId: "42"}, {entityType: comment, entityId: "7"}, {entityType: post, entityId: "99"}]
    Access:
      allOf:
        - $ref: "#/components/schemas/Entity"
        - type: object
          required: [canView, reason]
          properties:
            canView: {type: boolean}
            canAct: {type: boolean, description: "`canView`, and the user is signed in and not suspended, deactivated or deleted. It is false for an owner whom an ancestor refuses. Check it before you accept a comment."}
            ancestor: {type: string, description: "The ancestor, as `TYPE:ID`, that has refused the user. The `reason` is then that ancestor's."}
            reason:
              type: string
              description: |
                The first of these that applies. Later releases may add more, so decide by `canView`.

                | `reason` | `canView` | When |
                |---|---|---|
                | `deleted` | false | The entity was deleted. |
                | `unregistered` | false | The backend has never registered or imported it. Users need no registration. |
                | `owner` | true | The user owns it. |
                | `deactivated` | false | Its owner is deactivated. |
                | `blocked` | false | The user blocks its owner, or the owner blocks them. |
                | `public`, `follower`, `close_friend`, `member` | true | Its audience admits the user in that way. |
                | `private` | false | Anything else. |
    AccessList:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Access"}}
    Counts:
      allOf:
        - $ref: "#/components/schemas/Entity"
        - type: object
          required: [likeCount, followerCount, version]
          properties:
            likeCount: {$ref: "#/components/schemas/Count"}
            followerCount: {$ref: "#/components/schemas/Count"}
            reactions: {$ref: "#/components/schemas/Reactions"}
            dislikeCount: {$ref: "#/components/schemas/Count"}
            isHidden: {$ref: "#/components/schemas/IsHidden"}
            repostCount: {$ref: "#/components/schemas/Count"}
            childCount: {type: integer, format: int64, minimum: 0, description: "The length of the entity's own timeline, hidden entries included. A user has none."}
            isDeleted: {type: boolean, description: The entity was deleted. It is then also hidden.}
            version: {$ref: "#/components/schemas/Version"}
    State:
      allOf:
        - $ref: "#/components/schemas/Counts"
        - type: object
          required: [hasLiked, hasFollowed]
          properties:
            hasLiked: {type: boolean}
            hasFollowed: {type: boolean}
            hasRequested: {type: boolean, description: The caller's follow request is waiting.}
            reaction: {$ref: "#/components/schemas/Reaction"}
            hasDisliked: {type: boolean}
            hasReposted: {type: boolean}
            likers: {type: array, maxItems: 10, description: Only when `likers` was asked for and there is one to show., items: {$ref: "#/components/schemas/UserRow"}}
    OwnedState:
      allOf:
        - $ref: "#/components/schemas/State"
        - $ref: "#/components/schemas/Places"
        - type: object
          properties:
            audience: {$ref: "#/components/schemas/Audience"}
            ownerId: {$ref: "#/components/schemas/UserId"}
            publishedAt: {$ref: "#/components/schemas/Time"}
    TimelineRow:
      allOf:
        - $ref: "#/components/schemas/State"
        - $ref: "#/components/schemas/Places"
        - type: object
          description: "`owner` is left out for an entity that has none, such as a comment whose author has been deleted."
          required: [publishedAt]
          properties:
            publishedAt: {$ref: "#/components/schemas/Time"}
            owner: {$ref: "#/components/schemas/User"}
            repostedAt: {$ref: "#/components/schemas/Time"}
            repostedBy: {$ref: "#/components/schemas/User"}
    TimelinePage:
      type: object
      description: One call passes over at most 1,000 entities that it must leave out, so a page can be short or empty and still have a `nextCursor`.
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/TimelineRow"}}
        marker: {type: string, description: "On the first page of a home timeline, for `/v1/me/timeline/new`."}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}
    NewPosts:
      type: object
      required: [count]
      properties:
        count: {type: integer, minimum: 0, maximum: 100}
    States:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/State"}}
    Profile:
      type: object
      required: [userId, followerCount, followingCount, followingByType, likesReceived, hasFollowed, followsYou, hasBlocked, version]
      properties:
        userId: {$ref: "#/components/schemas/UserId"}
        name: {$ref: "#/components/schemas/Name"}
        avatarUrl: {$ref: "#/components/schemas/AvatarUrl"}
        followerCount: {$ref: "#/components/schemas/Count"}
        followingCount: {type: integer, format: int64, minimum: 0, description: How many users this one follows., example: 2}
        followingByType:
          type: object
          description: Follows by the name of their type, for the types whose list the caller may read.
          additionalProperties: {$ref: "#/components/schemas/Count"}
          example: {user: 2}
        likesReceived: {type: integer, format: int64, minimum: 0, description: The likes of this user and of all that it owns., example: 7}
        hasFollowed: {type: boolean, description: The caller follows this user.}
        followsYou: {type: boolean, description: This user follows the caller.}
        hasBlocked: {type: boolean, description: The caller has blocked this user.}
        hasMuted: {type: boolean, description: The caller has muted this user.}
        hasRequested: {type: boolean, description: The caller's follow request is waiting.}
        requestedYou: {type: boolean, description: This user's request waits for the caller.}
        isPrivate: {type: boolean, description: Follows of this user need its acceptance.}
        isDeactivated: {$ref: "#/components/schemas/IsDeactivated"}
        isCloseFriend: {type: boolean, description: This user is among the caller's close friends.}
        requestCount: {type: integer, format: int64, minimum: 0, description: "The requests that wait, in `/v1/me`."}
        suspendedUntil: {type: string, format: date-time, description: Only this user and the backend see it.}
        version: {$ref: "#/components/schemas/Version"}

    User:
      type: object
      required: [userId, hasFollowed]
      properties:
        userId: {$ref: "#/components/schemas/UserId"}
        name: {$ref: "#/components/schemas/Name"}
        avatarUrl: {$ref: "#/components/schemas/AvatarUrl"}
        isPrivate: {type: boolean, description: Follows of this user need its acceptance.}
        hasFollowed: {type: boolean, description: The caller follows this user.}
        followsYou: {type: boolean, description: This user follows the caller.}
        hasRequested: {type: boolean, description: The caller's follow request is waiting.}
        hasBlocked: {type: boolean, description: The caller has blocked this user.}
        hasMuted: {type: boolean, description: The caller has muted this user.}
        isCloseFriend: {type: boolean, description: This user is among the caller's close friends.}
        isDeactivated: {$ref: "#/components/schemas/IsDeactivated"}
    UserRow:
      allOf:
        - $ref: "#/components/schemas/User"
        - type: object
          required: [createdAt]
          properties:
            createdAt: {$ref: "#/components/schemas/Time"}
            reaction: {$ref: "#/components/schemas/Reaction"}
    EntityRow:
      allOf:
        - $ref: "#/components/schemas/Entity"
        - type: object
          required: [createdAt]
          properties:
            createdAt: {$ref: "#/components/schemas/Time"}
            reaction: {$ref: "#/components/schemas/Reaction"}
    TargetRow:
      type: object
      description: A `UserRow` when the type is `user`, and an `EntityRow` otherwise.
      required: [createdAt]
      properties:
        createdAt: {$ref: "#/components/schemas/Time"}
        reaction: {$ref: "#/components/schemas/Reaction"}
        entityType: {$ref: "#/components/schemas/TypeName"}
        entityId: {$ref: "#/components/schemas/Id"}
        userId: {$ref: "#/components/schemas/UserId"}
        name: {$ref: "#/components/schemas/Name"}
        avatarUrl: {$ref: "#/components/schemas/AvatarUrl"}
        isPrivate: {type: boolean}
        hasFollowed: {type: boolean}
        followsYou: {type: boolean}
        hasRequested: {type: boolean}
        hasBlocked: {type: boolean}
        hasMuted: {type: boolean}
        isCloseFriend: {type: boolean}
        isDeactivated: {$ref: "#/components/schemas/IsDeactivated"}
    TargetPage:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/TargetRow"}}
        total: {$ref: "#/components/schemas/Count"}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}
    UserPage:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/UserRow"}}
        total: {$ref: "#/components/schemas/Count"}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}
    EntityPage:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/EntityRow"}}
        total: {$ref: "#/components/schemas/Count"}
        nextCursor: {$ref: "#/components/schemas/NextCursor"}
    EarliestLikers:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/UserRow"}}
        total: {$ref: "#/components/schemas/Count"}
    LeaderboardRow:
      allOf:
        - $ref: "#/components/schemas/Entity"
        - type: object
          properties:
            likeCount: {type: integer, format: int64, minimum: 0, description: With `by=likes`.}
            followerCount: {type: integer, format: int64, minimum: 0, description: With `by=followers`.}
            recentCount: {type: integer, format: int64, minimum: 0, description: With a `window`.}
    Leaderboard:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/LeaderboardRow"}}
    Suggestion:
      allOf:
        - $ref: "#/components/schemas/User"
        - type: object
          required: [followedBy, followedByCount]
          properties:
            followedBy: {type: array, maxItems: 3, description: People whom the caller follows and who follow this user., items: {$ref: "#/components/schemas/User"}}
            followedByCount: {$ref: "#/components/schemas/Count"}
    Suggestions:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Suggestion"}}

    NotificationData:
      type: object
      additionalProperties: true
      description: Any JSON object of up to 1 KiB. It may hold what users wrote, so show it as text and never as markup.
    NotificationSettings:
      type: object
      required: [types]
      properties:
        types:
          type: object
          description: "By the type of row. `on` is the default, `silent` makes rows but no `notification.created`, and `off` makes no news."
          additionalProperties: {type: string, enum: ["on", silent, "off"]}
      example: {types: {like: silent, digest: "off"}}
    PostedNotification:
      allOf:
        - $ref: "#/components/schemas/Changed"
        - type: object
          properties:
            id: {type: string, description: "The new row's id, if the notification has no entity."}
    Notification:
      type: object
      description: One of the app's own can lack an entity, or actors. It has its latest `data` while the actor who sent that may be shown.
      required: [id, type, actors, actorCount, isUnread, updatedAt]
      properties:
        entityType: {$ref: "#/components/schemas/TypeName"}
        entityId: {$ref: "#/components/schemas/Id"}
        data: {$ref: "#/components/schemas/NotificationData"}
        id: {type: string, description: Opaque. It stays the same as the row changes.}
        type: {type: string, description: "`like`, `repost`, `follow`, `request`, `accepted` or one of the app's own."}
        parent: {type: string, description: "The entity's parent, as `TYPE:ID`."}
        actors: {type: array, maxItems: 3, description: "Newest first. Never someone who is muted, in a block with the caller, suspended or deactivated.", items: {$ref: "#/components/schemas/UserRow"}}
        actorCount: {$ref: "#/components/schemas/Count"}
        isUnread: {type: boolean}
        updatedAt: {$ref: "#/components/schemas/Time"}
    UnreadCount:
      type: object
      required: [unreadCount]
      properties:
        unreadCount: {type: integer, minimum: 0, maximum: 100, description: "Unread rows, counted up to 100."}
    NotificationPage:
      allOf:
        - $ref: "#/components/schemas/UnreadCount"
        - type: object
          required: [items, marker]
          properties:
            items: {type: array, items: {$ref: "#/components/schemas/Notification"}}
            marker: {type: string, description: Opaque. Send it to `/v1/me/notifications/read` once the user has seen this page.}
            nextCursor: {$ref: "#/components/schemas/NextCursor"}
    ReadMark:
      type: object
      properties:
        marker: {type: string, description: The `marker` of a page of notifications.}
      example: {}
    AppNotificationType:
      type: string
      pattern: '^[a-z0-9_.-]{1,32}$'
      description: Any but `like`, `follow`, `request` and `accepted`. Rows of the type `repost` stay apart from the service's own, and share their setting.
      example: comment
    AppNotification:
      type: object
      description: |
        `userId` gets it, and `actorId` acted. With no actor it is a notice from the app itself, and is always news. With no
        entity it gets a row of its own.
      required: [userId, type]
      properties:
        data: {$ref: "#/components/schemas/NotificationData"}
        userId: {$ref: "#/components/schemas/UserId"}
        type: {$ref: "#/components/schemas/AppNotificationType"}
        actorId: {$ref: "#/components/schemas/UserId"}
        entityType: {$ref: "#/components/schemas/TypeName"}
        entityId: {$ref: "#/components/schemas/Id"}
        isInvitation: {type: boolean, description: "Shows it to a user who is outside the entity's audience. Blocks, deactivation and suspension still apply."}
      example: {userId: alice, type: mention, actorId: carol, entityType: comment, entityId: "7", data: {text: Ask Alice}}

    StateQuery:
      type: object
      required: [entities]
      properties:
        entities: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/Entity"}}
        likers:
          type: integer
          minimum: 1
          maximum: 10
          description: |
            Gives each row up to this many `likers`: people whom the caller follows first, then others, each group newest first.
            Never the caller, or someone who is muted, in a block with the caller, suspended or deactivated. It finds every
            followed liker when the entity has at most 200 likers or the caller follows at most 200.
      example:
        entities: [{entityType: post, entityId: "42"}, {entityType: user, entityId: bob}]
        likers: 3
    LikeUpdate:
      type: object
      properties:
        reaction: {type: string, nullable: true, description: "One of `--reactions`, by default `love`, `laugh`, `wow`, `sad` and `angry`."}
      example: {reaction: love}
    Change:
      allOf:
        - $ref: "#/components/schemas/Entity"
        - type: object
          required: [kind, "on"]
          properties:
            kind: {type: string, enum: [follow, like, dislike, repost]}
            "on": {type: boolean, description: "True makes the edge, and false undoes it."}
            reaction: {type: string, nullable: true, description: "For a like. `null` clears it, and left out it stays."}
            source: {type: string, maxLength: 64, description: "Up to 64 bytes that name the queue, such as one browser's. It needs `sequence`."}
            sequence: {type: integer, format: int64, minimum: 0, maximum: 9007199254740992, description: Higher for each later change of the source. It needs `source`.}
    ChangeBatch:
      type: object
      required: [changes]
      properties:
        changes: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/Change"}}
      example:
        changes:
          - {kind: follow, entityType: post, entityId: "42", "on": true}
          - {kind: follow, entityType: user, entityId: bob, "on": true}
          - {kind: like, entityType: post, entityId: "42", "on": true, reaction: love}
          - {kind: like, entityType: post, entityId: "99", "on": true, reaction: wow}
    ChangeResult:
      type: object
      description: With status 200, the fields of a `FollowChange`, a `LikeChange` or a `RepostChange`. With any other, `code` and `detail`.
      required: [status]
      properties:
        status: {type: integer, description: The HTTP status of the single route.}
        code: {$ref: "#/components/schemas/ErrorCode"}
        detail: {type: string}
        entityType: {$ref: "#/components/schemas/TypeName"}
        entityId: {$ref: "#/components/schemas/Id"}
        changed: {type: boolean}
        version: {$ref: "#/components/schemas/Version"}
        hasFollowed: {type: boolean}
        hasRequested: {type: boolean}
        followerCount: {$ref: "#/components/schemas/Count"}
        hasLiked: {type: boolean}
        likeCount: {$ref: "#/components/schemas/Count"}
        reaction: {$ref: "#/components/schemas/Reaction"}
        hasDisliked: {type: boolean}
        reactions: {$ref: "#/components/schemas/Reactions"}
        dislikeCount: {$ref: "#/components/schemas/Count"}
        hasReposted: {type: boolean}
        repostCount: {$ref: "#/components/schemas/Count"}
        isHidden: {$ref: "#/components/schemas/IsHidden"}
    ChangeResults:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/ChangeResult"}}
    SocketRequest:
      type: object
      required: [type]
      properties:
        type: {type: string, enum: [auth, watch, unwatch]}
        token: {type: string, description: "With `auth`, a user's JWT."}
        entities: {type: array, maxItems: 1000, description: With `watch` and `unwatch`., items: {$ref: "#/components/schemas/Entity"}}
    SocketMessage:
      type: object
      description: A `state` message also has the fields of `State`, and a `counts` message those of `Counts`.
      required: [type]
      properties:
        type: {type: string, description: "`ready`, `state`, `counts`, `unread` or `error`. Skip any other."}
        userId: {$ref: "#/components/schemas/UserId"}
        unreadCount: {type: integer, minimum: 0, maximum: 100}
        code: {$ref: "#/components/schemas/ErrorCode"}
        detail: {type: string}

    UserUpdate:
      type: object
      properties:
        name: {type: string, nullable: true, maxLength: 256, description: Up to 256 bytes.}
        avatarUrl: {type: string, nullable: true, maxLength: 2048, description: An http or https address of up to 2048 bytes.}
        isPrivate: {type: boolean, nullable: true, description: Going private keeps the followers. Going public accepts every request in the background.}
        isDeactivated:
          type: boolean
          nullable: true
          description: |
            Hides the user and all that they own from everyone else, and refuses what a suspension refuses. Nothing is removed,
            so clearing it brings everything back.
        suspendedUntil:
          type: string
          format: date-time
          nullable: true
          description: |
            Until this RFC 3339 time, the user's new follows, requests, likes, dislikes, reactions, close friends and acceptances are refused.
            Its reads, undos, blocks and mutes work, and its edges stay.
        restore: {$ref: "#/components/schemas/Restore"}
      example: {name: Bob, avatarUrl: "https://example.com/bob.png"}
    EntityUpdate:
      type: object
      properties:
        ownerId: {type: string, nullable: true, description: A user's id.}
        audience: {type: string, nullable: true, enum: [public, followers, close_friends, members, owner, null], description: See the schema `Audience`.}
        publishedAt:
          type: string
          format: date-time
          nullable: true
          description: Puts it in timelines at this RFC 3339 time, which is at most a minute ahead. `null` unpublishes it. With a `parent` it cannot be null, and is the present by default.
        parent: {type: string, nullable: true, description: "A registered entity, as `TYPE:ID`. It is listed there and not under its owner, and is seen only by those who may see that."}
        topics: {type: array, nullable: true, maxItems: 10, items: {$ref: "#/components/schemas/Ref"}, description: It is also listed under each of these. They need no registration and have no effect on access.}
        restore: {$ref: "#/components/schemas/Restore"}
      example: {ownerId: bob, audience: public, publishedAt: "2026-09-21T14:13:20Z"}
    Restore:
      type: boolean
      description: Starts a deleted user or entity afresh, once its deletion is done. Without it, a deleted one is 410. An entity that has children keeps its `parent` and `audience`, unless others are given.

    EdgeRemoval:
      type: object
      required: [removed, more]
      properties:
        removed: {$ref: "#/components/schemas/Count"}
        more: {type: boolean, description: Call again to remove the rest.}
    Deletion:
      type: object
      required: [status]
      properties:
        status: {type: string, enum: [running, done]}
    KnownEventType:
      type: string
      enum: [follow.created, follow.deleted, like.created, like.deleted, block.created, block.deleted, like.updated,
        request.created, request.deleted, dislike.created, dislike.deleted, mute.created, mute.deleted, notification.created,
        counts.reload, close_friend.created, close_friend.deleted, repost.created, repost.deleted, user.updated, user.deleted, entity.updated, entity.deleted]
    Event:
      type: object
      description: |
        `userId` is the edge's user. `ownerId` is the entity's owner, and is left out when there is none. With
        `--notification-events`, news that is worth a push logs `notification.created`, whose `userId` is who gets it.
        It loses its `actorName` and `data` when its actor is deleted.
        `user.updated` and `user.deleted` have no entity, and `entity.updated` and `entity.deleted` no user.
        `counts.reload` has no user or entity. It says that counts have changed with no events, so read them again.
      required: [id, type, version, createdAt]
      properties:
        id: {type: string, description: "Opaque and unique, so use it to drop repeats."}
        type: {type: string, description: One of `KnownEventType`. Skip the events whose type you do not know., example: like.created}
        userId: {$ref: "#/components/schemas/UserId"}
        entityType: {$ref: "#/components/schemas/TypeName"}
        entityId: {$ref: "#/components/schemas/Id"}
        ownerId: {$ref: "#/components/schemas/UserId"}
        count: {type: integer, format: int64, minimum: 0, description: "The entity's followers, likes, dislikes or reposts after the change. Other kinds have none.", example: 1}
        reaction: {$ref: "#/components/schemas/Reaction"}
        reason:
          type: string
          description: |
            Why it happened, unless it was its user's own plain act: `accepted`, `removed` (by the owner or the backend), `block`,
            `dropped` (a request to join that needs no answer any more), `deletion`, `moderation` or `replaced` (a like by a dislike, or the reverse). In `counts.reload` it is `loss`,
            `import` or `repair`.
        actorId: {type: string, description: "In `notification.created`, who acted."}
        parent: {type: string, description: "In `notification.created`, the entity's parent, as `TYPE:ID`."}
        notificationType: {type: string, description: "In `notification.created`, the row's type."}
        notificationId: {type: string, description: "In `notification.created`, the row's id."}
        actorName: {$ref: "#/components/schemas/Name"}
        data: {$ref: "#/components/schemas/NotificationData"}
        version: {$ref: "#/components/schemas/Version"}
        createdAt: {$ref: "#/components/schemas/Time"}
    EventPage:
      type: object
      required: [items, nextCursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Event"}}
        nextCursor: {type: string, description: Pass it as `after` to go on. It is there even when `items` is empty.}
    Health:
      type: object
      required: [status]
      properties:
        status: {type: string, enum: [ok, degraded]}

    Problem:
      type: object
      description: A failure, in the form of RFC 9457.
      required: [type, title, status, code, detail]
      properties:
        type: {type: string, description: "Always `about:blank`."}
        title: {type: string, description: The name of the HTTP status.}
        status: {type: integer, minimum: 400, maximum: 599}
        code: {$ref: "#/components/schemas/ErrorCode"}
        detail: {type: string, description: "The cause, for a developer. Its wording may change."}
    ErrorCode: {type: string, description: "One of `KnownErrorCode`, and stable, so programs can switch on it. Treat an unknown one by its status."}
    KnownErrorCode:
      type: string
      description: |
        | Status | Code | Cause |
        |---|---|---|
        | 400 | `invalid_request` | A malformed body, or a parameter that is out of range. |
        | 400 | `invalid_id`, `unknown_entity_type` | An id breaks the rules, or a type is not configured. |
        | 400 | `invalid_cursor` | The cursor is damaged, or belongs to another list. |
        | 400 | `unknown_reaction` | The reaction is not in `--reactions`. |
        | 401 | `token_missing` | A visitor called a route that is not public. |
        | 401 | `token_invalid`, `api_key_invalid` | The credential was refused. |
        | 401 | `token_expired` | Get a new token and send the request again. |
        | 403 | `forbidden` | The route or list is not this caller's. |
        | 403 | `account_deactivated` | The caller is deactivated. |
        | 403 | `account_suspended` | The backend has suspended the caller. |
        | 403 | `private` | The caller is an outsider to this user or entity. |
        | 403 | `blocked` | One of the two users has blocked the other. |
        | 403 | `caller_not_registered` | Under `--registered-only`, the backend has not registered the caller. |
        | 404 | `not_found` | No such route, deletion or request; under `--registered-only`, no such user or entity. |
        | 405 | `method_not_allowed` | The path does not take this method. |
        | 409 | `following_limit` | The caller follows as many users as it may. |
        | 409 | `deletion_running` | It is too early to restore, or too late to ask for `entities=true`. |
        | 410 | `deleted`, `account_deleted` | The target, or the caller, was deleted. |
        | 410 | `cursor_expired` | The events after this cursor are no longer kept. |
        | 413 | `too_large` | The body is over 256 KiB. |
        | 422 | `self_follow`, `self_block`, `self_mute`, `self_close_friend` | The target is the caller. |
        | 422 | `close_friends_limit` | The caller has 1,000 close friends. |
        | 422 | `dislikes_off` | The type is not in `--dislikes`. |
        | 422 | `too_deep` | An entity would have more than 6 ancestors, or be its own. |
        | 429 | `rate_limited` | Too many writes. Wait for `Retry-After`. |
        | 431 | `too_large` | The request has over 100 headers. |
        | 500 | `internal` | A fault in the service, whose log has the cause. |
        | 503 | `unavailable` | Nothing was written. Wait for `Retry-After`. |
        | 503 | `outcome_unknown` | The write may have happened. Wait for `Retry-After`. |
      enum: [invalid_request, invalid_id, unknown_entity_type, invalid_cursor, token_missing, token_invalid, token_expired,
        api_key_invalid, forbidden, blocked, caller_not_registered, not_found, method_not_allowed, following_limit,
        deletion_running, deleted, account_deleted, cursor_expired, too_large, self_follow, self_block, rate_limited,
        internal, unavailable, outcome_unknown, unknown_reaction, account_suspended, private, self_mute, dislikes_off, too_deep,
        account_deactivated, self_close_friend, close_friends_limit]
