-- The suggestions that each user has dismissed, by time, and the queue of users by when their oldest
-- dismissal ends. All of it is in the dismissing user's partition.
local db, partition, records = require('db'), require('partition'), require('records')

local KEPT = 1000
local dismissals = { TERM = 90 * 24 * 3600 * 1000000 }
local TERM = dismissals.TERM

-- Puts a user in the queue for when the dismissal at a rank ends, or takes it out if there is none.
local function schedule(user, rank)
  local time = db.read('ZRANGE', keys.dismissed(user), rank, rank, 'WITHSCORES')[2]
  if time then
    db.write('ZADD', keys.queue, partition.digits(time + TERM), user)
  elseif db.read('ZSCORE', keys.queue, user) then
    db.write('ZREM', keys.queue, user)
  end
end

-- Removes so many of a user's oldest dismissals.
local function dropOldest(user, count)
  local list = keys.dismissed(user)
  for _, other in ipairs(count > 0 and db.read('ZRANGE', list, 0, count - 1) or {}) do
    db.write('ZREM', list, other)
  end
end

-- Args:  the user; whom it dismisses; when that one was last restored, or 0
-- Reply: the user's status; whether a dismissal was made. One that stands keeps its time
-- Cost:  logarithmic
function dismissals.add(user, other, restored)
  local list, status = keys.dismissed(user), records.status(records.stored(records.USER .. user)[1])
  local before = db.read('ZSCORE', list, other)
  local refused = status == 2 or status == 0 and require('settings').registeredOnly
  if refused or user == other or before and before + 0 > math.max(restored + 0, partition.now() - TERM) then
    return { status, 0 }
  end
  dropOldest(user, before and 0 or db.read('ZCARD', list) + 1 - KEPT)
  local stamp = partition.tick(restored + 0)
  db.write('ZADD', list, stamp, other)
  if not db.read('ZSCORE', keys.queue, user) then
    db.write('ZADD', keys.queue, partition.digits(stamp + TERM), user)
  end
  return { status, 1 }
end

-- Erases the dismissals that have ended, for users whose turn has come.
--
-- Args:  the time; about the most to erase
-- Reply: whether any user's turn had come
-- Cost:  those erased
function dismissals.expire(now, limit)
  local due, left = db.read('ZRANGEBYSCORE', keys.queue, '-inf', now, 'LIMIT', 0, limit), limit + 0
  for _, user in ipairs(due) do
    local ended = math.min(left, db.read('ZCOUNT', keys.dismissed(user), '-inf', partition.digits(now - TERM)))
    dropOldest(user, ended)
    schedule(user, ended)
    left = left - ended
    if left == 0 then
      break
    end
  end
  return { #due > 0 and 1 or 0 }
end

function dismissals.marked(entity)
  if entity.isUser then
    dropOldest(entity.id, KEPT)
    schedule(entity.id, KEPT)
  end
end

-- Replies, for check, whether a user's dismissals are wrong, and how: they outlived the user, or the
-- queue would not erase them in time.
function dismissals.verify(user, repair)
  local oldest = db.read('ZRANGE', keys.dismissed(user), 0, 0, 'WITHSCORES')[2]
  local due, record = db.read('ZSCORE', keys.queue, user), records.get(records.USER .. user)
  if oldest and record.marker ~= '' then
    if repair ~= '' then
      dismissals.marked(record)
    end
    return { 1, 'outlived that user' }
  elseif oldest and (not due or due + 0 > oldest + TERM) then
    if repair ~= '' then
      schedule(user, 0)
    end
    return { 1, 'would not be erased in time' }
  end
  return { 0 }
end

return dismissals
