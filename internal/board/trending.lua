-- The hooks that keep the boards of windows. A change only notes its entity, and its batch lists those
-- with one write, for a job to count. An import counts its own, since no service need be running.
local db, partition = require('db'), require('partition')

local trending = {}
-- No window counts an edge that is older than this, in microseconds.
local HORIZON = 8 * 24 * 3600 * 1000000
local noted, changed, imported = {}, nil, nil

local function listChanged()
  local stamp = partition.digits(partition.version())
  for i = 1, #changed, 2 do
    changed[i] = stamp
  end
  db.write('ZADD', keys.changed, 'NX', unpack(changed))
end

local function countImported()
  require('windows').recount(partition.now(), unpack(imported))
end

-- A note outlives a call that is rolled back, which costs one needless count.
function trending.linked(edge)
  if noted[edge.home] or edge.entity.marker ~= '' or edge.score ~= edge.stamp and edge.score + HORIZON < partition.now() then
    return
  end
  local subject = edge.kind.name .. ':' .. edge.entity.ref
  if edge.quiet then
    require('windows').expect(edge.kind.name, edge.entity.type)
    if not imported then
      imported = {}
      partition.atEnd(countImported)
    end
    imported[#imported + 1] = subject
  elseif changed then
    local size = #changed
    changed[size + 1], changed[size + 2] = '', subject
  else
    db.expect('ZADD', keys.changed)
    changed = { '', subject }
    partition.atEnd(listChanged)
  end
  noted[edge.home] = true
end

trending.unlinked = trending.linked

function trending.marked(entity)
  for _, kind in ipairs(require('board').kindsWith('trending')) do
    require('windows').remove(kind, entity)
  end
end

trending.erased = trending.marked

return trending
