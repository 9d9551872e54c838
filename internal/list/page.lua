-- Reads part of a list, with its length, at one moment. The page starts after a row that the caller names by
-- score and member, so its place does not shift as the list changes.
--
-- Keys:  the list
-- Args:  its subject as TYPE:ID; the rows wanted; whether oldest first; the score and member of the row before
-- Reply: the subject's record; the list's length; members and scores
-- Cost:  the rows, and a binary search among tied scores if the row before has gone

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
  local present = call('ZSCORE', list, member)
  if present and present + 0 == score + 0 then
    return call('ZRANK', list, member), 1
  end
  local low, high = call('ZCOUNT', list, '-inf', '(' .. score), call('ZCOUNT', list, '-inf', score)
  while low < high do
    local middle = math.floor((low + high) / 2)
    if precedes(call('ZRANGE', list, middle, middle)[1], member) then
      low = middle + 1
    else
      high = middle
    end
  end
  return low, 0
end

return run(function(keys, args)
  local list, subject, limit, oldestFirst, score, member = keys[1], unpack(args, 1, 5)
  local start, total = 0, call('ZCARD', list)
  if member then
    local before, itself = locate(list, score, member)
    start = oldestFirst and before + itself or total - before
  end
  return { call('HGET', RECORDS, subject), total, call(oldestFirst and 'ZRANGE' or 'ZREVRANGE', list, start, start + limit - 1, 'WITHSCORES') }
end)
