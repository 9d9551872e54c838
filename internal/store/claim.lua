-- Makes a partition part of a store of format 2, in one step that may be repeated: it creates the
-- partition, migrates it from format 1, or restores it after a loss and raises its repair flag.
--
-- A program of format 1 checks the format only at start. To stop one that is running, the keys that
-- all its scripts read are renamed, and keys of another type are left as a fence at the old names.
-- The fence at the old meta hash also keeps a copy of what the new one says of the store.
--
-- Keys:  the meta hash and the records; their names in format 1; the log; the fill job; then for each
--        type its like board, and that board's name in format 1
-- Args:  the identity; the format record as it was read, and as it should be; whether this is the
--        first partition; whether the store is being built; whether it is guarded; the highest clock
--        that it promised to keep, and that it showed; the cause of a loss found elsewhere, or ''
-- Reply: 'done', or 'rival' if it changed nothing because another program got there first
-- Cost:  constant for each type
local META, RECORDS, OLD_META, OLD_RECORDS, LOG, FILL = unpack(KEYS, 1, 6)
local identity, expected, record, first, building, guarded, confirmed, seen, cause = unpack(ARGV)
local call, format = redis.call, string.format

-- Reports whether a key exists with the type whose length this command gives.
local function holds(length, key)
  local reply = redis.pcall(length, key)
  return type(reply) == 'number' and reply > 0
end

local function digits(number)
  return format('%d', number)
end

local function migrate()
  call('RENAME', OLD_META, META)
  if holds('HLEN', OLD_RECORDS) then
    call('RENAME', OLD_RECORDS, RECORDS)
  end
  for i = 7, #KEYS, 2 do
    if holds('ZCARD', KEYS[i + 1]) then
      call('RENAME', KEYS[i + 1], KEYS[i])
    end
  end
  if first == '1' then
    call('ZADD', FILL, 0, 'format 1')
  end
end

-- Rebuilds what the meta hash said of the log, and stops assuming that any kind of edge is unused.
local function rebuild()
  call('HSET', META, 'uses', 'all')
  local newest = holds('XLEN', LOG) and call('XREVRANGE', LOG, '+', '-', 'COUNT', 1)[1]
  if newest then
    local stamp, number = string.match(newest[1], '^(%d+)-(%d*)%d%d%d%d$')
    call('HSET', META, 'clock', stamp, 'events', number ~= '' and number or '0', 'last', newest[1])
  end
end

local function fence(key, length, ...)
  if call('EXISTS', key) == 0 or holds(length, key) then
    call(...)
  end
end

local stored = call('HMGET', META, 'store', 'format')
local old = not stored[1] and holds('HLEN', OLD_META)
local present = stored[2] or old and call('HGET', OLD_META, 'format')
if stored[1] and stored[1] ~= identity or first == '1' and present and present ~= expected and present ~= record then
  return 'rival'
end
if call('EXISTS', RECORDS) == 1 and not holds('HLEN', RECORDS) then
  return redis.error_reply('WRONGTYPE ' .. RECORDS .. ' is not a hash')
end

if old then
  migrate()
end
if not stored[1] and building == '0' then
  cause = old and 'it is back in format 1: Redis was restored from a backup'
    or 'it was emptied: Redis was flushed or restarted without its data, or its meta hash was deleted or evicted'
  if not old then
    rebuild()
  end
elseif stored[1] and call('HEXISTS', RECORDS, '') == 0 then
  cause = 'its records are gone: they were deleted or evicted'
elseif tonumber(call('HGET', META, 'clock') or '0') < tonumber(confirmed) and cause == '' then
  cause = 'its latest writes are gone: Redis restarted on an older snapshot, or a failover lost them'
end

record = #record >= #(present or '') and record or present
-- A value of over 64 bytes has Redis keep a hash as a table, where a field is found without reading the others.
call('HSET', META, 'store', identity, 'format', record, 'about', 'The clock and the positions of one partition of a socialsvc store.')
call('HSET', RECORDS, '', '')
if first == '1' and building == '1' and not stored[1] then
  call('HSET', META, 'building', '1')
end
fence(OLD_META, 'ZCARD', 'ZADD', OLD_META, 0, 'store=' .. identity, 0, 'format=' .. record)
fence(OLD_RECORDS, 'ZCARD', 'ZADD', OLD_RECORDS, 0, 'moved')
if guarded == '1' then
  call('HSET', META, 'guarded', '1')
  fence(OLD_META, 'ZCARD', 'ZADD', OLD_META, 0, 'guarded')
end
-- An old instance reads the first partition's board with every other, so it serves none of them.
if old then
  for i = 8, #KEYS, 2 do
    fence(KEYS[i], 'HLEN', 'HSET', KEYS[i], 'moved', '1')
  end
end

local clock = math.max(tonumber(call('HGET', META, 'clock') or '0'), tonumber(seen))
if cause ~= '' then
  local time = call('TIME')
  clock = math.max(clock + 1, time[1] * 1000000 + time[2])
  call('HSET', META, 'repair', digits(clock), 'cause', cause, 'quiet', digits(clock))
end
call('HSET', META, 'clock', digits(clock))
return 'done'
