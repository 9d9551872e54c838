-- The boards of windows, which are laid out as the all-time ones are. An edge's score is its time, so a
-- count is read from the entity's home, and never added up. A window's set leaves out an entity whose
-- count is that of the next shorter window, so its count is its highest in that set and the shorter ones'.
--
-- A subject is KIND:TYPE:ID. Its counts are right unless it is in `changed`, or is due in `aging`, which
-- has every subject that is on a board. Time alone can only leave a count too high.
local db, partition, records = require('db'), require('partition'), require('records')

local windows = {}
local read, digits, format, match = db.read, partition.digits, string.format, string.match

local MINUTE = 60 * 1000000
-- Longest first. A subject is due once it counts an edge that left the window a 24th of its length ago,
-- and is not shown once it is LATE. Together those are less than a twelfth of any window.
local WINDOWS = {
  { name = 'week', length = 7 * 24 * 60 * MINUTE }, { name = 'day', length = 24 * 60 * MINUTE }, { name = 'hour', length = 60 * MINUTE },
}
local STAY, LATE = 25 / 24, 2 * MINUTE
-- How many rows past those wanted a read looks at, once it has found one that is late.
local LOOK_AHEAD = 128

-- Gathers what is to be added to a sorted set and removed from it, for `flush` to write at once.
local function pending(key)
  return { key = key, adds = {}, size = 0, removals = {} }
end

local function place(set, member, score)
  if score then
    local size = set.size
    set.adds[size + 1], set.adds[size + 2], set.size = score, member, size + 2
  else
    set.removals[#set.removals + 1] = member
  end
end

local function flush(set)
  if set.size > 0 then
    db.write('ZADD', set.key, unpack(set.adds))
  end
  if #set.removals > 0 then
    db.write('ZREM', set.key, unpack(set.removals))
  end
end

-- Counts subjects afresh, and says when each is next due. One that is among the `deleted` counts nothing.
local function countAfresh(now, subjects, deleted)
  local aging, boards, starts, from = pending(keys.aging), {}, {}, {}
  for w, window in ipairs(WINDOWS) do
    starts[w], from[w] = now - window.length, digits(now - window.length)
  end
  for i = 1, #subjects do
    local subject = subjects[i]
    local family, id = match(subject, '^([^:]*:%d+):(.*)')
    local sets = boards[family]
    if not sets then
      local kind, code = match(family, '(.*):(.*)')
      sets = { homes = keys.home(kind, code) .. ':' }
      for w, window in ipairs(WINDOWS) do
        sets[w] = pending(keys.window(kind, code, window.name))
      end
      boards[family] = sets
    end
    local home, due, score = sets.homes .. id, nil, nil
    local oldest = not deleted[i] and 0 -- of the edges in the window, if it has any
    for w = 1, #WINDOWS do
      local longer = score
      if oldest and oldest < starts[w] then
        local time = read('ZRANGEBYSCORE', home, from[w], '+inf', 'WITHSCORES', 'LIMIT', '0', '1')[2]
        oldest, score = time and time + 0, time and format('-%d', db.call('ZCOUNT', home, from[w], '+inf'))
      end
      if w > 1 then
        place(sets[w - 1], id, longer ~= score and longer)
      end
      local leaves = oldest and oldest + WINDOWS[w].length * STAY
      due = leaves and (not due or leaves < due) and leaves or due
    end
    place(sets[#WINDOWS], id, score)
    place(aging, subject, due and format('%d', due))
  end
  for _, sets in pairs(boards) do
    for _, set in ipairs(sets) do
      flush(set)
    end
  end
  flush(aging)
end

-- Args:  the time; from 1 to a few hundred subjects
-- Cost:  for each subject, two reads of its home for each window that has fewer edges than the one before
function windows.recount(now, ...)
  local subjects, refs, deleted = { ... }, {}, {}
  for i, subject in ipairs(subjects) do
    refs[i] = match(subject, ':(.*)')
  end
  for i, stored in ipairs(records.stored(unpack(refs))) do
    deleted[i] = records.status(stored) == 2
  end
  countAfresh(now, subjects, deleted)
  return {}
end

-- Fails now if a recount for that kind and type would fail later.
function windows.expect(kind, code)
  db.expect('ZADD', keys.aging)
  for _, window in ipairs(WINDOWS) do
    db.expect('ZADD', keys.window(kind, code, window.name))
  end
end

function windows.remove(kind, entity)
  db.write('ZREM', keys.changed, kind .. ':' .. entity.ref)
  db.write('ZREM', keys.aging, kind .. ':' .. entity.ref)
  for _, window in ipairs(WINDOWS) do
    db.write('ZREM', keys.window(kind, entity.type, window.name), entity.id)
  end
end

-- Recounts the first subjects of a queue.
--
-- Args:  changed or aging; the highest score to take; the most subjects; the time
-- Reply: how many it took; the partition's clock
function windows.work(queue, highest, limit, now)
  local subjects = read('ZRANGEBYSCORE', queue == 'aging' and keys.aging or keys.changed, '-inf', highest, 'LIMIT', 0, limit)
  if #subjects > 0 then
    countAfresh(now, subjects, {}) -- A deletion takes its entity out of both queues.
    db.write('ZREM', keys.changed, unpack(subjects))
  end
  return { #subjects, partition.version() }
end

local function append(list, more)
  for _, item in ipairs(more) do
    list[#list + 1] = item
  end
end

local function lateAmong(kind, code, ids, now)
  local subjects, late = {}, {}
  for i, id in ipairs(ids) do
    subjects[i] = kind .. ':' .. code .. ':' .. id
  end
  for i, due in ipairs(read('ZMSCORE', keys.aging, unpack(subjects))) do
    if due and due + LATE <= now + 0 then
      late[#late + 1] = subjects[i]
    end
  end
  return late
end

-- Args:  the kind; the type; the rows wanted; the window; the time; the stamp up to which changes must
--        have been counted
-- Reply: ids and their counts negated, so many from each set that makes up the window; their all-time
--        counts negated; subjects to recount before those rows can be trusted; the partition's clock if
--        such a change is waiting, or nil
-- Cost:  the rows
function windows.top(kind, code, limit, name, now, counted)
  local jobs, rows, totals, late = require('jobs'), {}, {}, {}
  local anyLate = jobs.hasDue(keys.aging, digits(now - LATE))
  for w = #WINDOWS, 1, -1 do
    local set, ids = keys.window(kind, code, WINDOWS[w].name), {}
    local head = read('ZRANGE', set, 0, limit - 1, 'WITHSCORES')
    for i = 1, #head / 2 do
      ids[i] = head[2 * i - 1]
    end
    if #ids > 0 then
      append(rows, head)
      append(totals, read('ZMSCORE', keys.board(kind, code), unpack(ids)))
      if anyLate and #late == 0 and #lateAmong(kind, code, ids, now) > 0 then
        late = lateAmong(kind, code, read('ZRANGE', set, 0, limit + LOOK_AHEAD - 1), now)
      end
    end
    if WINDOWS[w].name == name then
      break
    end
  end
  return { rows, totals, late, jobs.hasDue(keys.changed, counted) and partition.version() }
end

-- Judges an entity's places for check. It allows for a minute between the clocks of Redis and an instance.
--
-- Reply: whether one is wrong; then its window, the count there, and the true one
function windows.verify(kind, ref, repair)
  local entity, subject, home, now = records.get(ref), kind .. ':' .. ref, keys.home(kind, ref), partition.now()
  if read('ZSCORE', keys.changed, subject) then
    return { 0 }
  end
  local due, live, count = read('ZSCORE', keys.aging, subject), entity.marker == '', 0
  local function since(start)
    return live and read('ZCOUNT', home, digits(start), '+inf') or 0
  end
  for w = #WINDOWS, 1, -1 do
    local window = WINDOWS[w]
    local score = read('ZSCORE', keys.window(kind, entity.type, window.name), entity.id)
    count = math.max(count, 0 - (score or 0))
    local tooHigh = score and (score + 0 >= 0 or not due or not live or due + 0 > now and count > since(due - window.length * STAY - MINUTE))
    if tooHigh or count < since(now - window.length + MINUTE) then
      if repair ~= '' then
        windows.recount(now, subject)
      end
      return { 1, window.name, count, since(now - window.length) }
    end
  end
  return { 0 }
end

return windows
