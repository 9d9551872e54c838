-- The start of every script that writes. The script passes a function to `run`, which calls it for each call in the
-- batch, with that call's keys and the places in ARGV of its first and last argument. The function returns a list, or
-- fields with tabs between them, or one word that refuses the call.
--
-- Redis does not undo a script that fails. So each function first reads, then refuses, and only then writes.
-- Before its first write it has read every key that it will write with `call`, or passed it to `checkType`, and has
-- called `tick` or `checkPermissions`. After that nothing can fail halfway.
--
-- Keys:  the five below; the script's own shared keys; then the keys of each call
-- Args:  the seven below; then for each call the numbers of its keys and of its arguments, the stamp and the digests of
--        its store.Basis, and its arguments
-- Reply: 'lost' if the partition has lost data. Else its store.Status; the journal's entries that are new to the
--        caller; the messages that were posted, each as its call, its destination and its text; a mistyped key that
--        it has passed over; each call's reply
local call, format, max, unpack = redis.call, string.format, math.max, unpack -- Locals are faster.
local KEYS, ARGV = KEYS, ARGV
local META, RECORDS, JOURNAL, LOG, OUTBOX = unpack(KEYS, 1, 5)
-- The caller knows the store's identity, and the highest clock and the last entry of the journal that it has seen
-- here. NONCE is four random digits, which tell an event from one with the same number that a failover lost.
-- HORIZON is empty, or the Horizon of the batch's entries in the journal.
local IDENTITY, KNOWN_CLOCK, KNOWN_ENTRY, SHARED_KEYS, NONCE, IS_AWAITED, HORIZON = unpack(ARGV, 1, 7)
local JOURNAL_LENGTH = 10000

local stored = redis.pcall('HMGET', META, 'clock', 'store', 'privacy', 'closed', 'uses', 'journal', 'narrowed', 'events')
if stored.err then
  return redis.error_reply('NOTRUN ' .. META .. ': ' .. stored.err)
end
local clock, events = tonumber(stored[1] or 0), tonumber(stored[8] or 0)
local used, lastEntry, narrowed = stored[5] or '', stored[6] or '0', stored[7] or '0'
local changedFields = {} -- of the meta hash; they are written at the end of the batch
local checked, posted, callNumber, time = {}, {}, 0, nil
local passedOver = false

-- Fails now if the key has another type than the one whose length this command gives.
local function checkType(length, key)
  checked[key] = checked[key] or call(length, key)
end

-- Is like `call`, but passes over a key of another type, and then returns false. It is for removals, and for what a repair
-- can work out again.
local function callAround(command, key, ...)
  local reply = redis.pcall(command, key, ...)
  if type(reply) ~= 'table' or not reply.err then
    return reply
  elseif not string.find(reply.err, 'WRONGTYPE', 1, true) then
    error(reply)
  end
  passedOver = key
  return false
end

-- Fails now if the ACL has lost a command that writes. The embedded store has no ACL.
local function checkPermissions()
  local may = not checked.permissions and redis.acl_check_cmd
  local denied = may and (not may('ZADD', META, '0', 'm') and 'ZADD' or not may('ZREM', META, 'm') and 'ZREM'
    or not may('HSET', META, 'f', 'v') and 'HSET' or not may('HDEL', META, 'f') and 'HDEL'
    or not may('HINCRBY', META, 'f', '1') and 'HINCRBY' or not may('XADD', META, '*', 'f', 'v') and 'XADD')
  if denied then
    error('the ACL denies this user ' .. denied)
  end
  checked.permissions = true
end

local function getMeta(field)
  return changedFields[field] or call('HMGET', META, field)[1]
end

-- Reports whether the partition has a store.Use.
local function uses(use)
  return used == '*' or string.find(used, use, 1, true)
end

local function noteUse(use)
  if not uses(use) then
    used = used .. use .. ' '
    changedFields.uses = used
  end
end

-- Returns Redis's time in microseconds.
local function now()
  if not time then
    local parts = call('TIME')
    time = parts[1] * 1000000 + parts[2]
  end
  return time
end

-- Returns a new stamp: the present time, or else one more than the last stamp and than `after`. It is text,
-- because Lua prints only 14 digits of a number.
local function tick(after)
  if not changedFields.clock then
    checkPermissions()
    checkType('XLEN', LOG)
    checkType('ZCARD', OUTBOX)
  end
  clock = max(time or now(), clock + 1, (after or 0) + 1)
  changedFields.clock = format('%d', clock)
  return changedFields.clock
end

-- Appends an event to the log. Its id is STAMP-NUMBER and then the nonce. The first entry only marks the start.
local function log(stamp, event)
  if events == 0 and checked[LOG] == 0 then
    call('XADD', LOG, '1-' .. NONCE, 'e', '')
  end
  events = events + 1
  changedFields.last = format('%s-%d%s', stamp, events, NONCE)
  call('XADD', LOG, changedFields.last, 'e', event)
end

-- Puts a message for another partition in the outbox. It starts with its stamp and the stamp of the message
-- before it, which lets the destination keep them in order and notice a loss. See relay.Message for the body.
local function post(to, body)
  local stamp, sent = tick(), 'sent:' .. to
  local message = stamp .. '\t' .. (getMeta(sent) or '0') .. '\t' .. body
  call('ZADD', OUTBOX, to, message)
  changedFields[sent] = stamp
  posted[#posted + 1], posted[#posted + 2], posted[#posted + 3] = callNumber, to, message
end

-- Adds a write of access to the journal. The entry is as Store.Encode gives it.
local function journal(entry)
  local stamp = changedFields.clock ~= lastEntry and changedFields.clock or tick()
  redis.pcall('ZADD', JOURNAL, stamp, lastEntry .. ' ' .. stamp .. ' ' .. narrowed .. ' ' .. entry .. (HORIZON ~= '' and ' ' .. HORIZON or ''))
  lastEntry = stamp -- The embedded store's Lua miscompiles one assignment to both an upvalue and a field.
  changedFields.journal = stamp
  if string.sub(entry, 1, 1) == 'N' then
    narrowed = stamp
    changedFields.narrowed = stamp
  end
end

local function entriesAfter(stamp)
  return stamp == lastEntry and {} or redis.pcall('ZRANGEBYSCORE', JOURNAL, '(' .. stamp, '+inf')
end

-- Reports whether the journal has an entry about one of some digests after a stamp, or has had one that has gone.
local recent = {} -- the stamp of each digest's last entry, for those from recent.from to recent.to
local function isStale(since, digests)
  if since + 0 >= lastEntry + 0 then
    return false
  end
  if not recent.from or since + 0 < recent.from or recent.to ~= lastEntry then
    local after = recent.from and since + 0 >= recent.from and recent.to or since
    local entries = entriesAfter(after)
    if not entries[1] or tonumber(string.match(entries[1], '^%d+')) > tonumber(after) then
      return true
    end
    for _, entry in ipairs(entries) do
      local stamp, digest = string.match(entry, '^%d+ (%d+) %d+ .(........)')
      recent[digest] = tonumber(stamp)
    end
    recent.from, recent.to = math.min(since + 0, recent.from or math.huge), lastEntry
  end
  for i = 1, #digests, 8 do
    if (recent[string.sub(digests, i, i + 7)] or 0) > since + 0 then
      return true
    end
  end
  return false
end

-- Reports whether the partition lacks something that the caller has seen here.
local function hasLostData(newer)
  local survivor = newer[1] and string.match(newer[1], '^%d+') or lastEntry
  return (stored[2] or '') ~= IDENTITY or clock < tonumber(KNOWN_CLOCK) or tonumber(survivor) < tonumber(KNOWN_ENTRY)
    or stored[3] and redis.pcall('HEXISTS', RECORDS, '') == 0
end

local function saveMeta()
  -- WAIT can confirm falsely after a batch that wrote nothing, so one that is awaited always writes.
  local words = IS_AWAITED ~= '' and { 'clock', format('%d', clock) } or {}
  changedFields.events = changedFields.last and format('%d', events)
  for field, value in pairs(changedFields) do
    words[#words + 1], words[#words + 2] = field, value
  end
  if words[1] then
    call('HSET', META, unpack(words))
  end
  -- The oldest entries are found from the top, because from the bottom Kvrocks would pass over all that it has removed.
  local length = changedFields.journal and redis.pcall('ZCARD', JOURNAL)
  if type(length) == 'number' and length > JOURNAL_LENGTH + 500 then
    redis.pcall('ZREM', JOURNAL, unpack(redis.pcall('ZREVRANGE', JOURNAL, max(JOURNAL_LENGTH, length - 1000), -1)))
  end
end

-- Returns a few arguments, from one place in ARGV to another, with false for an empty one.
local function arguments(first, last)
  if first <= last then
    return ARGV[first] ~= '' and ARGV[first], arguments(first + 1, last)
  end
end

-- `finish`, if it is given, makes the writes that the calls of a batch share.
local function run(write, finish)
  local newer = entriesAfter(KNOWN_ENTRY)
  if newer.err then
    return redis.error_reply('NOTRUN ' .. JOURNAL .. ': ' .. newer.err)
  elseif hasLostData(newer) then
    return 'lost'
  end

  local replies, k, a = { false, newer, posted, false }, tonumber(SHARED_KEYS), 8
  while ARGV[a] do
    local lastKey, lastArg, since, digests = k + ARGV[a], a + 3 + ARGV[a + 1], ARGV[a + 2], ARGV[a + 3]
    callNumber = callNumber + 1
    local ok, reply = true, 'stale'
    if since == lastEntry or digests == '' or not isStale(since, digests) then
      ok, reply = pcall(write, { unpack(KEYS, k + 1, lastKey) }, a + 4, lastArg)
    end
    if not ok and type(reply) ~= 'table' then
      reply = { err = tostring(reply) }
    end
    if not ok and string.find(reply.err or '', '^READONLY') then -- The client must see this, to connect to the new master.
      return reply
    end
    replies[4 + callNumber] = reply
    k, a = lastKey, lastArg + 1
  end

  saveMeta()
  if finish then
    finish()
  end
  replies[1] = { format('%d', clock), stored[2], stored[3], stored[4], used, lastEntry, narrowed }
  if changedFields.journal then
    replies[2] = entriesAfter(KNOWN_ENTRY)
  end
  replies[4] = passedOver
  return replies
end
