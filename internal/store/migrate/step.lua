-- Makes some writes of a conversion, unless a rival has finished it and the partition is being served.
--
-- Keys:  the meta hash; then one for each write
-- Args:  the identity of an unfinished partition; for each write its command, the number of its other
--        arguments, and those
-- Reply: whether the conversion is still unfinished
if redis.call('HGET', KEYS[1], 'store') ~= ARGV[1] then
  return 0
end
local at = 2
for i = 2, #KEYS do
  local last = at + 1 + ARGV[at + 1]
  redis.call(ARGV[at], KEYS[i], unpack(ARGV, at + 2, last))
  at = last + 1
end
return 1
