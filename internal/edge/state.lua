-- An entity's count of one kind of edge, and one user's edge among them.
local db, partition = require('db'), require('partition')

local state = {}
local read, uses, homeOf = db.read, partition.uses, keys.home

-- Fills in `home`, `count`, `score` (false if there is no edge) and any values, for a table that has a
-- `kind`, a `user` or '', and a count of 0.
function state.load(edge, ref)
  local kind = edge.kind
  local home = homeOf(kind.name, ref)
  local count = (not kind.rare or uses(kind.name)) and read('ZCARD', home) or 0
  edge.home = home
  if count > 0 then
    edge.count, edge.score = count, edge.user ~= '' and read('ZSCORE', home, edge.user)
    if kind.valued and uses('values') then
      require('values').load(edge, ref)
    end
  end
  return edge
end

-- Encodes a state for State in state.go: twice the count, plus one if the user is counted. With values
-- it is text: that number, the user's value, and each value and its count, joined by tabs. A hidden
-- state keeps only what is the user's own.
function state.encode(edge, hidden)
  local packed = (hidden and 0 or 2 * edge.count) + (edge.score and 1 or 0)
  if not edge.names or #edge.names == 0 then
    return packed
  end
  local words = { partition.digits(packed), edge.value or '' }
  for _, name in ipairs(hidden and {} or edge.names) do
    words[#words + 1] = name .. '\t' .. partition.digits(edge.counts[name])
  end
  return table.concat(words, '\t')
end

return state
