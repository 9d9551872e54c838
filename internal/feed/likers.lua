-- "Liked by" for a whole feed. Printing a score costs Redis more than finding it, so lists are read
-- without scores, and only the likers who are shown get their times.
local db, partition = require('db'), require('partition')

local likers = {}
local read = db.read

local function mirror(kind, viewer)
  return keys.mirror(kind, viewer, require('settings').userType)
end

-- Args:  the viewer; how many of its follows are wanted
-- Reply: how many it follows; how many it has blocked or muted; its newest follows that it has not muted
-- Cost:  the follows wanted
function likers.follows(viewer, limit)
  local following, muting = mirror('follow', viewer), mirror('mute', viewer)
  local newest, muted = read('ZREVRANGE', following, 0, limit - 1), read('ZCARD', muting)
  if muted > 0 and #newest > 0 then
    local kept = {}
    for i, score in ipairs(read('ZMSCORE', muting, unpack(newest))) do
      kept[#kept + 1] = not score and newest[i] or nil
    end
    newest = kept
  end
  return { read('ZCARD', following), muted + read('ZCARD', mirror('block', viewer)), newest }
end

-- Returns the newest `wanted` of some users in a list, by reading the list.
local function newestByReading(list, isAmong, wanted)
  local found = {}
  for _, user in ipairs(read('ZREVRANGE', list, 0, -1)) do
    if isAmong[user] and #found < wanted then
      found[#found + 1] = user
    end
  end
  return found
end

-- Returns the same by looking the users up. Of two with one time, the first in `users` comes first.
local function newestByLookup(list, users, wanted)
  local scores, found, times = read('ZMSCORE', list, unpack(users)), {}, {}
  for i = 1, #scores do
    local time = scores[i] and scores[i] + 0
    if time and (not times[wanted] or time > times[wanted]) then
      local at = math.min(#found + 1, wanted)
      while at > 1 and times[at - 1] < time do
        found[at], times[at], at = found[at - 1], times[at - 1], at - 1
      end
      found[at], times[at] = users[i], time
    end
  end
  return found
end

-- Args:  the viewer; the followed likers wanted; the newest likers wanted; the number of entities; for
--        each, TYPE:ID and whether its likers are only for its owner; then the viewer's follows, in
--        falling byte order
-- Reply: for each entity, the followed likers and the newest likers, both newest first, and both empty
--        if the viewer may not read them
-- Cost:  for each entity, the follows and the newest wanted
function likers.find(viewer, wanted, depth, count, ...)
  local words, reply, isFollowed = { ... }, {}, nil
  local follows = { select(2 * count + 1, ...) }
  for i = 1, 2 * count, 2 do
    local ref, ownerOnly = words[i], words[i + 1] ~= ''
    local list = keys.home('like', ref)
    reply[i], reply[i + 1] = {}, {}
    if not ((partition.guarded or ownerOnly) and require('access').refuseList(require('records').get(ref), viewer, ownerOnly)) then
      reply[i + 1] = read('ZREVRANGE', list, 0, depth - 1)
      if #follows > 0 and read('ZCARD', list) > #follows then
        reply[i] = newestByLookup(list, follows, wanted + 0)
      elseif #follows > 0 then
        if not isFollowed then
          isFollowed = {}
          for _, user in ipairs(follows) do
            isFollowed[user] = true
          end
        end
        reply[i] = newestByReading(list, isFollowed, wanted + 0)
      end
    end
  end
  return reply
end

-- Args:  the viewer; users
-- Reply: for each, 2 if the viewer has blocked or muted it, else 1 if it follows it, else 0
-- Cost:  constant for each user
function likers.standings(viewer, ...)
  local standings = {}
  for _, kind in ipairs({ 'follow', 'block', 'mute' }) do
    local list = mirror(kind, viewer)
    if kind == 'follow' or read('ZCARD', list) > 0 then
      for i, score in ipairs(read('ZMSCORE', list, ...)) do
        standings[i] = score and (kind == 'follow' and 1 or 2) or standings[i] or 0
      end
    end
  end
  return standings
end

-- Args:  TYPE:ID; some of its likers
-- Reply: each one's time, or nil; each one's reaction, or nil if there can be none
-- Cost:  the likers, for each reaction in use
function likers.describe(ref, ...)
  return { read('ZMSCORE', keys.home('like', ref), ...), partition.uses('values') and require('values').of('like', ref, ...) or false }
end

return likers
