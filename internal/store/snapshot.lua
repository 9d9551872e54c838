-- Runs some read commands at one moment.
--
-- Keys:  one for each command
-- Args:  for each command its name, the number of its other arguments, and those
-- Reply: each command's reply or error
-- Cost:  that of the commands
return run(function(keys, args)
  local replies, at = {}, 1
  for i, key in ipairs(keys) do
    local words = { args[at], key }
    for j = 1, tonumber(args[at + 1]) do
      words[2 + j] = args[at + 1 + j] or ''
    end
    replies[i], at = redis.pcall(unpack(words)), at + #words
  end
  return replies
end)
