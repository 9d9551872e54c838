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
local clock, format = (saved[2] or 0) + 0, string.format
local fields = { repair = saved[4], uses = saved[5] }

local partition = {}
partition.index = ARGV[1]
partition.nonce = ARGV[5]
partition.guarded = saved[3] ~= false -- whether the store has ever hidden anything
partition.damaged = saved[4] ~= false -- whether this partition awaits a repair
partition.call = 0 -- the one that is running

-- What it takes to roll a call back: each field that it has set with the value before, and the clock, the signals
-- and the lists of partition.gather as they were before it.
local undo, undoSize = {}, 0
local keptClock, dirty = clock, false
local signals, keptSignals = {}, 0
local lists = { nil, nil }
local changed, time = {}, nil

-- Stamps have 16 digits, and Lua's own conversion keeps 14.
function partition.digits(number)
  return format('%d', number)
end

-- Reports whether this is the store that the caller knows, with all that the caller has seen in it.
function partition.intact(withRecords)
  return (saved[1] or '') == ARGV[3] and clock >= ARGV[4] + 0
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
  local least, now = (after and after > clock and after or clock) + 1, time or partition.now()
  clock = now > least and now or least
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

-- Returns a list that calls can add to, for work that is cheaper once a batch than once a call. What a call has
-- added goes if it is rolled back. After the last call `ending` gets the list, unless that is empty. It must
-- not fail, so a call first has db.expect check the keys that it will write.
function partition.gather(ending)
  local list = { kept = 0, ending = ending }
  lists[#lists + 1] = list
  return list
end

-- Makes the writes so far. A call that does several independent things may commit each.
function partition.commit()
  db.flush()
  dirty = dirty or clock ~= keptClock or undoSize > 0
  undoSize, keptClock, keptSignals = 0, clock, #signals
  for i = 1, #lists do
    local list = lists[i]
    list.kept = #list
  end
end

-- Forgets all that has been done since the last commit.
function partition.rollBack()
  db.discard()
  for i = undoSize - 1, 1, -2 do
    fields[undo[i]] = undo[i + 1]
  end
  for i = #signals, keptSignals + 1, -1 do
    signals[i] = nil
  end
  for _, list in ipairs(lists) do
    for i = #list, list.kept + 1, -1 do
      list[i] = nil
    end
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
  for i = 1, #lists do
    if lists[i][1] then
      lists[i].ending(lists[i])
    end
  end
  db.flush()
  local words, size = { 'clock', format('%d', clock), nil, nil, nil, nil, nil, nil }, 2
  for field in pairs(changed) do
    if fields[field] then
      words[size + 1], words[size + 2], size = field, fields[field], size + 2
    end
  end
  db.call('HSET', keys.meta, unpack(words, 1, size))
  return signals
end

return partition
