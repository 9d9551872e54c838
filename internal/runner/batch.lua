-- Where every script starts: runs a batch of calls of one function, each whole or not at all.
--
-- Keys:  the meta hash and the absent key. Every other key is in their slot, and is built by `keys`
-- Args:  the header of partition.lua; then runs of calls. A run has the number of its calls, of the
--        arguments of each, and of the questions and answers that it brings; then those; then the calls
-- Reply: 'lost'; or the clock, whether the store is guarded, the signals, and for each call one of: a list;
--        the length of a list, followed by its items; the code of a refusal; '!' and an error; '?' and the
--        questions that it needs answered
local db, partition, facts = require('db'), require('partition'), require('facts')

local batch = {}
local SHORT = 8 -- Redis takes longer to send a list than Lua to copy this many items.

-- Puts into words a call's failure, its questions or its refusal.
local function describe(ok, outcome)
  local needed = facts.needed
  facts.needed = false
  if not ok then
    return '!' .. tostring(type(outcome) == 'table' and outcome.err or outcome) .. ' (the last command was ' .. db.blame() .. ')'
  end
  return needed and '?' .. table.concat(needed, '\n') or tostring(outcome or '!it returned nothing')
end

local function run(work, commit, rollBack)
  if not partition.intact(partition.guarded) then
    return nil
  end
  local ARGV, pcall, type, unpack = ARGV, pcall, type, unpack
  local replies, size, at, call = { 0, partition.guarded, false, nil, nil, nil, nil, nil }, 3, 7, 0
  while ARGV[at] do
    local calls, args, known = ARGV[at] + 0, ARGV[at + 1] + 0, ARGV[at + 2] + 0
    facts.known = known > 0 and {}
    for i = at + 3, at + 2 + known, 2 do
      facts.known[ARGV[i]] = ARGV[i + 1]
    end
    at = at + 3 + known
    for index = call + 1, call + calls do
      partition.call = index
      local ok, reply = pcall(work, unpack(ARGV, at, at + args - 1))
      local length = ok and not facts.needed and type(reply) == 'table' and #reply
      if length and commit then
        local failure
        ok, failure = pcall(commit)
        if not ok then
          length, reply = false, failure
        end
      end

      at, size = at + args, size + 1
      if not length then
        replies[size] = describe(ok, reply)
        if rollBack then
          rollBack()
        end
      elseif length > SHORT then
        replies[size] = reply
      else
        replies[size] = length
        for i = 1, length do
          replies[size + i] = reply[i] or false
        end
        size = size + length
      end
    end
    call = call + calls
  end
  replies[1] = partition.version()
  return replies
end

function batch.read(work)
  return run(work) or 'lost'
end

-- Answers another partition's questions. See facts.lua.
function batch.answer(question)
  return batch.read(function(a, b)
    return { question(a, b) }
  end)
end

function batch.write(work)
  local replies = run(work, partition.commit, partition.rollBack)
  if replies then
    replies[3] = partition.finish()
    replies[1] = partition.version()
  end
  return replies or 'lost'
end

return batch
