-- Writes what Go has worked out, unless something that Go read has changed since.
--
-- Keys:  one for each read, and then one for each write
-- Args:  for each read and each write, its command, the number of its other arguments and those, and for a read the
--        answer that Go got; then pairs of a new stamp and its event, of 'journal' and an entry, of 'use' and a store.Use,
--        or of a partition and a message for it; then the numbers of reads and of new stamps, and a stamp that those follow
-- Reply: nothing, or 'conflict'
-- Cost:  that of the commands
local LENGTH, REMOVES = { H = 'HLEN', Z = 'ZCARD' }, { HDEL = true, ZREM = true }

local function joined(reply)
  if type(reply) ~= 'table' then
    return format('%d', reply)
  end
  for i = 1, #reply do
    reply[i] = reply[i] or ''
  end
  return table.concat(reply, '\2')
end

-- Replaces each placeholder of Update.NewStamp, which is a number between two bytes 255. A pattern is slow, so it
-- starts at the first.
local function stamped(word, stamps)
  local at = string.find(word, '\255', 1, true)
  return at and string.sub(word, 1, at - 1) .. string.gsub(string.sub(word, at), '\255(%d+)\255', stamps) or word
end

return run(function(keys, at, last)
  local readCount, stampCount, after = ARGV[last - 2] + 0, ARGV[last - 1] + 0, ARGV[last] + 0
  local writes = {}
  for i, key in ipairs(keys) do
    local command, words = ARGV[at], { unpack(ARGV, at + 2, at + 1 + ARGV[at + 1]) }
    at = at + 2 + #words
    if i > readCount then
      checkPermissions()
      if not REMOVES[command] then
        checkType(LENGTH[string.sub(command, 1, 1)], key)
      end
      writes[#writes + 1] = { command, key, words }
    elseif joined(call(command, key, unpack(words))) == ARGV[at] then
      at = at + 1
    else
      return 'conflict'
    end
  end

  local stamps = {}
  for i = 1, max(stampCount, at < last - 2 and 1 or 0) do -- A tick also checks the log and the outbox.
    stamps[format('%d', i)] = tick(after)
  end
  for _, write in ipairs(writes) do
    local command, key, words = unpack(write)
    for i = 1, stampCount > 0 and #words or 0 do
      words[i] = stamped(words[i], stamps)
    end
    local send = REMOVES[command] and callAround or call
    send(command, key, unpack(words))
  end
  for i = at, last - 3, 2 do
    local what, text = ARGV[i], ARGV[i + 1]
    if string.byte(what) == 255 then
      log(stamped(what, stamps), text)
    elseif what == 'journal' then
      journal(text)
    elseif what == 'use' then
      noteUse(text)
    else
      post(what, stamped(text, stamps))
    end
  end
  return {}
end)
