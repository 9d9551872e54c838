-- Runs commands for the other modules. Redis does not undo the writes of a script that fails, so a
-- call's writes wait in a queue until it has returned, and are made only once none can fail on its
-- key's type. A call therefore does not read its own writes.
local call = redis.call
local unpack = unpack
local typed = ARGV[6] ~= '' and {} -- Only a batch that writes needs to know types.
local queue, size, permitted = {}, 0, false

-- `command` and `key` are the last that could fail, for the error. A long loop can set them itself and use db.call.
local db = { command = false, key = false }

-- Runs a command at once: one that cannot fail on its key's type, or a write that ends a batch.
db.call = call

-- Reads a hash, sorted set or stream, which also proves the key's type.
function db.read(command, key, ...)
  db.command, db.key = command, key
  if typed then
    typed[key] = true
  end
  return call(command, key, ...)
end

-- Fails now if that command would fail on the key's type later.
function db.expect(command, key)
  if not (typed and typed[key]) then
    local family = string.sub(command, 1, 1)
    db.read(family == 'Z' and 'ZCARD' or family == 'H' and 'HLEN' or 'XLEN', key)
  end
end

-- Queues a write to a hash, sorted set or stream: its command, its key and the rest.
function db.write(...)
  size = size + 1
  queue[size] = { ... }
end

-- Fails if the ACL has lost a command since the start, which would stop a call halfway.
local function requirePermissions(key)
  local may = redis.acl_check_cmd -- The embedded store has no ACL.
  local denied = may and (not may('ZADD', key, '0', 'm') and 'ZADD' or not may('ZREM', key, 'm') and 'ZREM'
    or not may('HSET', key, 'f', 'v') and 'HSET' or not may('HDEL', key, 'f') and 'HDEL' or not may('HINCRBY', key, 'f', '1') and 'HINCRBY'
    or not may('XADD', key, '*', 'f', 'v') and 'XADD' or not may('XTRIM', key, 'MAXLEN', '0') and 'XTRIM')
  if denied then
    error('NOPERM the ACL denies this user ' .. denied .. ' on ' .. key)
  end
  permitted = true
end

-- Makes the queued writes. The first needs no check, since nothing has changed if it fails.
function db.flush()
  local count, writes = size, queue
  if count == 0 then
    return
  elseif not permitted then
    requirePermissions(writes[1][2])
  end
  for i = 2, count do
    local key = writes[i][2]
    if not typed[key] then
      db.expect(writes[i][1], key)
    end
  end
  size, db.command, db.key = 0, writes[1][1], writes[1][2]
  for i = 1, count do
    call(unpack(writes[i]))
  end
end

-- Drops the queued writes.
function db.discard()
  size = 0
end

-- Returns the command and key that a failure was probably of, and forgets what was known of that key's type.
function db.blame()
  if typed and db.key then
    typed[db.key] = nil
  end
  return db.key and db.command .. ' ' .. db.key or 'none'
end

return db
