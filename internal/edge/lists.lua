-- Reads sorted sets, with no regard for who is asking. A viewer's reads go through the gate.
local db, partition, records = require('db'), require('partition'), require('records')

local lists = {}
local read = db.read

-- Reports whether a comes before b in a sorted set. Lua's own < follows the server's locale.
local function precedes(a, b)
  for i = 1, math.min(#a, #b) do
    local x, y = string.byte(a, i), string.byte(b, i)
    if x ~= y then
      return x < y
    end
  end
  return #a < #b
end

-- Returns how many rows come before (score, member), and 1 if that row itself is there, else 0.
local function locate(list, score, member)
  local present = read('ZSCORE', list, member)
  if present and present + 0 == score + 0 then
    return read('ZRANK', list, member), 1
  end
  local low, high = read('ZCOUNT', list, '-inf', '(' .. score), read('ZCOUNT', list, '-inf', score)
  while low < high do
    local middle = math.floor((low + high) / 2)
    if precedes(read('ZRANGE', list, middle, middle)[1], member) then
      low = middle + 1
    else
      high = middle
    end
  end
  return low, 0
end

-- Args:  the list's subject as TYPE:ID; its key; the rows wanted; whether oldest first; the score and
--        member of the row before the page, or '' for the member
-- Reply: the subject's status; the list's length; members and scores; whether edges may have values
-- Cost:  the rows, plus a binary search among tied scores if the row before has gone
function lists.page(subject, list, limit, oldestFirst, score, member)
  local start, total = 0, read('ZCARD', list)
  if member ~= '' then
    local before, itself = locate(list, score, member)
    start = oldestFirst ~= '' and before + itself or total - before
  end
  local rows = read(oldestFirst ~= '' and 'ZRANGE' or 'ZREVRANGE', list, start, start + limit - 1, 'WITHSCORES')
  return { records.status(records.stored(subject)[1]), total, rows, partition.uses('values') or false }
end

-- Args:  a list's key; members
-- Reply: each one's score, or nil
-- Cost:  constant for each member
function lists.scores(list, ...)
  return read('ZMSCORE', list, ...)
end

return lists
