-- Reads who follows whom, for suggestions. Lists are read without scores, which cost Redis more to print
-- than to find, and another user's list only through the gate.
local db, partition, records = require('db'), require('partition'), require('records')

local graph = {}
local read, USER_TYPE = db.read, require('settings').userType

local function listOf(side, user)
  return side == 'followers' and keys.home('follow', records.USER .. user) or keys.mirror('follow', user, USER_TYPE)
end

local function isOpen(user, viewer)
  local record = records.get(records.USER .. user)
  return record.marker == '' and not (partition.guarded and require('access').refuseList(record, viewer, false))
end

-- Args:  the viewer; 'followers' or 'follows'; the most members of one list; users
-- Reply: for each user, the list's length and its newest members; 0 and none if it is closed to the viewer
-- Cost:  the members
function graph.lists(viewer, side, limit, ...)
  local reply = {}
  for i, user in ipairs({ ... }) do
    local list = listOf(side, user)
    local members = isOpen(user, viewer) and read('ZREVRANGE', list, 0, limit - 1) or {}
    reply[2 * i - 1], reply[2 * i] = #members < limit + 0 and #members or read('ZCARD', list), members
  end
  return reply
end

-- Args:  the viewer; the number of users; those; then others
-- Reply: for each user, the places among the others, from 0, of those whom it follows; none if its
--        follows are closed to the viewer
-- Cost:  the others, for each user
function graph.among(viewer, count, ...)
  local words, reply = { ... }, {}
  for i = 1, count + 0 do
    local places = {}
    for place, score in ipairs(isOpen(words[i], viewer) and read('ZMSCORE', listOf('follows', words[i]), unpack(words, count + 1)) or {}) do
      places[#places + 1] = score and place - 1 or nil
    end
    reply[i] = places
  end
  return reply
end

-- Drops the users whom the viewer follows, has asked, has muted, has blocked or is blocked by.
--
-- Args:  the viewer; the time; users
-- Reply: the lookups made; the users who are left; the time at which each was dismissed, or nil if it
--        was not or that has ended
-- Cost:  up to six lookups for each user
function graph.screen(viewer, now, ...)
  local users, lookups, dismissed = { ... }, 0, {}
  local function lookUp(list)
    if #users == 0 or read('ZCARD', list) == 0 then
      return {}
    end
    lookups = lookups + #users
    return read('ZMSCORE', list, unpack(users))
  end
  for _, list in ipairs({
    listOf('follows', viewer), keys.mirror('request', viewer, USER_TYPE), keys.mirror('mute', viewer, USER_TYPE),
    keys.mirror('block', viewer, USER_TYPE), keys.home('block', records.USER .. viewer),
  }) do
    local scores, left = lookUp(list), {}
    for i, user in ipairs(users) do
      left[#left + 1] = not scores[i] and user or nil
    end
    users = left
  end
  local times = lookUp(keys.dismissed(viewer))
  for i = 1, #users do
    dismissed[i] = times[i] and times[i] + require('dismissals').TERM > now + 0 and times[i] or false
  end
  return { lookups, users, dismissed }
end

return graph
