-- A viewer's reads. What the viewer may not see never leaves the script.
local partition, records = require('partition'), require('records')

local gate = {}
local kindsByNames = {}

local function kindsOf(names)
  local all, wanted = require('kinds').all, {}
  for name in string.gmatch(names, '[^,]+') do
    wanted[#wanted + 1] = all[name]
  end
  kindsByNames[names] = wanted
  return wanted
end

-- Args:  the viewer; kinds, joined by commas; each entity as TYPE:ID
-- Reply: the version; then for each entity its status, plus 4 if the viewer is an outsider, and its state
--        of each kind. A user's counts are not hidden from outsiders
-- Cost:  constant for each entity and kind, and for each value in use
function gate.states(viewer, names, ...)
  local state, wanted = require('state'), kindsByNames[names] or kindsOf(names)
  local refs, reply, size = { ... }, { partition.version() }, 1
  local user = viewer == '\1' and '' or viewer
  for i, stored in ipairs(records.stored(...)) do
    local status, hidden = records.status(stored), false
    if partition.guarded and status < 2 and (stored or partition.damaged) then
      local entity = records.parse(refs[i], stored)
      if require('access').isOutsider(entity, viewer) then
        status, hidden = status + 4, not entity.isUser
      end
    end
    size = size + 1
    reply[size] = status
    for _, kind in ipairs(wanted) do
      local edge = (not kind.rare or partition.uses(kind.name)) and { kind = kind, user = user, home = false, count = 0, score = false }
      size = size + 1
      reply[size] = edge and state.encode(state.load(edge, refs[i]), hidden) or 0
    end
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
