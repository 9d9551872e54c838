-- Leaderboards: for each kind and type, a partition's entities by their count. Scores are negative, so
-- that the highest come first and ties are in the order of their ids.
local db = require('db')

local board = {}

local function rank(kind, entity, count)
  if count ~= '0' and entity.marker == '' then
    db.write('ZADD', keys.board(kind, entity.type), '-' .. count, entity.id)
  else
    db.write('ZREM', keys.board(kind, entity.type), entity.id)
  end
end

board.rank = rank

function board.linked(edge)
  rank(edge.kind.name, edge.entity, edge.countText)
end

board.unlinked = board.linked

-- Returns the names of the kinds that a module is told of.
function board.kindsWith(module)
  local names = {}
  for name, kind in pairs(require('kinds').all) do
    for _, hook in ipairs(kind.hooks) do
      names[#names + 1] = hook == module and name or nil
    end
  end
  return names
end

function board.marked(entity)
  for _, kind in ipairs(board.kindsWith('board')) do
    rank(kind, entity, '0')
  end
end

-- Args:  the kind; the type; the rows wanted
-- Reply: a list of ids, and their counts negated
-- Cost:  the rows
function board.top(kind, code, limit)
  return { db.read('ZRANGE', keys.board(kind, code), 0, limit - 1, 'WITHSCORES') }
end

-- Replies whether an entity's place is wrong, the count there, and the true one.
function board.verify(kind, ref, repair)
  local entity = require('records').get(ref)
  local count = entity.marker == '' and db.read('ZCARD', keys.home(kind, ref)) or 0
  local score = db.read('ZSCORE', keys.board(kind, entity.type), entity.id)
  local wrong = (count > 0) ~= (score ~= false) or (score or 0) + count ~= 0
  if wrong and repair ~= '' then
    rank(kind, entity, string.format('%d', count))
  end
  return { wrong and 1 or 0, 0 - (score or 0), count }
end

return board
