-- What an owner's partition keeps of their entities. For likes received it has a credit for each, which is that entity's
-- count of likes; an index of those credits; and their sum.

-- Sets the credit of an owner for TYPE:ID. With no count the ownership ends. The sum moves by the difference,
-- so a repeat changes nothing.
local function setCredit(creditsKey, owned, sums, owner, ref, count)
  local field = owner .. '\t' .. ref
  local before = call('HMGET', creditsKey, field)[1]
  checkType('HLEN', sums)
  if not count then
    call('ZREM', owned, field)
    call('HDEL', creditsKey, field)
  elseif not before then
    call('ZADD', owned, '0', field)
  end
  if count then
    call('HSET', creditsKey, field, count)
  end
  local difference = (tonumber(count or 0) or 0) - (tonumber(before or 0) or 0)
  if difference ~= 0 then
    call('HINCRBY', sums, owner, format('%d', difference))
  end
end
