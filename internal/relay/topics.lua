-- What a partition holds on another's word. A topic is a kind of edge, or the name of a part's module.
local db, kinds = require('db'), require('kinds')

local topics = {}

function topics.find(topic)
  if kinds.get(topic) then
    return require('mirror')
  end
  for _, name in ipairs(kinds.parts()) do
    if name == topic and require(name).hold then
      return require(name)
    end
  end
  error('a message has the unknown topic ' .. topic .. '; a newer socialsvc wrote it, or the outbox is damaged')
end

-- Compares what is held with the truth, as it was when the message was sent. Every earlier message
-- has arrived and no later one has, so a difference is damage. It is filed under the note, and
-- repaired if the note starts with 'repair'.
function topics.judge(topic, user, ref, truth, from, note)
  local module = topics.find(topic)
  local found = module.held(topic, user, ref)
  -- Format 1 sent a score as its server printed it.
  if found == truth or kinds.get(topic) and tonumber(found) and tonumber(found) == tonumber(truth) then
    return
  end
  db.write('HSET', keys.findings, note, found .. '\t' .. truth)
  if string.sub(note, 1, 6) == 'repair' then
    module.hold(topic, user, ref, truth, from, note)
  end
end

-- Takes the finding under a note: what was held, a tab and the truth; or nil if they agreed.
function topics.finding(note)
  local finding = db.read('HGET', keys.findings, note)
  if finding then
    db.write('HDEL', keys.findings, note)
  end
  return { finding }
end

return topics
