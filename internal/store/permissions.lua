-- Finds the commands that this user may not run. It runs none of them.
--
-- Keys:  none
-- Args:  a key of the store, then a sample of each command, in which KEY stands for that key
-- Reply: the names of those that are denied; none on a server that cannot tell
-- Cost:  one check for each command
local denied = {}
for i = 2, #ARGV do
  local words = {}
  for word in string.gmatch(ARGV[i], '%S+') do
    words[#words + 1] = word == 'KEY' and ARGV[1] or word
  end
  local known, allowed = pcall(function() return redis.acl_check_cmd(unpack(words)) end)
  if known and not allowed then
    denied[#denied + 1] = words[1]
  end
end
return denied
