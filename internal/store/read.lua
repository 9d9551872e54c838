-- The start of every script that only reads. The script passes a function to `run`, which calls it for each
-- call in the batch, with that call's keys and arguments. An empty argument is passed as false.
--
-- Keys:  the meta hash and the records; then the keys of each call
-- Args:  the store's identity; the highest clock that the caller has seen here; then for each call the number
--        of its keys, the number of its arguments, and those arguments
-- Reply: 'lost' if the partition has lost data. Else its clock; its privacy, repair and reactions flags; an
--        empty list, where a write has its messages; then each call's reply or error
local call = redis.call
local META, RECORDS = KEYS[1], KEYS[2]
local identity, clock, privacyEnabled, damaged, hasReactions = unpack(call('HMGET', META, 'store', 'clock', 'privacy', 'repair', 'reactions'))

local function run(read)
  clock = tonumber(clock or 0)
  if (identity or '') ~= ARGV[1] or clock < tonumber(ARGV[2]) or privacyEnabled and call('HEXISTS', RECORDS, '') == 0 then
    return 'lost'
  end
  local replies, k, a = { clock, privacyEnabled, damaged, hasReactions, {} }, 2, 3
  while ARGV[a] do
    local keyCount, argCount = ARGV[a] + 0, ARGV[a + 1] + 0
    local keys, args = { unpack(KEYS, k + 1, k + keyCount) }, { unpack(ARGV, a + 2, a + 1 + argCount) }
    for i = 1, argCount do
      args[i] = args[i] ~= '' and args[i]
    end
    local ok, reply = pcall(read, keys, args)
    replies[#replies + 1] = (ok or type(reply) == 'table') and reply or { err = tostring(reply) }
    k, a = k + keyCount, a + 2 + argCount
  end
  return replies
end

