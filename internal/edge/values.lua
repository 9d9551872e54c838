-- The values that edges carry. Each value in use has a list of its own beside the home, with the same
-- times, so its count is that list's length. An edge with no value has no keys here.
local db, partition = require('db'), require('partition')

local values = {}

-- Reads an entity's values into an edge: `names` in use, their `counts`, and the edge's own `value`.
function values.load(edge, ref)
  local kind = edge.kind.name
  edge.names, edge.counts = db.read('ZRANGE', keys.values(kind, ref), 0, -1), {}
  for _, name in ipairs(edge.names) do
    local list = keys.valued(kind, ref, name)
    edge.counts[name] = db.read('ZCARD', list)
    if edge.score and not edge.value and db.read('ZSCORE', list, edge.user) then
      edge.value = name
    end
  end
end

-- Adds an edge's values to its state, for StateAt in state.go: that number, the user's value, and each value and
-- its count, joined by tabs. A hidden state keeps only what is the user's own.
function values.encode(state, edge, hidden)
  if #edge.names == 0 then
    return state
  end
  local words = { partition.digits(state), edge.value or '' }
  for _, name in ipairs(hidden and {} or edge.names) do
    words[#words + 1] = name .. '\t' .. partition.digits(edge.counts[name])
  end
  return table.concat(words, '\t')
end

-- Gives an edge a value, or with nil takes its value away.
function values.set(edge, value)
  local kind, ref, old = edge.kind.name, edge.entity.ref, edge.value
  edge.value, edge.names, edge.counts = value, edge.names or {}, edge.counts or {}
  if old then
    db.write('ZREM', keys.valued(kind, ref, old), edge.user)
    edge.counts[old] = edge.counts[old] - 1
    if edge.counts[old] == 0 then
      db.write('ZREM', keys.values(kind, ref), old)
    end
  end
  if value then
    db.write('ZADD', keys.valued(kind, ref, value), edge.score, edge.user)
    if not edge.counts[value] then
      db.write('ZADD', keys.values(kind, ref), 0, value)
      edge.names[#edge.names + 1] = value
    end
    edge.counts[value] = (edge.counts[value] or 0) + 1
    partition.use('values')
  end
end

-- The relay's topic: a user's partition learns that its users' edges may have values.
function values.hold()
  partition.use('values')
end

-- Args:  the kind; TYPE:ID; up to 1,000 users
-- Reply: the value of each user's edge, or ''
-- Cost:  the users, for each value in use
function values.of(kind, ref, ...)
  local found = {}
  for i = 1, select('#', ...) do
    found[i] = ''
  end
  for _, name in ipairs(db.read('ZRANGE', keys.values(kind, ref), 0, -1)) do
    for i, score in ipairs(db.read('ZMSCORE', keys.valued(kind, ref, name), ...)) do
      found[i] = score and name or found[i]
    end
  end
  return found
end

-- Judges, for check, one user's place in a value's list, or with no user the value's name.
--
-- Reply: whether it is wrong
-- Cost:  the values in use
function values.verify(kind, ref, name, user, repair)
  local list, index = keys.valued(kind, ref, name), keys.values(kind, ref)
  local fix
  if user == '' then
    local inUse = db.read('ZCARD', list) > 0
    if inUse ~= (db.read('ZSCORE', index, name) ~= false) then
      fix = inUse and { 'ZADD', index, 0, name } or { 'ZREM', index, name }
    end
  else
    local score, truth = db.read('ZSCORE', list, user), db.read('ZSCORE', keys.home(kind, ref), user)
    local other = values.of(kind, ref, user)[1]
    if score and (not truth or other ~= name and other ~= '') then
      fix = { 'ZREM', list, user }
    elseif score and score + 0 ~= truth + 0 then
      fix = { 'ZADD', list, truth, user }
    end
  end
  if fix and repair ~= '' then
    db.write(unpack(fix))
    partition.use('values')
  end
  return { fix and 1 or 0 }
end

return values
