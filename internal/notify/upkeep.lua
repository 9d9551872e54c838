-- The expiry of rows, and their check. Each row is due when its oldest actor is 90 days old, so an actor
-- is erased in time even from a row that keeps getting news.
local db, partition, records, rows = require('db'), require('partition'), require('records'), require('rows')

local upkeep = {}

-- Removes what is too old from a row, and says when to look at it again.
local function age(field)
  local user, key = string.match(field, '^([^\t]*)\t?(.*)$')
  local oldest, limit = (db.read('ZSCORE', keys.inbox(user), key) or 0) + 0, partition.now() - rows.LIFETIME
  local stored = db.read('HGET', keys.rows, field)
  local all = rows.parse(stored)
  local kept, isOld = { time = all.time, evicted = all.evicted }, oldest <= limit
  for _, line in ipairs(all) do
    if rows.storedAt(line) > limit then
      kept[#kept + 1], oldest = line, math.min(oldest, rows.storedAt(line))
    end
  end
  if isOld or not stored then
    rows.drop(user, { key })
    db.write('ZREM', keys.expiries, field)
  else
    db.write('HSET', keys.rows, field, rows.format(kept))
    db.write('ZADD', keys.expiries, partition.digits(oldest + rows.LIFETIME), field)
  end
end

-- Args:  the most rows to look at
-- Reply: how many were due
-- Cost:  the actors of those rows
function upkeep.expire(limit)
  local due = db.read('ZRANGEBYSCORE', keys.expiries, '-inf', partition.digits(partition.now()), 'LIMIT', 0, limit)
  for _, field in ipairs(due) do
    age(field)
  end
  return { #due }
end

-- Judges a row, or with no key the user's marks. A row that lacks only its expiry gets one, and any other
-- that is wrong is removed.
--
-- Args:  the user; the row's key or ''; whether to repair
-- Reply: whether it is wrong, and how
function upkeep.verify(user, key, repair)
  local isDeleted, field, fault = records.get(records.USER .. user).marker ~= '', user .. '\t' .. key, nil
  if key == '' then
    local wrong = isDeleted and (db.read('HGET', keys.marks, user) or db.read('ZSCORE', keys.changed, user))
    if wrong and repair ~= '' then
      db.write('HDEL', keys.marks, user)
      db.write('ZREM', keys.changed, user)
    end
    return { wrong and 1 or 0, 'outlived the deletion of its user' }
  end

  local listed, stored = db.read('ZSCORE', keys.inbox(user), key), db.read('HGET', keys.rows, field)
  local due, row = db.read('ZSCORE', keys.expiries, field), rows.parse(stored)
  if not (listed or stored or due) then
    return { 0 }
  elseif isDeleted then
    fault = 'outlived the deletion of its user'
  elseif not listed then
    fault = 'is not in its inbox'
  elseif rows.format(row) ~= stored then
    fault = 'has lost its actors'
  elseif not due then
    if repair ~= '' then
      age(field)
    end
    return { 1, 'would never expire' }
  end
  if fault and repair ~= '' then
    rows.drop(user, { key })
  end
  return { fault and 1 or 0, fault or '' }
end

return upkeep
