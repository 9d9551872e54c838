-- The steps of the job that empties a partition's queue of acts. Go groups a stretch of the queue by row,
-- and each step sends some of those rows and records how far it has come, so none is sent twice.
local db, partition, records = require('db'), require('partition'), require('records')
local rows, delivery = require('rows'), require('delivery')

local dispatch = {}

-- Args:  the scores to read after and up to; the members wanted
-- Reply: the job's progress, or nil; members and scores; the clock
-- Cost:  the members
function dispatch.read(after, upTo, limit)
  local members = limit ~= '0' and db.read('ZRANGEBYSCORE', keys.queue, '(' .. after, upTo, 'WITHSCORES', 'LIMIT', 0, limit)
  return { partition.get('dispatched'), members or {}, partition.version() }
end

-- Takes out of some news what has been deleted or has changed owner, and reports whether any is left. News
-- that is to be logged comes with the time of its first edge. Since a push cannot be taken back, it also
-- loses the actors who have undone, and learns who came before.
local function confirm(news, firstTime)
  local what, ref = rows.entityOf(news.user, news.key)
  local entity, isAcceptance = records.get(ref), what == 'accepted'
  if entity.marker ~= '' or not isAcceptance and entity.owner ~= news.user then
    return false
  end
  local list, standing = keys.home(isAcceptance and 'follow' or what, ref), {}
  for actor, home in string.gmatch(news.actors, '([^\1]+)\1(%d+)\1?') do
    local user = isAcceptance and news.user or actor
    if (not firstTime or db.read('ZSCORE', list, user)) and records.status(records.stored(records.USER .. user)[1]) ~= 2 then
      standing[#standing + 1] = actor .. '\1' .. home
    end
  end
  news.actors = table.concat(standing, '\1')
  if firstTime then
    local earlier = isAcceptance and 0 or db.read('ZCOUNT', list, '-inf', '(' .. firstTime)
    local before = earlier > 0 and db.read('ZRANGE', list, math.max(0, earlier - rows.REMEMBERED), earlier - 1) or {}
    news.before = '\1' .. table.concat(before, '\1') .. '\1'
  end
  return #standing > 0
end

-- Args:  the progress that the caller read, and that after this step; whether to log; then for each row
--        its inbox's partition, its user, its key, the time of its last edge, its actors as delivery.lua
--        takes them, and the time of its first edge, after a + if some actors are left out
-- Cost:  constant for each actor
function dispatch.step(expected, progress, logged, ...)
  if (partition.get('dispatched') or '') ~= expected then
    return 'superseded'
  end
  local words, here = { ... }, {}
  local trusted = logged == '' and (partition.get('doubted') or 0) + 0 <= (string.match(expected, '^%d+') or 0) + 0
  for i = 1, #words, 6 do
    local first = words[i + 5]
    local news = {
      user = words[i + 1], key = words[i + 2], time = words[i + 3], actors = words[i + 4],
      more = string.byte(first) == 43 and '1' or '', before = '', void = '',
    }
    if trusted or confirm(news, logged ~= '' and string.match(first, '%d+')) then
      if words[i] == partition.index then
        here[#here + 1] = news
      else
        delivery.send(words[i], news.user, news.key, delivery.encode(news))
      end
    end
  end
  if #here > 0 then
    delivery.deliver(here)
  end
  partition.set('dispatched', progress)
  return {}
end

-- Removes members that have been dispatched.
--
-- Args:  the most to remove
-- Reply: how many were removed
function dispatch.clear(limit)
  local upTo = string.match(partition.get('dispatched') or '0', '^%d+')
  local members = db.read('ZRANGEBYSCORE', keys.queue, '-inf', upTo, 'LIMIT', 0, limit)
  if #members > 0 then
    db.write('ZREM', keys.queue, unpack(members))
  end
  return { #members }
end

return dispatch
