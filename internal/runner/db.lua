-- Runs commands for the other modules. Redis does not undo the writes of a script that fails, so a
-- call's writes wait in a queue until it has returned, and are made only once none can fail on its
-- key's type. A call therefore does not read its own writes.
local call, unpack = redis.call, unpack
local typed, queue, size, lastKey, permitted = {}, {}, 0, nil, false

local db = {
  -- Runs a command that takes any type of key, or none, such as EXISTS.
  call = call,
  read = false, expect = false, write = false, flush = false, discard = false,
}

-- Reads a hash, sorted set or stream, which also proves the key's type.
local function read(command, key, ...)
  typed[key], lastKey = true, key
  return call(command, key, ...)
end
db.read = read

-- Fails now if that command would fail on the key's type later.
local function expect(command, key)
  if not typed[key] then
    local family = string.sub(command, 1, 1)
    read(family == 'Z' and 'ZCARD' or family .. 'LEN', key)
  end
end
db.expect = expect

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
  size = 0
  if count > 0 and not permitted then
    requirePermissions(writes[1][2])
  end
  for i = 2, count do
    local write = writes[i]
    if not typed[write[2]] then
      expect(write[1], write[2])
    end
  end
  for i = 1, count do
    local write = writes[i]
    lastKey = write[2]
    call(unpack(write))
  end
end

-- Drops the queued writes. After a failure, it returns the last key that was tried.
function db.discard(failed)
  size = 0
  if failed and lastKey then
    typed[lastKey] = nil
    return lastKey
  end
end

return db
