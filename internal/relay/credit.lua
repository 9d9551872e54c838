-- Likes received. An owner's partition has a credit for each entity that they own, which is that entity's count
-- of likes; an index of those credits; and their sum.

-- Sets the credit of an owner for TYPE:ID. With no count the ownership ends. The sum moves by the difference,
-- so a repeat changes nothing.
local function setCredit(credits, owned, received, owner, ref, count)
  local field = owner .. '\t' .. ref
  local before = call('HMGET', credits, field)[1]
  checkType('HLEN', received)
  if not count then
    call('ZREM', owned, field)
    call('HDEL', credits, field)
  elseif not before then
    call('ZADD', owned, '0', field)
  end
  if count then
    call('HSET', credits, field, count)
  end
  local difference = (tonumber(count or 0) or 0) - (tonumber(before or 0) or 0)
  if difference ~= 0 then
    call('HINCRBY', received, owner, format('%d', difference))
  end
end

