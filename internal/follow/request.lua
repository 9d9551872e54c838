-- The rules of a request to follow, and the ways in which one ends. It lives beside the follow that it
-- may become, so each is one step.
local db, partition = require('db'), require('partition')
local records, pair, access = require('records'), require('pair'), require('access')

local request = { refuse = require('follow').refuse }

-- Only an import adds a request as such. One to a public user, or from a follower, is a follow.
function request.outcome(edge)
  return (edge.partner.score or not access.isPrivate(edge.entity)) and edge.partner or edge
end

function request.madePublic(user)
  if db.read('ZCARD', keys.home('request', user.ref)) > 0 then
    db.write('ZADD', keys.accepting, 0, user.id)
    require('jobs').wake('requests')
  end
end

local function isDeleted(user)
  return records.get(records.USER .. user).marker ~= ''
end

local function accept(asked)
  local follow = pair.find('follow', asked.user, asked.away, asked.entity, asked.quiet)
  pair.unlink(asked, 'accepted')
  if not follow.score then
    pair.link(follow, 'accepted')
  end
  return follow
end

-- A user accepts a request, or else removes a follower or rejects a request.
--
-- Args:  the user as TYPE:ID; the other; the other's partition; whether to accept
-- Reply: whether anything changed, the user's followers, the version
function request.answer(ref, other, away, accepting)
  local user = records.get(ref)
  if user.marker ~= '' then
    return 'account_deleted'
  elseif not user.stored and require('settings').registeredOnly then
    return 'caller_not_registered'
  end
  local asked, follow = pair.find('request', other, away, user), pair.find('follow', other, away, user)
  if isDeleted(other) then -- Its edges are left to its deletion.
    return accepting ~= '' and 'deleted' or { 0, follow.count, partition.version() }
  elseif accepting == '' then
    pair.unlink(asked, 'removed')
    pair.unlink(follow, 'removed')
  elseif asked.score and access.isSuspended(user) then
    return 'account_suspended'
  elseif asked.score then
    follow = accept(asked)
  elseif not follow.score then
    return 'not_found'
  end
  local stamp = follow.stamp or asked.stamp
  return { stamp and 1 or 0, follow.count, stamp or partition.version() }
end

-- One step of going public: accepts a request, whoever is suspended, if its user is still public.
--
-- Args:  the user as TYPE:ID; the requester; the requester's partition
function request.acceptIfPublic(ref, requester, away)
  local user = records.get(ref)
  local asked = pair.find('request', requester, away, user)
  if user.marker ~= '' or user.access == 'private' then
    return 'superseded'
  elseif access.isPrivate(user) then
    return 'lost_record'
  elseif isDeleted(requester) then
    pair.unlink(asked, 'deletion')
  elseif asked.score then
    accept(asked)
  end
  return {}
end

-- Ends the job of going public, unless a public user still has requests.
function request.finishAccepting(ref)
  local user = records.get(ref)
  if user.marker ~= '' or user.access == 'private' or db.read('ZCARD', keys.home('request', ref)) == 0 then
    db.write('ZREM', keys.accepting, user.id)
  end
  return {}
end

-- Replies, for check, whether a request waits for a public user with no job to accept it.
function request.verify(_, requester, away, ref, repair)
  local user = records.get(ref)
  local asked = pair.find('request', requester, away, user, true)
  local wrong = asked.score and user.marker == '' and user.access ~= 'private' and not db.read('ZSCORE', keys.accepting, user.id)
  if wrong and repair ~= '' then
    accept(asked)
  end
  return { wrong and 1 or 0 }
end

return request
