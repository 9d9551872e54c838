-- A viewer's reads. What the viewer may not see never leaves the script.
local db, partition, records = require('db'), require('partition'), require('records')

local gate = {}
local read, homeOf, guarded, valued = db.read, keys.home, partition.guarded, partition.uses('values')
local plans = {}

-- Returns each of some kinds, or false in place of one that this partition has never held.
local function plan(names)
  local all, steps = require('kinds').all, {}
  for name in string.gmatch(names, '[^,]+') do
    local kind = all[name]
    steps[#steps + 1] = (not kind.rare or partition.uses(name)) and kind
  end
  plans[names] = steps
  return steps
end

-- Args:  the viewer; kinds, joined by commas; each entity as TYPE:ID
-- Reply: the version; then for each entity its status, plus 4 if the viewer is an outsider, and its state
--        of each kind. A user's counts are not hidden from outsiders
-- Cost:  constant for each entity and kind, and for each value in use
function gate.states(viewer, names, ...)
  local steps, stored, refs = plans[names] or plan(names), records.stored(...), { ... }
  local reply, size, user = { partition.version(), 0 }, 1, viewer ~= '\1' and viewer ~= '' and viewer
  for i = 1, #refs do
    local ref, record, hidden = refs[i], stored[i], false
    local status = record and records.status(record) or 0
    if guarded and status < 2 and (record or partition.damaged) then
      local entity = records.parse(ref, record)
      if require('access').isOutsider(entity, viewer) then
        status, hidden = status + 4, not entity.isUser
      end
    end
    size = size + 1
    reply[size] = status
    for k = 1, #steps do
      local step, packed = steps[k], 0
      if step and valued and step.valued then
        local state = require('state')
        packed = state.encode(state.load({ kind = step, user = user or '', count = 0 }, ref), hidden)
      elseif step then -- This is what those two come to with no values, at a third of the cost.
        local home = homeOf(step.name, ref)
        local count = read('ZCARD', home)
        packed = count > 0 and (hidden and 0 or 2 * count) + (user and read('ZSCORE', home, user) and 1 or 0) or 0
      end
      reply[size + k] = packed
    end
    size = size + #steps
  end
  return reply
end

-- Args:  the viewer; whether the list is only for its subject's owner; then as lists.page
-- Reply: as lists.page
function gate.page(viewer, ownerOnly, subject, ...)
  local refusal = (partition.guarded or ownerOnly ~= '') and require('access').refuseList(records.get(subject), viewer, ownerOnly ~= '')
  return refusal or require('lists').page(subject, ...)
end

return gate
