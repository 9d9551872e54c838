-- Leaderboards: for each kind and type, a partition's entities by their count. Scores are negative, so
-- that the highest come first and ties are in the order of their ids.
local db, partition = require('db'), require('partition')

local board = {}

-- Returns an entity's record, and the count that its board should have.
local function truth(kind, ref)
  local entity = require('records').get(ref)
  return entity, entity.marker == '' and db.read('ZCARD', keys.home(kind, ref)) or 0
end

-- Gives an entity its place, from its home.
function board.rank(kind, ref)
  local entity, count = truth(kind, ref)
  if count > 0 then
    db.write('ZADD', keys.board(kind, entity.type), partition.digits(-count), entity.id)
  else
    db.write('ZREM', keys.board(kind, entity.type), entity.id)
  end
end

function board.batch(first)
  local key = keys.board(first.kind.name, first.entity.type)
  db.expect('ZADD', key)
  return function(edges)
    local words, size = {}, 0
    for i = 1, #edges do
      local edge = edges[i]
      local entity = edge.entity
      if edge.count == 0 or entity.marker ~= '' then
        db.call('ZREM', key, entity.id)
      else
        words[size + 1], words[size + 2], size = '-' .. edge.countText, entity.id, size + 2
      end
    end
    if size > 0 then
      db.call('ZADD', key, unpack(words))
    end
  end
end

-- Returns the names of the kinds that a module is told of.
function board.kindsWith(module)
  local kinds, names = require('kinds'), {}
  for _, name in ipairs(kinds.names()) do
    for _, hook in ipairs(kinds.get(name).hooks) do
      names[#names + 1] = hook == module and name or nil
    end
  end
  return names
end

function board.marked(entity)
  for _, kind in ipairs(board.kindsWith('board')) do
    db.write('ZREM', keys.board(kind, entity.type), entity.id)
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
  local entity, count = truth(kind, ref)
  local score = db.read('ZSCORE', keys.board(kind, entity.type), entity.id)
  local wrong = (count > 0) ~= (score ~= false) or (score or 0) + count ~= 0
  if wrong and repair ~= '' then
    board.rank(kind, ref)
  end
  return { wrong and 1 or 0, 0 - (score or 0), count }
end

return board
