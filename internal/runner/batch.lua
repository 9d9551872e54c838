-- Where every script starts: runs a batch of calls of one function, each whole or not at all.
--
-- Keys:  the meta hash and the absent key. Every other key is in their slot, and is built by `keys`
-- Args:  the header of partition.lua; then runs of calls. A run has the number of its calls, of the
--        arguments of each, and of the questions and answers that come before those; and then the calls
-- Reply: 'lost'; or the clock, whether the store is guarded, the signals, and for each call one of: a list;
--        the length of a list, followed by its items; the code of a refusal; '!' and an error; '?' and the
--        questions that it needs answered
local db, partition, facts = require('db'), require('partition'), require('facts')

local batch = {}
local SHORT = 8 -- Redis takes longer to send a list than Lua to copy this many items.

local function run(work, rollBack)
  local ARGV, pcall, type, unpack = ARGV, pcall, type, unpack
  local replies, size, at, call = { 0, partition.guarded, false, nil, nil, nil, nil, nil }, 3, 7, 0
  while ARGV[at] do
    local calls, args, known = ARGV[at] + 0, ARGV[at + 1] + 0, ARGV[at + 2] + 0
    at, facts.known = at + 3, false
    for _ = 1, calls do
      if known > 0 then
        facts.known = {}
        for i = at, at + known - 1, 2 do
          facts.known[ARGV[i]] = ARGV[i + 1]
        end
        at = at + known
      end
      call, size = call + 1, size + 1
      partition.call = call
      local ok, reply = pcall(work, unpack(ARGV, at, at + args - 1))
      at = at + args

      if not ok then
        reply = '!' .. tostring(type(reply) == 'table' and reply.err or reply) .. ' (the last command was ' .. db.blame() .. ')'
        facts.needed = false
        if rollBack then
          rollBack()
        end
      elseif facts.needed then
        reply, facts.needed = '?' .. table.concat(facts.needed, '\n'), false
      end
      local length = type(reply) == 'table' and #reply
      if length and length <= SHORT then
        replies[size] = length
        for i = 1, length do
          replies[size + i] = reply[i] or false
        end
        size = size + length
      else
        replies[size] = length and reply or tostring(reply or '!it returned nothing')
      end
    end
  end
  return replies
end

function batch.read(work)
  if not partition.intact(partition.guarded) then
    return 'lost'
  end
  local replies = run(work)
  replies[1] = partition.version()
  return replies
end

-- Answers another partition's questions. See facts.lua.
function batch.answer(question)
  return batch.read(function(a, b)
    return { question(a, b) }
  end)
end

function batch.write(work)
  if not partition.intact(partition.guarded) then
    return 'lost'
  end
  local commit, rollBack, type = partition.commit, partition.rollBack, type
  local replies = run(function(...)
    local reply = work(...)
    if type(reply) == 'table' and not facts.needed then
      commit()
    else
      rollBack()
    end
    return reply
  end, rollBack)
  replies[3] = partition.finish()
  replies[1] = partition.version()
  return replies
end

return batch
