-- Writes what Go has worked out, unless something that Go read has changed since.
--
-- Keys:  one for each read, and then one for each write
-- Args:  how many new stamps it needs, and a stamp that they must come after; the numbers of reads and of writes;
--        for each read and each write, its command, the number of its other arguments and those, and for a read the
--        reply that Go got; then pairs of 'log' and an event, or of a partition and a message for it
-- Reply: nothing, or 'conflict'
-- Cost:  that of the commands
local LENGTH = { H = 'HLEN', Z = 'ZCARD' }

local function joined(reply)
  if type(reply) ~= 'table' then
    return tostring(reply or '')
  end
  for i = 1, #reply do
    reply[i] = reply[i] or ''
  end
  return table.concat(reply, '\2')
end

-- Replaces each placeholder of Update.NewStamp, which is a number between two bytes 255.
local function stamped(word, stamps)
  return stamps['1'] and string.find(word, '\255', 1, true) and string.gsub(word, '\255(%d+)\255', stamps) or word
end

return run(function(keys, args)
  local reads, writes, at = tonumber(args[3]), {}, 5
  for i = 1, reads + tonumber(args[4]) do
    local words = { args[at], keys[i] }
    for j = 1, tonumber(args[at + 1]) do
      words[2 + j] = args[at + 1 + j] or ''
    end
    at = at + #words
    if i > reads then
      checkPermissions()
      checkType(LENGTH[string.sub(words[1], 1, 1)], keys[i])
      writes[#writes + 1] = words
    elseif joined(call(unpack(words))) == (args[at] or '') then
      at = at + 1
    else
      return 'conflict'
    end
  end

  local stamps = {}
  for i = 1, math.max(tonumber(args[1]), args[at] and 1 or 0) do -- A tick also checks the log and the outbox.
    stamps[format('%d', i)] = tick(tonumber(args[2]))
  end
  for _, words in ipairs(writes) do
    for j = 3, #words do
      words[j] = stamped(words[j], stamps)
    end
    call(unpack(words))
  end
  for i = at, #args, 2 do
    if args[i] == 'log' then
      log(tick(), args[i + 1])
    else
      post(args[i], stamped(args[i + 1], stamps))
    end
  end
  return {}
end)
