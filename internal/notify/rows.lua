-- How inboxes are stored, in their user's partition. A row's key is its type, a space, and its entity as
-- TYPE:ID; a follow row has its UTC day there, and a request row nothing.
--
-- A row is a header and then a line for each of its last actors, oldest first. The header has their
-- number, the time of the edge behind the latest news, and a stamp up to which news has been pushed out.
-- A line has the actor and the stamp of its news; in the app's own rows also when it was last posted,
-- or 0 if that was taken back.
local db, partition, records = require('db'), require('partition'), require('records')
local USER_TYPE = require('settings').userType

local rows = { LIFETIME = 90 * 86400 * 1000000, MAX_ROWS = 500, REMEMBERED = 50 }

function rows.entityOf(user, key)
  local what, subject = string.match(key, '^(%S+) (.*)$')
  return what, (what == 'follow' or what == 'request') and records.USER .. user or subject
end

-- Returns a stored row as a table. One that is absent or damaged has no actors.
function rows.parse(stored)
  local time, evicted = string.match(stored or '', '^%d+ (%d+) (%d+)')
  local row = { time = time or '0', evicted = evicted or '0' }
  for actor, stamp, posted in string.gmatch(time and stored or '', '\n([^\t]+)\t(%d+)\t?(%d*)') do
    row[#row + 1] = { actor = actor, stamp = stamp, posted = posted }
  end
  return row
end

function rows.format(row)
  local lines = { #row .. ' ' .. row.time .. ' ' .. row.evicted }
  for i, line in ipairs(row) do
    lines[i + 1] = line.actor .. '\t' .. line.stamp .. (line.posted ~= '' and '\t' .. line.posted or '')
  end
  return table.concat(lines, '\n')
end

-- Returns when an actor was last stored.
function rows.storedAt(line)
  return math.max(tonumber(line.stamp), line.posted ~= '' and tonumber(line.posted) or 0)
end

-- Returns the stamp up to which a user has read its news.
function rows.mark(user)
  return tonumber(db.read('HGET', keys.marks, user) or '0')
end

-- Returns the keys of those whom a user has muted, and of those whom it has blocked.
function rows.silencers(user)
  return keys.mirror('mute', user, USER_TYPE), keys.mirror('block', user, USER_TYPE)
end

function rows.isSilenced(user, actor)
  local muted, blocked = rows.silencers(user)
  return (db.read('ZSCORE', muted, actor) or db.read('ZSCORE', blocked, actor)) ~= false
end

function rows.drop(user, dropped)
  if #dropped == 0 then
    return
  end
  local fields = {}
  for i, key in ipairs(dropped) do
    fields[i] = user .. '\t' .. key
  end
  db.write('ZREM', keys.inbox(user), unpack(dropped))
  db.write('HDEL', keys.rows, unpack(fields))
  db.write('ZREM', keys.expiries, unpack(fields))
end

-- Removes an actor's line from a row.
function rows.forget(user, key, actor)
  local field = user .. '\t' .. key
  local row = rows.parse(db.read('HGET', keys.rows, field))
  for i, line in ipairs(row) do
    if line.actor == actor then
      table.remove(row, i)
      return db.write('HSET', keys.rows, field, rows.format(row))
    end
  end
end

-- Removes a whole inbox.
function rows.erase(user)
  rows.drop(user, db.read('ZRANGE', keys.inbox(user), 0, rows.MAX_ROWS - 1))
  db.write('HDEL', keys.marks, user)
  db.write('ZREM', keys.changed, user)
end

-- Makes room in an inbox. `moved` are the stamps and keys of the rows that go to its top.
local function trim(user, inbox, moved, excess)
  local staying, dropped = {}, {}
  for i = 2, #moved, 2 do
    staying[moved[i]] = true
  end
  for _, key in ipairs(db.read('ZRANGE', inbox, 0, excess + #moved / 2 - 1)) do
    if #dropped < excess and not staying[key] then
      dropped[#dropped + 1] = key
    end
  end
  rows.drop(user, dropped)
end

-- Returns two functions. The first takes a row that has news: its user, key, field, value and stamp, and
-- whether it was not stored before. The second stores them all, and moves each to the top of its inbox.
--
-- Cost: two calls for each inbox, and three for all of them
function rows.filing()
  local values, size, due, dueSize, users, byUser, added = {}, 0, {}, 0, {}, {}, {}
  local expiry = partition.digits(partition.now() + rows.LIFETIME)

  local function add(user, key, field, value, stamp, isNew)
    values[size + 1], values[size + 2], size = field, value, size + 2
    local moved = byUser[user]
    if moved then
      moved[#moved + 1] = stamp
      moved[#moved + 1] = key
    else
      byUser[user], users[#users + 1] = { stamp, key }, user
    end
    if isNew then
      added[user], due[dueSize + 1], due[dueSize + 2], dueSize = (added[user] or 0) + 1, expiry, field, dueSize + 2
    end
  end

  local function store()
    local changed = {}
    for i = 1, #users do
      local user = users[i]
      local inbox, moved = keys.inbox(user), byUser[user]
      local excess = db.read('ZCARD', inbox) + (added[user] or 0) - rows.MAX_ROWS
      if excess > 0 then
        trim(user, inbox, moved, excess)
      end
      db.write('ZADD', inbox, unpack(moved))
      changed[2 * i - 1], changed[2 * i] = moved[#moved - 1], user
    end
    if size > 0 then
      db.write('HSET', keys.rows, unpack(values))
      db.write('ZADD', keys.changed, unpack(changed))
    end
    if dueSize > 0 then
      db.write('ZADD', keys.expiries, unpack(due))
    end
  end
  return add, store
end

-- Logs that a row has turned unread.
function rows.announce(user, key, actor)
  local what, ref = rows.entityOf(user, key)
  require('log').append(partition.tick(), table.concat({ 'notification.created', user, ref, '', '0', what, actor }, '\t'))
end

return rows
