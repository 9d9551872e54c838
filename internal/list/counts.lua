-- Reads some entities' counts at one moment. Each is the length of a list.
--
-- Keys:  the lists of each entity's users; then, if they are wanted, the names of each entity's reactions
-- Args:  the viewer, if that is a user; the number of lists; each TYPE:ID
-- Reply: each entity's record; for each list its length, and whether it has the viewer; each entity's reactions in use
-- Cost:  constant for each list
return run(function(keys, args)
  local viewer, lists = args[1], tonumber(args[2])
  local reply = call('HMGET', RECORDS, unpack(args, 3))
  for i = 1, lists do
    local count, at = call('ZCARD', keys[i]), #reply
    reply[at + 1], reply[at + 2] = count, count > 0 and viewer and call('ZSCORE', keys[i], viewer) and 1 or 0
  end
  for i = lists + 1, #keys do
    reply[#reply + 1] = hasReactions and call('ZRANGE', keys[i], '0', '-1') or false
  end
  return reply
end)
