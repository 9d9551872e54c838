-- Writing one entry of a timeline. A timeline's keys are its sorted set, the heads and their changes; and unless it is a
-- user's, its sets by top and by hot.

local function checkTimeline(timeline, heads, changes)
  checkType('ZCARD', timeline)
  checkType('HLEN', heads)
  checkType('ZCARD', changes)
end

-- Returns the time, and unless the place is a user the scores for top and hot, from the value of a graph.Listing.
local function parseListing(value)
  return string.match(value or '', '^(%d+),?([^,]*),?(.*)')
end

-- Returns a member as the sets by top and by hot have it.
local function ranked(time, member)
  return format('%016d ', time + 0) .. member
end

-- Gives a member new scores.
local function setRanks(member, value, top, hot)
  local time, score, heat = parseListing(value)
  callAround('ZADD', top, score, ranked(time, member))
  callAround('ZADD', hot, heat, ranked(time, member))
end

-- Gives a member of a place's timeline the value of a graph.Listing, or with none takes it out. The head is written as
-- graph.Head reads it.
local function setListed(id, member, value, timeline, heads, changes, top, hot)
  checkTimeline(timeline, heads, changes)
  local stamp, before = tick(), call('ZSCORE', timeline, member)
  local time = parseListing(value)
  if top and before then
    callAround('ZREM', top, ranked(before, member))
    callAround('ZREM', hot, ranked(before, member))
  end
  if top and time then
    setRanks(member, value, top, hot)
    noteUse('timelines')
  end
  if tonumber(before or 0) == tonumber(time or 0) then
    return
  elseif time then
    call('ZADD', timeline, time, member)
  else
    call('ZREM', timeline, member)
  end

  local newest = call('ZREVRANGE', timeline, '0', '1', 'WITHSCORES')
  if newest[1] then
    call('HSET', heads, id, format('%d\t%d\t%s\t', newest[2] + 0, (newest[4] or 0) + 0, stamp) .. newest[1])
    call('ZADD', changes, stamp, id)
  else
    call('HDEL', heads, id)
    call('ZREM', changes, id)
  end
end
