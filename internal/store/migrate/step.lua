-- Makes some writes of a conversion, unless a rival has finished it and so changed the partition's identity.
--
-- Keys:  the meta hash; then one for each write
-- Args:  the identity that the partition must have; how far its log must have been moved, or '*'; for each write its
--        command, the number of its other arguments, and those
-- Reply: 1 if it made them, 0 if the identity is another, and 2 if a rival has moved more of the log
if redis.call('HGET', KEYS[1], 'store') ~= ARGV[1] then
  return 0
end
if ARGV[2] ~= '*' and (redis.call('HGET', KEYS[1], 'moved') or '') ~= ARGV[2] then
  return 2
end
local at = 3
for i = 2, #KEYS do
  local last = at + 1 + ARGV[at + 1]
  redis.call(ARGV[at], KEYS[i], unpack(ARGV, at + 2, last))
  at = last + 1
end
return 1
