-- Runs commands for the other modules. Redis does not undo the writes of a script that fails, so a
-- call's writes wait in a queue until it has returned, and are made only once none can fail on its
-- key's type. A call therefore does not read its own writes.
local db = {}

local try, type, unpack = redis.pcall, type, unpack
local LENGTH = { [string.byte('Z')] = 'ZCARD', [string.byte('H')] = 'HLEN', [string.byte('X')] = 'XLEN' }
local typed, queue, size = {}, {}, 0

-- Runs a command that takes any type of key, or none, such as EXISTS.
function db.call(command, ...)
  local reply = try(command, ...)
  if type(reply) == 'table' and reply.err then
    error(reply.err .. ' (' .. command .. ' ' .. tostring((...)) .. ')', 2)
  end
  return reply
end

-- Reads a hash, sorted set or stream, which also proves the key's type.
function db.read(command, key, ...)
  local reply = try(command, key, ...)
  if type(reply) == 'table' and reply.err then
    error(reply.err .. ' (' .. command .. ' ' .. key .. ')', 2)
  end
  typed[key] = true
  return reply
end

-- Fails now if that command would fail on the key's type later.
function db.expect(command, key)
  if not typed[key] then
    db.read(LENGTH[string.byte(command)], key)
  end
end

-- Queues a write to a hash, sorted set or stream: its command, its key and the rest.
function db.write(...)
  size = size + 1
  queue[size] = { ... }
end

-- Makes the queued writes. The first needs no check, since nothing has changed if it fails.
function db.flush()
  local count = size
  size = 0
  for i = 2, count do
    if not typed[queue[i][2]] then
      db.expect(queue[i][1], queue[i][2])
    end
  end
  for i = 1, count do
    local reply = try(unpack(queue[i]))
    if type(reply) == 'table' and reply.err then
      error(reply.err .. ' (' .. queue[i][1] .. ' ' .. queue[i][2] .. ')')
    end
  end
end

function db.discard()
  size = 0
end

return db
