-- The one place that decides who may see an entity, and who may act on it. A viewer is a user, '' for a
-- visitor, or BACKEND. Nothing is opened by a partition that has lost data.
local db, partition, facts, records = require('db'), require('partition'), require('facts'), require('records')

local access = { BACKEND = '\1' }
local USER_TYPE = require('settings').userType

local function follows(viewer, user)
  return viewer ~= '' and db.read('ZSCORE', keys.home('follow', records.USER .. user), viewer) ~= false
end

-- Reports whether a user's record, which lives here, must be taken as private.
function access.isPrivate(user)
  return user.access == 'private' or partition.guarded and partition.damaged
end

-- A question for an owner's partition: may the viewer see what the owner shows to its followers?
function access.asFollower(owner, viewer)
  return not partition.damaged and follows(viewer, owner) and records.get(records.USER .. owner).marker == '' and 'yes' or 'no'
end

-- A question for an owner's partition: may the viewer see what the owner has given no audience?
function access.byDefault(owner, viewer)
  local user = records.get(records.USER .. owner)
  local admitted = not access.isPrivate(user) or not partition.damaged and user.marker == '' and follows(viewer, owner)
  return admitted and 'yes' or 'no'
end

-- Reports whether the viewer owns an entity. Every partition knows of a deleted user.
function access.owns(entity, viewer)
  return viewer ~= '' and viewer == entity.owner
    and (entity.isUser or not (partition.guarded and partition.damaged) and records.get(records.USER .. viewer).marker == '')
end

-- Reports whether the viewer is an outsider to an entity or a user whose record lives here. If the
-- owner's partition cannot be asked, the call fails; or with `orElse`, the viewer is an outsider.
function access.isOutsider(entity, viewer, orElse)
  local audience = entity.access
  if not partition.guarded or viewer == access.BACKEND or access.owns(entity, viewer) then
    return false
  elseif partition.damaged then
    return true
  elseif entity.isUser then
    return audience == 'private' and not follows(viewer, entity.id)
  elseif audience == 'public' or audience == '' and entity.owner == '' then
    return false
  elseif audience == 'owner' or entity.owner == '' then
    return true
  end
  local question = audience == '' and 'byDefault' or 'asFollower'
  return facts.ask(entity.ownerHome, 'access.' .. question, access[question], entity.owner, viewer, orElse and 'no') == 'no'
end

-- Returns the code that refuses the viewer a list of an entity or a user, or nil. With `ownerOnly` the
-- list is not even for every insider. A list of something deleted is left for its 410.
function access.refuseList(subject, viewer, ownerOnly)
  if subject.marker ~= '' or viewer == access.BACKEND then
    return nil
  elseif access.isOutsider(subject, viewer) then
    return 'private'
  elseif ownerOnly and not access.owns(subject, viewer) then
    return 'forbidden'
  end
end

-- The `hides` rule of a kind: whether the reply to an undo or a repeat must not show counts.
function access.hides(edge)
  return not edge.entity.isUser and access.isOutsider(edge.entity, edge.user, true)
end

function access.isSuspended(user)
  return user.suspension ~= '' and tonumber(user.suspension) > partition.now()
end

-- A question for the first user's partition, which has both halves: does either block the other?
function access.blocks(user, other)
  local blockers, blocked = keys.home('block', records.USER .. user), keys.mirror('block', user, USER_TYPE)
  local either = db.call('EXISTS', blockers, blocked) > 0 and (db.read('ZSCORE', blockers, other) or db.read('ZSCORE', blocked, other))
  return either and 'yes' or 'no'
end

-- Returns the code that refuses a user's new edge, or nil, in the order of their rank. `ignoring` may
-- name one of them that does not apply. An import restores history, so only a block refuses it.
function access.refuseEdge(edge, actor, ignoring)
  local entity, owner = edge.entity, edge.entity.owner
  if actor.suspension ~= '' and not edge.quiet and access.isSuspended(actor) then
    return 'account_suspended'
  elseif partition.guarded and not edge.quiet and ignoring ~= 'private' and access.isOutsider(entity, edge.user) then
    return 'private'
  elseif ignoring ~= 'blocked' and owner ~= '' and facts.ask(entity.ownerHome, 'access.blocks', access.blocks, owner, edge.user) == 'yes' then
    return 'blocked'
  end
end

return access
