-- What the scripts of users' own changes share: Go's verdict, idempotency keys and sequences. This comes after edge.lua.
local REPLIES, EXPIRIES = unpack(KEYS, 8, 9)

-- The values of access.Scope. A call is refused if it needs more than the scope that Go has given it.
local UNDO, KEEP, REACT, ADD = 1, 2, 3, 4
-- The graph.View of an entity that has been deleted, and so has left the leaderboards.
local DELETED = '2'

-- Reads what `remember` has stored in the last hour under a social.Tap's Token. For an idempotency key, it returns the
-- first reply or nil. For a sequence, it returns nil and whether the tap is late.
local function recall(token)
  if not token then
    return nil
  end
  local field, sequence = string.match(token, '^(%S+) ?(.*)')
  local reply, expiry = call('HGET', REPLIES, field), call('ZSCORE', EXPIRIES, field)
  if not (reply and expiry and expiry + 0 > now()) then
    return nil
  elseif sequence ~= '' then
    return nil, tonumber(sequence) <= tonumber(reply)
  end
  return '0\t' .. reply
end

-- Stores a token's sequence, or else the reply to it, for an hour. A reply starts with whether it made an edge, which a
-- repeat does not.
local function remember(token, reply)
  local field, sequence = string.match(token, '^(%S+) ?(.*)')
  checkPermissions()
  call('ZADD', EXPIRIES, format('%d', now() + 3600000000), field)
  call('HSET', REPLIES, field, sequence ~= '' and sequence or string.sub(reply, 3))
end
