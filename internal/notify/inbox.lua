-- A user's reads of its inbox, and its mark of what it has read.
local db, partition, records = require('db'), require('partition'), require('records')

local inbox = {}
local read = db.read

-- Args:  the user; the stamp that the rows come before, or '+inf'; the stamp at or before which rows have
--        expired; whether to stop at the mark; the rows wanted
-- Reply: the user's status; the mark; keys and stamps, latest first; each row as it is stored
-- Cost:  the rows
function inbox.rows(user, before, expired, unreadOnly, limit)
  local list, mark = keys.inbox(user), read('HGET', keys.marks, user) or '0'
  local floor = unreadOnly ~= '' and tonumber(mark) > tonumber(expired) and mark or expired
  local count, found, fields = read('ZCOUNT', list, '(' .. floor, before == '+inf' and before or '(' .. before), {}, {}
  if count > 0 then
    local start = before == '+inf' and 0 or read('ZCOUNT', list, before, '+inf')
    found = read('ZREVRANGE', list, start, start + math.min(count, tonumber(limit)) - 1, 'WITHSCORES')
  end
  for i = 1, #found, 2 do
    fields[#fields + 1] = user .. '\t' .. found[i]
  end
  local stored = count > 0 and read('HMGET', keys.rows, unpack(fields)) or {}
  return { records.status(records.stored(records.USER .. user)[1]), mark, found, stored }
end

local oldestAct -- The time of the first act in the queue, or false.

-- Returns the time from which a list's edges have news on its way, if any do. Were they shown before it
-- arrived, a row that had been seen and marked would turn unread for them.
local function waitingSince(list, delivered, to)
  if oldestAct == nil then
    oldestAct = string.match((read('ZRANGE', keys.queue, 0, 0)[1] or '') .. '\n', '\t(%d+)\n') or false
  end
  local since = oldestAct and math.max(tonumber(oldestAct), delivered + 1)
  local last = to == '+inf' and partition.version() or math.min(partition.version(), tonumber(to))
  return since and since <= last and read('ZCOUNT', list, partition.digits(since), partition.digits(last)) > 0 and since
end

-- Reads, in the partition of a row's entity, the edges that the row stands for. Only their owner may.
--
-- Args:  the user; the kind; TYPE:ID; the first and last time of the edges; the time of the edge behind
--        the row's latest news; how many of the newest are wanted; users to look for
-- Reply: nothing if the row is gone. Else the number of edges but the user's own; the newest users and
--        their times; the time of each user looked for; the values of both, if any may have one; the time
--        from which edges are left out of the first two, or 0
-- Cost:  the users
function inbox.edges(user, kind, ref, from, to, delivered, limit, ...)
  local entity = records.get(ref)
  if entity.marker ~= '' or require('access').refuseList(entity, user, true) then
    return {}
  end
  local list = keys.home(kind, ref)
  local since = waitingSince(list, delivered, to)
  to = since and partition.digits(since - 1) or to
  local count = to == '+inf' and read('ZCARD', list) or read('ZCOUNT', list, from, to)
  local start = to == '+inf' and 0 or read('ZCOUNT', list, '(' .. to, '+inf')
  local own = kind == 'like' and read('ZSCORE', list, user)
  own = own and (not since or own + 0 < since) and 1 or 0

  local newest = count > 0 and read('ZREVRANGE', list, start, start + math.min(count, limit + own) - 1, 'WITHSCORES') or {}
  local users = {}
  if kind == 'like' and partition.uses('values') then
    for i = 1, #newest, 2 do
      users[#users + 1] = newest[i]
    end
    for _, other in ipairs({ ... }) do
      users[#users + 1] = other
    end
  end
  local times = select('#', ...) > 0 and read('ZMSCORE', list, ...) or {}
  return { count - own, newest, times, #users > 0 and require('values').of(kind, ref, unpack(users)) or {}, since or 0 }
end

-- Marks news as read. The mark never moves back, nor past the latest news.
--
-- Args:  the user; the stamp to read up to, or '' for everything
function inbox.mark(user, upTo)
  local record = records.get(records.USER .. user)
  if record.marker ~= '' then
    return 'deleted'
  elseif not record.stored and require('settings').registeredOnly then
    return 'not_found'
  end
  local latest = (read('ZREVRANGE', keys.inbox(user), 0, 0, 'WITHSCORES')[2] or 0) + 0
  local mark = upTo == '' and latest or math.min(latest, tonumber(upTo))
  if mark > tonumber(read('HGET', keys.marks, user) or '0') then
    db.write('HSET', keys.marks, user, partition.digits(mark))
  end
  db.write('ZADD', keys.changed, partition.tick(), user)
  return {}
end

-- Args:  a stamp; the users wanted
-- Reply: the clock; users whose inbox has had news, or been marked, since the stamp
-- Cost:  the users
function inbox.changed(after, limit)
  return { partition.version(), read('ZRANGEBYSCORE', keys.changed, '(' .. after, '+inf', 'LIMIT', 0, limit) }
end

return inbox
