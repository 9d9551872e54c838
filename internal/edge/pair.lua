-- The pair of sorted sets behind an edge. Its home lists the entity's users, and its mirror the user's
-- entities, with one score. A mirror in another partition is written through the outbox. Every change
-- to an edge goes through here, and so through its kind's hooks.
local db, partition = require('db'), require('partition')
local kinds, state, log = require('kinds'), require('state'), require('log')

local pair = { find = false, setMirror = false, link = false, update = false, unlink = false }
local write, tick, version, format, append, load = db.write, partition.tick, partition.version, string.format, log.append, state.load
local HERE, all = partition.index, kinds.all

-- Describes an edge whose home is here, whether or not it exists; state.load gives the rest. `away` is
-- the user's partition, `entity` a record, and a quiet edge's changes have no events. The functions
-- below keep the description true, and leave the `stamp` of their change in it, and that number as `version`.
function pair.find(kind, user, away, entity, quiet)
  return load({
    kind = all[kind], user = user, away = away, entity = entity, quiet = quiet,
    home = false, count = 0, score = false, stamp = false, version = 0, countText = false, partner = false,
  }, entity.ref)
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
  edge.countText = format('%d', edge.count)
  if edge.quiet then
    return log.quietly(edge.stamp)
  end
  local entity = edge.entity
  local event = edge.kind.name .. what .. edge.user .. '\t' .. entity.ref .. '\t' .. entity.owner .. '\t' .. edge.countText
  if reason or edge.value then
    event = event .. '\t' .. (reason or '') .. '\t' .. (edge.value or '')
  end
  append(edge.stamp, event)
end

local function tell(hook, edge, reason)
  local kind = edge.kind
  local listeners = kind[hook]
  if not listeners then
    listeners = kinds.listeners(kind.hooks, hook)
    kind[hook] = listeners
  end
  for i = 1, #listeners do
    listeners[i](edge, reason)
  end
end

-- Creates an edge that does not exist. Each of the rest may be nil: why, if it is not its user's own
-- plain act; its own time; its value.
function pair.link(edge, reason, time, value)
  local kind = edge.kind
  edge.stamp, edge.version = tick(), version()
  edge.score, edge.count = time or edge.stamp, edge.count + 1
  pair.setMirror(edge, edge.score)
  write('ZADD', edge.home, edge.score, edge.user)
  if kind.rare then
    partition.use(kind.name)
  end
  if value then
    setValue(edge, value)
  end
  announce(edge, '.created\t', reason)
  tell('linked', edge, reason)
  local mirrored = kind.forbids and edge.away == HERE and kinds.rules(kind).mirrored
  if mirrored then
    mirrored(edge.user, edge.entity.id, HERE, edge.quiet)
  end
end

-- Gives an edge that exists another value, or with nil none. It keeps its time.
function pair.update(edge, value)
  edge.stamp, edge.version = tick(), version()
  setValue(edge, value)
  announce(edge, '.updated\t')
end

-- Removes an edge, if it exists. Its event has the value that it had.
function pair.unlink(edge, reason)
  if not edge.score then
    return
  end
  edge.stamp, edge.version = tick(), version()
  edge.count = edge.count - 1
  pair.setMirror(edge, '')
  write('ZREM', edge.home, edge.user)
  announce(edge, '.deleted\t', reason)
  if edge.value then
    setValue(edge, nil)
  end
  tell('unlinked', edge, reason)
  edge.score = false
end

return pair
