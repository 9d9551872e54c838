-- Likes received. An owner's partition has a credit for each entity that it owns, which is that entity's
-- count of likes, and the sum of its credits. Likes of a user itself are not credits.
local db, partition = require('db'), require('partition')

local credit = {}

local function likesOf(ref)
  return partition.digits(db.read('ZCARD', keys.home('like', ref)))
end

-- Sets a credit; '' ends the ownership. The sum moves by the difference, so a repeat does nothing.
function credit.hold(_, owner, ref, count, _, note)
  local field = owner .. '\t' .. ref
  local before = db.read('HGET', keys.credits, field)
  if count == '' then
    db.write('HDEL', keys.credits, field)
    db.write('ZREM', keys.owned, field)
  else
    db.write('HSET', keys.credits, field, count)
    if not before or note and note ~= '' then
      db.write('ZADD', keys.owned, 0, field)
    end
  end
  local difference = (tonumber(count) or 0) - (tonumber(before or '') or 0)
  if difference ~= 0 then
    db.write('HINCRBY', keys.received, owner, partition.digits(difference))
  end
end

function credit.held(_, owner, ref)
  local field = owner .. '\t' .. ref
  local count, listed = db.read('HGET', keys.credits, field), db.read('ZSCORE', keys.owned, field)
  return (not count) == (not listed) and (count or '') or 'half a record'
end

function credit.truth(_, owner, ref)
  return require('records').get(ref).owner == owner and likesOf(ref) or ''
end

local function send(ownerHome, owner, ref, count)
  if ownerHome == partition.index then
    credit.hold(nil, owner, ref, count)
  else
    require('outbox').post(ownerHome, 'credit', owner, ref, count)
  end
end

local function post(edge)
  local entity = edge.entity
  if entity.ownerHome ~= partition.index and entity.owner ~= '' then
    require('outbox').post(entity.ownerHome, 'credit', entity.owner, entity.ref, edge.countText)
  end
end

credit.linked = require('settings').partitions > 1 and post or nil
credit.unlinked = credit.linked

-- Moves the credits that live here. Each was its entity's count before the batch, so none need be read.
local function move(edges)
  local words, size, here, call = {}, 0, partition.index, db.call
  for i = 1, #edges do
    local edge = edges[i]
    local entity, gain = edge.entity, edge.gain
    local owner = entity.owner
    if owner ~= '' and entity.ownerHome == here and gain ~= 0 then
      words[size + 1], words[size + 2], size = owner .. '\t' .. entity.ref, edge.countText, size + 2
      call('HINCRBY', keys.received, owner, gain == 1 and '1' or gain == -1 and '-1' or partition.digits(gain))
    end
  end
  if size > 0 then
    call('HSET', keys.credits, unpack(words))
  end
end

function credit.batch(first)
  if not first.entity.isUser then
    db.expect('HSET', keys.credits)
    db.expect('HINCRBY', keys.received)
    return move
  end
end

function credit.owned(entity, former, formerHome)
  if former ~= '' then
    send(formerHome, former, entity.ref, '')
  end
  if entity.owner ~= '' and entity.owner ~= former and entity.marker == '' then
    send(entity.ownerHome, entity.owner, entity.ref, likesOf(entity.ref))
  end
end

function credit.erased(entity)
  if entity.isUser then
    db.write('HDEL', keys.received, entity.id)
  end
end

return credit
