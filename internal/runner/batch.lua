-- The end of every script: runs the calls of a batch, each whole or not at all.
--
-- Keys:  the meta hash and the absent key. Every other key is in their slot, and is built by `keys`
-- Args:  the header of partition.lua; then for each call its function as MODULE.NAME, the number of
--        its arguments, and those. The name '=' gives the next call its facts, as questions and
--        answers, and a name after '?' is a question from another partition
-- Reply: 'lost'; or the clock, whether the store is guarded, the signals, and for each call a list,
--        the code of a refusal, '!' and an error, or '?' and the questions that it needs answered
local partition, facts = require('partition'), require('facts')
if not partition.intact(partition.guarded) then
  return 'lost'
end

local ARGV, pcall, unpack = ARGV, pcall, unpack
local functions = {}

local function find(name)
  local question, module, member = string.match(name, '^(%??)([%w_]+)%.(.+)$')
  local found = require(module)[member]
  functions[name] = question == '' and found or function(...)
    return { found(...) }
  end
  return functions[name]
end

local function run(name, first, last)
  local reply = (functions[name] or find(name))(unpack(ARGV, first, last))
  if facts.needed then
    return '?' .. table.concat(facts.needed, '\n')
  elseif type(reply) == 'table' then
    partition.commit()
  end
  return reply
end

local replies, size, at, words = { 0, partition.guarded, false }, 3, 7, #ARGV
while at <= words do
  local name, last = ARGV[at], at + 1 + ARGV[at + 1]
  if name == '=' then
    facts.known = {}
    for i = at + 2, last, 2 do
      facts.known[ARGV[i]] = ARGV[i + 1]
    end
  else
    size = size + 1
    partition.call = size - 3
    local ok, reply = pcall(run, name, at + 2, last)
    if not ok or type(reply) ~= 'table' then
      partition.rollBack()
    end
    replies[size] = ok and reply or '!' .. tostring(type(reply) == 'table' and reply.err or reply)
    facts.known, facts.needed = false, false
  end
  at = last + 1
end
replies[3] = partition.finish()
replies[1] = partition.version()
return replies
