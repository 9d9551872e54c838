-- Reads an entity's counts at one moment. Each is the length of a list.
--
-- Keys:  some lists of the entity's users; and last, if they are wanted, the names of its reactions
-- Args:  TYPE:ID; the number of lists; the viewer, if that is a user
-- Reply: the entity's record; the reactions in use, or nil; then for each list its length, and whether it has the viewer
-- Cost:  constant for each list
return run(function(keys, args)
  local lists, viewer = tonumber(args[2]), args[3]
  local reply = { call('HGET', RECORDS, args[1]), hasReactions and keys[lists + 1] and call('ZRANGE', keys[lists + 1], '0', '-1') or false }
  for i = 1, lists do
    local count = call('ZCARD', keys[i])
    reply[1 + 2 * i], reply[2 + 2 * i] = count, count > 0 and viewer and call('ZSCORE', keys[i], viewer) and 1 or 0
  end
  return reply
end)
