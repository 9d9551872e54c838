-- The pair of sorted sets behind an edge. Its home lists the entity's users, and its mirror the user's
-- entities, with one score. A mirror in another partition is written through the outbox. Every change
-- to an edge goes through here, and so through its kind's hooks.
local db, partition = require('db'), require('partition')
local kinds, log = require('kinds'), require('log')

local pair = {}
local read, write, tick, uses, format = db.read, db.write, partition.tick, partition.uses, string.format
local HERE = partition.index

-- Describes an edge whose home is here, whether or not it exists. `away` is the user's partition, `entity`
-- a record, and a quiet edge's changes have no events. It has its entity's `count`, its own `score` or false,
-- and what values.load gives. The functions below keep that true, and leave the `stamp` of their change in it.
function pair.find(name, user, away, entity, quiet)
  local kind, home = kinds.get(name), keys.home(name, entity.ref)
  local count = (not kind.rare or uses(name)) and read('ZCARD', home) or 0
  local edge = {
    kind = kind, user = user, away = away, entity = entity, quiet = quiet, home = home, count = count,
    score = count > 0 and db.call('ZSCORE', home, user), stamp = false,
  }
  if count > 0 and kind.valued and uses('values') then
    require('values').load(edge, entity.ref)
  end
  return edge
end

-- Writes the mirror's score, or with '' removes the mirror.
function pair.setMirror(edge, score)
  local kind, entity = edge.kind.name, edge.entity
  if edge.away ~= HERE then
    require('outbox').post(edge.away, kind, edge.user, entity.ref, score, edge.quiet and 'quiet')
  elseif score == '' then
    write('ZREM', keys.mirror(kind, edge.user, entity.type), entity.id)
  else
    write('ZADD', keys.mirror(kind, edge.user, entity.type), score, entity.id)
  end
end

local function setValue(edge, value)
  require('values').set(edge, value)
  if value and edge.away ~= HERE and not partition.get('values:' .. edge.away) then
    require('outbox').post(edge.away, 'values', '', '', '')
    partition.set('values:' .. edge.away, '1')
  end
end

local function announce(edge, what, reason)
  local entity, count = edge.entity, format('%d', edge.count)
  edge.countText = count
  if edge.quiet then
    return log.quietly(edge.stamp)
  end
  local event = edge.kind.name .. what .. edge.user .. '\t' .. entity.ref .. '\t' .. entity.owner .. '\t' .. count
  if reason or edge.value then
    event = event .. '\t' .. (reason or '') .. '\t' .. (edge.value or '')
  end
  log.append(edge.stamp, event)
end

-- Creates an edge that does not exist. Each of the rest may be nil: why, if it is not its user's own
-- plain act; its own time; its value.
function pair.link(edge, reason, time, value)
  local kind, stamp = edge.kind, tick()
  local score = time or stamp
  edge.stamp, edge.score, edge.count = stamp, score, edge.count + 1
  pair.setMirror(edge, score)
  write('ZADD', edge.home, score, edge.user)
  if kind.rare then
    partition.use(kind.name)
  end
  if value then
    setValue(edge, value)
  end
  announce(edge, '.created\t', reason)
  kinds.changed(edge, 1, reason)
  local mirrored = kind.forbids and edge.away == HERE and kinds.rules(kind).mirrored
  if mirrored then
    mirrored(edge.user, edge.entity.id, HERE, edge.quiet)
  end
end

-- Gives an edge that exists another value, or with nil none. It keeps its time.
function pair.update(edge, value)
  edge.stamp = tick()
  setValue(edge, value)
  announce(edge, '.updated\t')
end

-- Removes an edge, if it exists. Its event has the value that it had.
function pair.unlink(edge, reason)
  if not edge.score then
    return
  end
  edge.stamp, edge.count = tick(), edge.count - 1
  pair.setMirror(edge, '')
  write('ZREM', edge.home, edge.user)
  announce(edge, '.deleted\t', reason)
  if edge.value then
    setValue(edge, nil)
  end
  kinds.changed(edge, -1, reason)
  edge.score = false
end

return pair
