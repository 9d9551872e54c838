-- The partition's events.
local db, partition = require('db'), require('partition')
local RETENTION = require('settings').retention
local DIGEST, TOUCHES = 8, 64 -- the digits of a digest, as in touches.go, and how many are kept

-- A long log may pass its retention by this many events, which spares most batches the trimming.
local TRIM_EVERY = RETENTION >= 100000 and 256 or 1

local log = {}

-- Takes at most a thousand events at a time, so that a lower retention cannot stall Redis.
local function trim()
  local length = db.read('XLEN', keys.log)
  if length > RETENTION + 1 then
    db.call('XTRIM', keys.log, 'MAXLEN', partition.digits(math.max(RETENTION + 1, length - 1000)))
  end
end

-- An event's id is STAMP-NUMBER followed by the nonce, which tells it from an event with the same stamp
-- and number that a failover lost. The first entry only marks a position.
local function store(events)
  local call, format, ending = db.call, string.format, '-%d' .. partition.nonce
  local number, id = (partition.get('events') or 0) + 0, nil
  local untilTrim = TRIM_EVERY - number % TRIM_EVERY
  if number == 0 and db.read('XLEN', keys.log) == 0 then
    call('XADD', keys.log, '1-' .. partition.nonce, 'e', '')
  end
  for i = 1, #events, 2 do
    number = number + 1
    id = events[i] .. format(ending, number)
    call('XADD', keys.log, id, 'e', events[i + 1])
  end
  if RETENTION > 0 and number > RETENTION and #events / 2 >= untilTrim then -- Only serve has a retention.
    trim()
  end
  partition.set('events', format('%d', number))
  partition.set('last', id)
end

local events = partition.gather(store) -- each one's stamp, and then itself

-- Appends an event: its type, user, TYPE:ID, owner, count, reason and value, joined by tabs, with
-- empty ones left off the end.
function log.append(stamp, event)
  local size = #events
  if size == 0 then
    db.expect('XADD', keys.log)
  end
  events[size + 1], events[size + 2] = stamp, event
end

-- Notes a change that has no event, so that live connections read again what they watch.
function log.quietly(stamp)
  partition.set('quiet', stamp)
end

-- Notes a change to who may see TYPE:ID or what it owns, so that live connections read only that again.
-- It keeps the number of such changes and a digest of each of the latest, which names no deleted user.
function log.touch(ref)
  local count, digests = string.match(partition.get('touches') or '0 ', '^(%d+) (%x*)$')
  digests = string.sub(digests .. string.sub(redis.sha1hex(ref), 1, DIGEST), -DIGEST * TOUCHES)
  partition.set('touches', partition.digits(count + 1) .. ' ' .. digests)
end

local function entriesAfter(id, count)
  db.expect('XREAD', keys.log) -- Its error names the key.
  local streams = db.call('XREAD', 'COUNT', count, 'STREAMS', keys.log, id)
  return streams and streams[1] and streams[1][2] or {}
end

-- Args:  the id of the entry at a position, or '0-0' for the log's start; an id just before it; the
--        entries wanted
-- Reply: the newest id; the stamp of the last change with no event; entries, from the one at the
--        position or, if that has gone, the first after it, and none if it is the newest; the id of the
--        last entry that expire removed; the touches; whether the store is guarded
-- Cost:  the entries
function log.read(position, before, count)
  local last, quiet, floor, touches = unpack(db.read('HMGET', keys.meta, 'last', 'quiet', 'floor', 'touches'))
  local entries = position ~= (last or '0-0') and count ~= '0' and entriesAfter(before, count) or {}
  quiet = partition.digits(math.max(tonumber(quiet or '0'), tonumber(partition.get('repair') or '0')))
  return { last or '0-0', quiet, entries, floor or '0-0', touches or '0 ', partition.guarded and 1 or 0 }
end

-- Removes the oldest events, if they are past an age. The last one's id is kept, so that a consumer who
-- has read it keeps its place.
--
-- Args:  the age in microseconds; the most entries to remove
-- Reply: the microseconds until the next event reaches that age
-- Cost:  that many entries
function log.expire(age, most)
  local entries, cutoff, old, wait = entriesAfter('0-0', most), partition.now() - age, 0, tonumber(age)
  for i, entry in ipairs(entries) do
    local stamp = tonumber(string.match(entry[1], '^%d+'))
    if stamp > cutoff then
      wait = math.min(wait, stamp - cutoff)
      break
    elseif entry[2][2] ~= '' then -- The entry that marks the start goes only with the first event.
      old = i
    end
  end
  if old > 0 then
    db.write('XTRIM', keys.log, 'MAXLEN', partition.digits(db.read('XLEN', keys.log) - old))
    partition.set('floor', entries[old][1])
  end
  return { old == tonumber(most) and '0' or partition.digits(math.max(wait, 1)) }
end

return log
