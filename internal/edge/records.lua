-- What the backend has said of each entity. A record is the deletion marker, the owner's partition and
-- the owner, joined by tabs; then, if any is set, the access, the end of a suspension and the time of
-- its last restore.
local db, partition = require('db'), require('partition')
local USER_TYPE = require('settings').userType

local records = { USER = USER_TYPE .. ':' }
local byte, match = string.byte, string.match

-- Describes the entity TYPE:ID from its stored record, or false for none. What it lacks is ''. Its
-- access is an entity's audience, or 'private' for a user. A user owns itself.
function records.parse(ref, stored)
  local code, id = match(ref, '^(%d+):(.*)')
  local marker, ownerHome, owner, access, suspension, restored = '', '', '', '', '', ''
  if stored then
    ownerHome, owner = match(stored, '^\t(%d*)\t([^\t]*)$') -- Most have no more than that.
    if not owner then
      marker, ownerHome, owner, access, suspension, restored = match(stored, '^([^\t]*)\t([^\t]*)\t([^\t]*)\t?([^\t]*)\t?([^\t]*)\t?(.*)')
    end
  end
  local isUser = code == USER_TYPE
  return {
    ref = ref, type = code, id = id, isUser = isUser, stored = stored, marker = marker, access = access,
    suspension = suspension, restored = restored, owner = isUser and id or owner, ownerHome = isUser and partition.index or ownerHome,
  }
end

function records.get(ref)
  return records.parse(ref, db.read('HGET', keys.records, ref))
end

-- Returns the stored records of some entities, false for each that has none.
function records.stored(...)
  return db.read('HMGET', keys.records, ...)
end

-- Stores a record, and reports whether that changes it.
function records.put(entity)
  local stored = entity.marker .. '\t' .. (entity.isUser and '\t' or entity.ownerHome .. '\t' .. entity.owner)
  if entity.access ~= '' or entity.suspension ~= '' or entity.restored ~= '' then
    stored = stored .. '\t' .. entity.access .. '\t' .. entity.suspension .. '\t' .. entity.restored
  end
  if stored == entity.stored then
    return false
  end
  db.write('HSET', keys.records, entity.ref, stored)
  return true
end

function records.drop(ref)
  db.write('HDEL', keys.records, ref)
end

-- Returns what a stored record says: 0 unknown, 1 registered, 2 deleted. See Status in record.go.
function records.status(stored)
  return not stored and 0 or byte(stored) == 9 and 1 or 2
end

-- A question for a user's partition.
function records.isRegistered(user)
  return db.read('HGET', keys.records, records.USER .. user) and 'yes' or 'no'
end

-- Lists, as OWNER tab TYPE:ID, up to `limit` of a user's entities from the one after a TYPE:ID or ''.
function records.owned(user, after, limit)
  return db.read('ZRANGEBYLEX', keys.owned, '(' .. user .. '\t' .. after, '(' .. user .. '\n', 'LIMIT', 0, limit)
end

return records
