-- The steps of a deletion. Each but the first does nothing unless this partition has that very
-- deletion's marker, so a job that has fallen behind cannot harm what was restored.
local db, partition = require('db'), require('partition')
local kinds, records = require('kinds'), require('records')

local deletion = {}

-- Marks an entity as deleted, which refuses new edges, and lists the job that removes the rest. The
-- record keeps its owner for now, so that the owner's total falls as the edges go. A user's says whether
-- it was private until it is restored, which keeps what it owned hidden.
--
-- Args:  TYPE:ID; what to add to the marker
-- Reply: whether it was marked now, whether the job is running
-- Cost:  constant; for a user, one message to each partition
function deletion.begin(ref, suffix)
  local entity = records.get(ref)
  if entity.marker ~= '' then
    return { 0, db.read('ZSCORE', keys.running, ref) }
  end
  local stamp = partition.tick()
  entity.marker, entity.suspension = stamp .. suffix, ''
  records.put(entity)
  db.write('ZADD', keys.running, stamp, ref)
  require('log').quietly(stamp)
  kinds.tell('marked', entity)
  if entity.isUser then
    require('marker').post(entity)
  end
  require('jobs').wake('deletions')
  return { 1, 1 }
end

-- Reply: the record or nil, whether the job is running
function deletion.status(ref)
  return { records.stored(ref)[1], db.read('ZSCORE', keys.running, ref) }
end

-- Drops a job whose marker has been lost.
function deletion.abandon(ref)
  if records.get(ref).marker == '' then
    db.write('ZREM', keys.running, ref)
  end
  return {}
end

-- Args:  what is being deleted, as TYPE:ID; its marker; then the step's own
-- Reply: 1, or 0 if there is more to remove
-- Cost:  logarithmic in the size of each set
local function step(work)
  return function(ref, marker, ...)
    local subject = records.get(ref)
    if subject.marker ~= marker then
      return 'superseded'
    end
    return { work(subject, ...) and 1 or 0 }
  end
end

-- Removes an edge, or else whatever mirror is left of it.
deletion.edge = step(function(subject, kind, user, away, ref, quiet)
  local pair = require('pair')
  local edge = pair.find(kind, user, away, ref == subject.ref and subject or records.get(ref), quiet ~= '')
  if not edge.score then
    pair.setMirror(edge, '')
  end
  pair.unlink(edge, 'deletion')
  return true
end)

-- Takes an entity from an owner. What a private owner had given no audience stays hidden.
deletion.disown = step(function(_, ref, owner, ownerHome, wasPrivate)
  local entity = records.get(ref)
  if entity.owner == owner then
    entity.owner, entity.ownerHome = '', ''
    entity.access = entity.access == '' and wasPrivate ~= '' and 'owner' or entity.access
    records.put(entity)
  end
  kinds.tell('owned', entity, owner, ownerHome)
  return true
end)

-- Ends the job, if its lists are empty and it owns nothing.
deletion.finish = step(function(subject, ...)
  if db.call('EXISTS', ...) > 0 or subject.isUser and #records.owned(subject.id, '', 1) > 0 then
    return false
  end
  kinds.tell('erased', subject)
  db.write('ZREM', keys.running, subject.ref)
  return true
end)

return deletion
