-- A viewer's reads. What the viewer may not see never leaves the script.
local db, partition, records = require('db'), require('partition'), require('records')

local gate = {}
local read, guarded, plans = db.read, partition.guarded, {}

-- Returns, for each of some kinds, how to read it: false if this partition has never held one.
local function plan(names)
  local steps = { nil, nil, nil, nil }
  for name, rare, valued in string.gmatch(names, '([^,?=]+)(%??)(=?)') do
    steps[#steps + 1] = (rare == '' or partition.uses(name)) and { name = name, valued = valued ~= '' and partition.uses('values') }
  end
  plans[names] = steps
  return steps
end

-- Adds to a reply, after its first `size` items, an entity's status and its state of each kind.
local function describe(reply, size, viewer, steps, ref, record)
  local status, hidden = record and records.status(record) or 0, false
  if guarded and status < 2 and (record or partition.damaged) then
    local entity = records.parse(ref, record)
    if require('access').isOutsider(entity, viewer) then
      status, hidden = status + 4, not entity.isUser
    end
  end
  size = size + 1
  reply[size] = status
  for k = 1, #steps do
    local kind, state = steps[k], 0
    local home = kind and keys.home(kind.name, ref)
    local count = kind and read('ZCARD', home)
    if kind and count > 0 then
      local score = viewer ~= '' and viewer ~= '\1' and read('ZSCORE', home, viewer)
      state = (hidden and 0 or 2 * count) + (score and 1 or 0)
      if kind.valued then
        local values, edge = require('values'), { kind = kind, user = viewer, score = score }
        values.load(edge, ref)
        state = values.encode(state, edge, hidden)
      end
    end
    reply[size + k] = state
  end
  return reply
end

-- Args:  the viewer; kinds, each followed by ? if it is rare, = if it is valued, and a comma; each entity as TYPE:ID
-- Reply: the version; then for each entity its status, plus 4 if the viewer is an outsider, and its state
--        of each kind. A user's counts are not hidden from outsiders
-- Cost:  constant for each entity and kind, and for each value in use
function gate.states(viewer, names, ...)
  local steps, stored, refs, reply = plans[names] or plan(names), records.stored(...), { ... }, { partition.version() }
  for i = 1, #refs do
    describe(reply, 1 + (i - 1) * (1 + #steps), viewer, steps, refs[i], stored[i])
  end
  return reply
end

-- The same for one entity, which most reads are of.
function gate.state(viewer, names, ref)
  return describe({ partition.version(), 0, nil, nil }, 1, viewer, plans[names] or plan(names), ref, read('HGET', keys.records, ref))
end

-- Args:  the viewer; whether the list is only for its subject's owner; then as lists.page
-- Reply: as lists.page
function gate.page(viewer, ownerOnly, subject, ...)
  local refusal = (partition.guarded or ownerOnly ~= '') and require('access').refuseList(records.get(subject), viewer, ownerOnly ~= '')
  return refusal or require('lists').page(subject, ...)
end

return gate
