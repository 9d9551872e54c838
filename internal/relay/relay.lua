-- The two ends of a route between partitions. See outbox.post for a message.
local db, partition = require('db'), require('partition')

local relay = {}
local MESSAGE = '^(%d+)\t(%d+)\t([^\t]*)\t([^\t]*)\t([^\t]*)\t([^\t]*)\t(.*)$'
local LOST = 'a failover or a restore lost messages between partitions'

local function apply(from, topic, user, ref, value, note)
  local topics = require('topics')
  if note ~= '' and note ~= 'quiet' then
    return topics.judge(topic, user, ref, value, from, note)
  end
  local id = topics.find(topic).hold(topic, user, ref, value, from, note)
  local kinds = require('kinds')
  local kind = kinds.get(topic)
  local mirrored = kind and kind.forbids and value ~= '' and kinds.rules(kind).mirrored
  if mirrored then
    mirrored(user, id, from, note == 'quiet')
  end
end

-- Applies messages, each in one step with the position that it reaches. Replays and rival relays
-- therefore change nothing.
--
-- Args:  the source; whether the messages come from the head of its outbox; each message
-- Reply: the position. Messages that are not from the head wait for any that came before them
-- Cost:  logarithmic for each message
function relay.receive(from, fromHead, ...)
  local field = 'got:' .. from
  local position = partition.get(field) or '0'
  for _, message in ipairs({ ... }) do
    local stamp, previous, topic, user, ref, value, note = string.match(message, MESSAGE)
    if not stamp then
      error('the outbox of partition ' .. from .. ' has a damaged message')
    elseif tonumber(stamp) > tonumber(position) then
      if previous ~= position and fromHead == '' then
        break
      elseif previous ~= position then
        partition.flag(LOST)
      end
      if topic ~= 'ping' then
        apply(from, topic, user, ref, value, note)
      end
      position = stamp
      partition.set(field, position)
      partition.commit()
    end
  end
  return { position }
end

-- Removes delivered messages from the outbox.
function relay.forget(...)
  db.write('ZREM', keys.outbox, ...)
  return {}
end

-- Removes delivered messages, or else reads the first ones for a destination. It runs as a write so
-- that, when replicas are awaited, no message leaves before they hold it.
--
-- Args:  the destination; the messages wanted; the destination's position, or '0'; the delivered
-- Reply: the clock, the messages
-- Cost:  the messages
function relay.take(to, limit, position, ...)
  -- The destination has seen a stamp that this partition never gave.
  if tonumber(position) > partition.version() then
    partition.flag(LOST, tonumber(position))
  end
  if select('#', ...) > 0 then
    relay.forget(...)
    partition.commit()
  end
  return { partition.version(), limit ~= '0' and db.read('ZRANGEBYSCORE', keys.outbox, to, to, 'LIMIT', 0, limit) or {} }
end

-- Reply: how many messages wait; then each destination that has any, and the stamp of its oldest
-- Cost:  logarithmic for each such destination
function relay.backlog()
  local reply, after = { db.read('ZCARD', keys.outbox) }, '-inf'
  while reply[1] > 0 do
    local head = db.read('ZRANGEBYSCORE', keys.outbox, after, '+inf', 'WITHSCORES', 'LIMIT', 0, 1)
    if #head == 0 then
      break
    end
    reply[#reply + 1] = head[2]
    reply[#reply + 1] = string.match(head[1], '^%d*')
    after = '(' .. head[2]
  end
  return reply
end

return relay
