-- The hooks of notifications. A batch's new edges of one kind go into the queue as one member, so a like
-- pays for no call of its own. dispatch.lua takes them to the inboxes.
local db, partition = require('db'), require('partition')

local news = {}

-- An act is the row's type, who gets it, the entity, the actor and the edge's time.
local function enqueue(edges, wasIdle)
  local acts, size, first, kind = {}, 0, nil, edges[1].kind.name
  for i = 1, #edges do
    local edge = edges[i]
    local entity = edge.entity
    local what, user, actor = kind, entity.owner, edge.user
    if edge.score and user ~= '' and user ~= actor and not edge.quiet then
      if edge.reason == 'accepted' then
        what, user, actor = 'accepted', actor, entity.id
      end
      size, first = size + 1, first or edge.stamp
      acts[size] = what .. '\t' .. user .. '\t' .. entity.ref .. '\t' .. actor .. '\t' .. edge.stamp
    end
  end
  if first then
    db.call('ZADD', keys.queue, first, table.concat(acts, '\n'))
    if wasIdle then
      require('jobs').wake('notifications')
    end
  end
end

function news.batch(first)
  if first.kind.name == 'like' or first.entity.isUser then
    local wasIdle = db.read('ZCARD', keys.queue) == 0
    return function(_, edges)
      enqueue(edges, wasIdle)
    end
  end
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
