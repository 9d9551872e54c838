-- The hooks that keep the boards of windows. A batch only lists the entities that it has changed, with one
-- write, for a job to count. An import counts its own, since no service need be running.
local db, partition = require('db'), require('partition')

local trending = {}
-- No window counts an edge that is older than this, in microseconds.
local HORIZON = 8 * 24 * 3600 * 1000000

local function listChanged(edges)
  local words, size, stamp, kind = {}, 0, edges[1].stamp, edges[1].kind.name .. ':'
  for i = 1, #edges do
    local entity = edges[i].entity
    if entity.marker == '' then
      words[size + 1], words[size + 2], size = stamp, kind .. entity.ref, size + 2
    end
  end
  if size > 0 then
    db.call('ZADD', keys.changed, 'NX', unpack(words))
  end
end

local function countImported(_, edges)
  local subjects, listed = {}, {}
  for _, edge in ipairs(edges) do
    if not listed[edge.home] and edge.entity.marker == '' and (not edge.score or edge.score + HORIZON >= partition.now()) then
      listed[edge.home], subjects[#subjects + 1] = true, edge.kind.name .. ':' .. edge.entity.ref
    end
  end
  if #subjects > 0 then
    require('windows').recount(partition.now(), unpack(subjects))
  end
end

function trending.batch(first)
  if first.quiet then
    require('windows').expect(first.kind.name, first.entity.type)
    return countImported
  end
  db.expect('ZADD', keys.changed)
  return listChanged
end

function trending.marked(entity)
  for _, kind in ipairs(require('board').kindsWith('trending')) do
    require('windows').remove(kind, entity)
  end
end

trending.erased = trending.marked

return trending
