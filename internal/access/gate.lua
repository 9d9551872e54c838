-- A viewer's reads. What the viewer may not see never leaves the script.
local db, partition, records = require('db'), require('partition'), require('records')

local gate = {}
local call, statusOf, guarded, plans = db.call, records.status, partition.guarded, {}

-- Returns those of some kinds that this partition may hold. `held` has a bit for each, the first lowest.
local function plan(names)
  local kinds, bit = { nil, nil, held = 0 }, 1
  for name, rare, valued in string.gmatch(names, '([^,?=]+)(%??)(=?)') do
    if rare == '' or partition.uses(name) then
      kinds[#kinds + 1] = { name = name, valued = valued ~= '' and partition.uses('values') }
      kinds.held = kinds.held + bit
    end
    bit = 2 * bit
  end
  plans[names] = kinds
  return kinds
end

-- Adds to a reply of some size an entity's status and its state of each kind, and returns the new size.
local function describe(reply, size, viewer, kinds, ref, record)
  local status, hidden = record and statusOf(record) or 0, false
  if guarded and status < 2 and (record or partition.damaged) then
    local entity = records.parse(ref, record)
    if require('access').isOutsider(entity, viewer) then
      status, hidden = status + 4, not entity.isUser
    end
  end
  size = size + 1
  reply[size] = status
  for k = 1, #kinds do
    local kind = kinds[k]
    local home = keys.home(kind.name, ref)
    db.command, db.key = 'ZCARD', home
    local state = call('ZCARD', home)
    if state > 0 then
      local score = viewer ~= '' and viewer ~= '\1' and call('ZSCORE', home, viewer)
      state = (hidden and 0 or 2 * state) + (score and 1 or 0)
      if kind.valued then
        local values, edge = require('values'), { kind = kind, user = viewer, score = score }
        values.load(edge, ref)
        state = values.encode(state, edge, hidden)
      end
    end
    size = size + 1
    reply[size] = state
  end
  return size
end

-- Args:  the viewer; kinds, each followed by ? if it is rare, = if it is valued, and a comma; each entity as TYPE:ID
-- Reply: the version; the kinds that are held, as in plan; then for each entity its status, plus 4 if the viewer
--        is an outsider, and its state of each of those. A user's counts are not hidden from outsiders
-- Cost:  constant for each entity and kind, and for each value in use
function gate.states(viewer, names, ...)
  local kinds, stored, refs = plans[names] or plan(names), records.stored(...), { ... }
  local reply, size = { partition.version(), kinds.held }, 2
  for i = 1, #refs do
    size = describe(reply, size, viewer, kinds, refs[i], stored[i])
  end
  return reply
end

-- The same for one entity, which most reads are of.
function gate.state(viewer, names, ref)
  local kinds = plans[names] or plan(names)
  local reply = { partition.version(), kinds.held, 0, 0 }
  describe(reply, 2, viewer, kinds, ref, db.read('HGET', keys.records, ref))
  return reply
end

-- Args:  the viewer; whether the list is only for its subject's owner; then as lists.page
-- Reply: as lists.page
function gate.page(viewer, ownerOnly, subject, ...)
  local refusal = (partition.guarded or ownerOnly ~= '') and require('access').refuseList(records.get(subject), viewer, ownerOnly ~= '')
  return refusal or require('lists').page(subject, ...)
end

return gate
