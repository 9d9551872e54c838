-- The end of every script: runs the calls of a batch, each whole or not at all.
--
-- Keys:  the meta hash and the absent key. Every other key is in their slot, and is built by `keys`
-- Args:  the header of partition.lua; then for each call its function as MODULE.NAME, the number of
--        its arguments, and those. The name '=' gives the next call its facts, as questions and
--        answers, and a name after '?' is a question from another partition
-- Reply: 'lost'; or the clock, whether the store is guarded, the signals, and for each call a list,
--        the code of a refusal, '!' and an error, or '?' and the questions that it needs answered
local db, partition, facts = require('db'), require('partition'), require('facts')
if not partition.intact(partition.guarded) then
  return 'lost'
end

local ARGV, pcall, unpack = ARGV, pcall, unpack
local functions, commit, rollBack = {}, partition.commit, partition.rollBack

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
    reply = '?' .. table.concat(facts.needed, '\n')
    facts.needed = false
  end
  if commit and type(reply) == 'table' then
    commit()
  elseif commit then
    rollBack()
  end
  return reply
end

local function describe(name, failure)
  facts.needed = false
  if rollBack then
    rollBack()
  end
  return string.format('!%s (in %s, whose last key was %s)', tostring(type(failure) == 'table' and failure.err or failure), name, db.discard(true) or 'none')
end

local replies, size, at, words = { 0, partition.guarded, false }, 0, 7, #ARGV
while at <= words do
  local name, last = ARGV[at], at + 1 + ARGV[at + 1]
  if name == '=' then
    facts.known = {}
    for i = at + 2, last, 2 do
      facts.known[ARGV[i]] = ARGV[i + 1]
    end
  else
    size = size + 1
    partition.call = size
    local ok, reply = pcall(run, name, at + 2, last)
    replies[size + 3], facts.known = ok and reply or describe(name, reply), false
  end
  at = last + 1
end
replies[3] = commit and partition.finish() or false
replies[1] = partition.version()
return replies
