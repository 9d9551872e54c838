-- The hooks of notifications. A new edge is only noted here, and a batch's notes go into the queue as
-- one member, so a like pays for no call of its own. dispatch.lua takes them to the inboxes.
local db, partition = require('db'), require('partition')

local news = {}
local acts, wasIdle = nil, false

-- The count of notes is kept as a field of the partition, so that a call which is rolled back takes its
-- notes with it. The field is never stored.
local function enqueue()
  local count = partition.get('noted')
  partition.set('noted', false)
  if count then
    db.write('ZADD', keys.queue, partition.digits(partition.version()), table.concat(acts, '\n', 1, count))
    if wasIdle then
      require('jobs').wake('notifications')
    end
  end
end

-- An act is the row's type, who gets it, the entity, the actor and the edge's time.
function news.linked(edge, reason)
  local entity, what = edge.entity, edge.kind.name
  local user, actor = entity.owner, edge.user
  if edge.quiet or user == '' or user == actor or what ~= 'like' and not entity.isUser then
    return
  elseif reason == 'accepted' then
    what, user, actor = reason, edge.user, entity.id
  end
  local count = 1
  if acts then
    count = (partition.get('noted') or 0) + 1
  else
    wasIdle = db.read('ZCARD', keys.queue) == 0
    acts = {}
    partition.atEnd(enqueue)
  end
  acts[count] = what .. '\t' .. user .. '\t' .. entity.ref .. '\t' .. actor .. '\t' .. edge.stamp
  partition.set('noted', count)
end

-- Has the acts that are now in the queue confirmed before they are sent, since some may be of what is going.
local function doubt()
  partition.set('doubted', partition.digits(partition.version()))
end

-- A deletion erases its user from the rows that its edges lead to, and the acceptances that it gave.
function news.unlinked(edge, reason)
  if reason ~= 'deletion' then
    return
  end
  local entity, kind, send = edge.entity, edge.kind.name, require('delivery').send
  doubt()
  if entity.marker ~= '' then
    if kind == 'follow' and entity.isUser and partition.uses('request') then
      send(edge.away, edge.user, 'accepted ' .. entity.ref, 'drop')
    end
  elseif kind == 'like' and entity.owner ~= '' then
    send(entity.ownerHome, entity.owner, 'like ' .. entity.ref, 'forget\2' .. edge.user)
  elseif entity.isUser then
    local day = kind == 'follow' and partition.digits(math.floor(edge.score / 86400000000)) or ''
    send(entity.ownerHome, entity.owner, kind .. ' ' .. day, 'forget\2' .. edge.user)
  end
end

function news.marked(entity)
  if entity.isUser then
    doubt()
    require('rows').erase(entity.id)
  end
end

function news.owned(entity, former, formerHome)
  if former ~= '' then
    doubt()
    require('delivery').send(formerHome, former, 'like ' .. entity.ref, 'drop')
  end
end

function news.hold(_, user, key, message)
  require('delivery').receive(user, key, message)
end

return news
