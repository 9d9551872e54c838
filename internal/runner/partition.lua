-- The partition that a batch runs in: its clock, the fields of its meta hash, and the end of each call.
--
-- Header: the partition's index and key prefix; the store's identity; the highest clock that the
--         caller has seen here; a random number of four digits; '' if it only reads, 'wait' if a
--         WAIT follows, and else 'write'
local db = require('db')

local saved = redis.pcall('HMGET', keys.meta, 'store', 'clock', 'guarded', 'repair', 'uses')
if saved.err then
  error(saved.err .. ' (HMGET ' .. keys.meta .. ')')
end
local clock = tonumber(saved[2] or '0')
local format = string.format

local partition = {
  index = ARGV[1],
  nonce = ARGV[5],
  -- Whether the store has ever hidden anything, and whether this partition awaits a repair.
  guarded = saved[3] ~= false,
  damaged = saved[4] ~= false,
  call = 0, -- the one that is running
  digits = false, intact = false, version = false, get = false, uses = false,
}

local fields = { repair = saved[4], uses = saved[5] }

-- Stamps have 16 digits, and Lua's own conversion keeps 14.
function partition.digits(number)
  return format('%d', number)
end

-- Reports whether this is the store that the caller knows, with all that the caller has seen in it.
function partition.intact(withRecords)
  return (saved[1] or '') == ARGV[3] and clock >= tonumber(ARGV[4])
    and not (withRecords and saved[1] and db.read('HEXISTS', keys.records, '') == 0)
end

-- Returns the last stamp. Whatever a call reads reflects every change up to it.
function partition.version()
  return clock
end

-- Returns a field of the meta hash, as this batch has left it, or false.
function partition.get(field)
  if fields[field] == nil then
    fields[field] = db.read('HGET', keys.meta, field)
  end
  return fields[field]
end

-- Reports whether the partition may hold something that most apps never store, such as a kind of edge.
function partition.uses(what)
  local uses = fields.uses
  return uses and (uses == 'all' or string.find(uses, ',' .. what .. ',', 1, true) ~= nil)
end

if ARGV[6] == '' then
  return partition -- The rest is for batches that write.
end

local flush = db.flush
local changed, undo, undoSize, keptClock, dirty = {}, {}, 0, clock, false
local signals, keptSignals, endings, time = {}, 0, {}, nil

-- Returns Redis's time in microseconds.
function partition.now()
  if not time then
    local parts = db.call('TIME')
    time = parts[1] * 1000000 + parts[2]
  end
  return time
end

-- Returns a new stamp: the present time, or else one more than the last stamp and than `after`.
function partition.tick(after)
  local least = (after and after > clock and after or clock) + 1
  clock = time or partition.now()
  if clock < least then
    clock = least
  end
  return format('%d', clock)
end

-- Sets a field of the meta hash. However often that is done, the batch writes it once.
function partition.set(field, value)
  undo[undoSize + 1], undo[undoSize + 2], undoSize = field, fields[field], undoSize + 2
  fields[field], changed[field] = value, true
end

function partition.use(what)
  if not partition.uses(what) then
    partition.set('uses', (fields.uses or ',') .. what .. ',')
  end
end

-- Raises the repair flag.
function partition.flag(cause, after)
  partition.set('repair', partition.tick(after))
  partition.set('cause', cause)
  partition.damaged = true
end

-- Tells the calling program something beside the reply, if the call's writes are made.
function partition.signal(topic, text)
  signals[#signals + 1] = { partition.call, topic, text }
end

-- Has `ending` run once after the last call, if the batch has given out a stamp or set a field. It
-- runs even if its own call was rolled back. It must not fail, so that call first has db.expect check
-- the keys that it will write.
function partition.atEnd(ending)
  endings[#endings + 1] = ending
end

-- Makes the writes so far. A call that does several independent things may commit each.
function partition.commit()
  flush()
  dirty = dirty or undoSize > 0 or clock ~= keptClock
  undoSize, keptClock, keptSignals = 0, clock, #signals
end

-- Forgets all that has been done since the last commit. `undone` tells endings if that was ever a change.
function partition.rollBack()
  partition.undone = partition.undone or clock ~= keptClock
  db.discard()
  for i = undoSize - 1, 1, -2 do
    fields[undo[i]] = undo[i + 1]
  end
  for i = #signals, keptSignals + 1, -1 do
    signals[i] = nil
  end
  undoSize, clock = 0, keptClock
end

-- Ends the batch, and returns its signals. WAIT can confirm falsely after a transaction that wrote
-- nothing, so one that is awaited always writes.
function partition.finish()
  if not dirty and ARGV[6] ~= 'wait' then
    return signals
  end
  partition.call = 0
  for _, ending in ipairs(endings) do
    ending()
  end
  local words = { 'clock', format('%d', clock) }
  for field in pairs(changed) do
    if fields[field] then
      words[#words + 1] = field
      words[#words + 1] = fields[field]
    end
  end
  db.write('HSET', keys.meta, unpack(words))
  db.flush()
  return signals
end

return partition
