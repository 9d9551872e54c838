-- The rules of a follow, and of a bookmark, which is a follow of anything but a user. Both halves of a
-- block, and any request, are beside the followed user, so no race gets past them.
local db, facts, access = require('db'), require('facts'), require('access')

local follow = { undoesPartner = true, hides = access.hides, replacing = { deleted = 'accepted', created = 'accepted' } }

-- A follow of a private user is a request, unless it is imported.
function follow.outcome(edge)
  return edge.entity.isUser and not edge.quiet and access.isPrivate(edge.entity) and edge.partner or edge
end

-- A question for a user's partition: how many users does it follow, or has it asked to?
function follow.count(user, userType)
  return tostring(db.read('ZCARD', keys.mirror('follow', user, userType)) + db.read('ZCARD', keys.mirror('request', user, userType)))
end

function follow.refuse(edge, actor)
  if not edge.entity.isUser then
    return access.refuseEdge(edge, actor, 'blocked')
  elseif edge.partner.score then
    return nil -- It was admitted as a request.
  end
  local refusal, limit = access.refuseEdge(edge, actor, 'private'), require('kinds').get('follow').settings.limit
  if refusal or limit == 0 or edge.quiet then
    return refusal
  end
  -- A follow goes ahead while its user's partition is down.
  local count = facts.ask(edge.away, 'follow.count', follow.count, edge.user, edge.entity.type, '0')
  return (tonumber(count) or 0) >= limit and 'following_limit' or nil
end

return follow
