-- The steps of a check that any kind of edge needs. Each judges one thing atomically, so live traffic
-- raises no false alarm.
local partition = require('partition')

local verify = {}

-- Has the partition `to` judge what it holds under a topic against the truth here.
function verify.probe(to, topic, user, ref, note)
  local topics = require('topics')
  local truth = topics.find(topic).truth(topic, user, ref)
  if to == partition.index then
    topics.judge(topic, user, ref, truth, to, note)
  else
    require('outbox').post(to, topic, user, ref, truth, note)
  end
  return {}
end

-- Sends a message with no content, so that a loss on the route is flagged now rather than later.
function verify.ping(to)
  require('outbox').post(to, 'ping', '', '', '')
  return {}
end

-- Replies whether an edge of a rare kind stands beside its partner, or is not looked for. A repair removes
-- the first, and has the partition look.
function verify.rare(kind, user, away, ref, repair)
  local pair, entity = require('pair'), require('records').get(ref)
  local overlooked = not partition.uses(kind)
  partition.use(kind)
  local edge = pair.find(kind, user, away, entity, true)
  local doubled = edge.score and edge.kind.partner and pair.find(edge.kind.partner, user, away, entity, true).score
  local reply = { doubled and 1 or 0, overlooked and edge.score and 1 or 0 }
  if repair == '' then
    partition.rollBack()
  elseif doubled then
    pair.unlink(edge)
  end
  return reply
end

-- Replies whether a key has another type than the one whose length this command gives.
function verify.isMistyped(length, key)
  local reply = redis.pcall(length, key)
  if type(reply) == 'table' and not string.find(reply.err, 'WRONGTYPE', 1, true) then
    error(reply.err)
  end
  return { type(reply) == 'table' and 1 or 0 }
end

return verify
