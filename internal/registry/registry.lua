-- The backend's PUTs. Each registers, or restores what was deleted, and applies updates as cards.set
-- takes them.
local db, partition, facts = require('db'), require('partition'), require('facts')
local kinds, records, marker = require('kinds'), require('records'), require('marker')

local registry = {}

-- Returns the record to update, which is fresh if it is being restored, or else a refusal.
local function admit(entity, restore)
  if entity.marker == '' then
    return entity
  elseif restore == '' then
    return nil, 'deleted'
  elseif db.read('ZSCORE', keys.running, entity.ref) then
    return nil, 'deletion_running'
  end
  local fresh = records.parse(entity.ref, false)
  fresh.restored = partition.tick()
  return fresh
end

local function updated(value, update)
  return update == '' and value or string.sub(update, 2)
end

-- Stores a record. A change of access has no event, so live connections are told quietly.
local function put(entity, accessChanged)
  local changed = records.put(entity)
  if changed then
    partition.tick()
  end
  if changed and accessChanged then
    require('log').touch(entity.ref)
  end
  return changed
end

-- Args:  the user; whether to restore; updates of its name, avatar, access and suspension
-- Reply: whether anything changed
-- Cost:  constant; a restore or a change of suspension posts one message to each partition
function registry.putUser(id, restore, name, avatar, access, suspension)
  local before = records.get(records.USER .. id)
  local copied, wasPrivate = marker.of(before), before.access
  local user, refusal = admit(before, restore)
  if not user then
    return refusal
  end
  user.access, user.suspension = updated(user.access, access), updated(user.suspension, suspension)
  local changed = put(user, user.access ~= wasPrivate)
  if marker.of(user) ~= copied then
    marker.post(user)
  end
  if access == '=' then
    kinds.tell('madePublic', user)
  end
  return { (require('cards').set(id, name, avatar) or changed) and 1 or 0 }
end

-- A question for a deleted user's partition.
function registry.wasPrivate(id)
  local user = records.get(records.USER .. id)
  return user.marker ~= '' and user.access == 'private' and 'yes' or 'no'
end

-- Args:  TYPE:ID; whether to restore; updates of its owner and audience; the new owner's partition or ''
-- Reply: whether anything changed, the owner, the audience
-- Cost:  constant
function registry.putEntity(ref, restore, owner, audience, ownerHome)
  local entity, refusal = admit(records.get(ref), restore)
  if not entity then
    return refusal
  elseif #owner > 1 and records.get(records.USER .. string.sub(owner, 2)).marker ~= '' then
    return 'owner_deleted'
  end
  local former, formerHome, before = entity.owner, entity.ownerHome, entity.access
  -- The deletion of a private owner has hidden it, though its job may not have come this far.
  if partition.guarded and before == '' and former ~= ''
    and facts.ask(formerHome, 'registry.wasPrivate', registry.wasPrivate, former, '') == 'yes' then
    entity.access = 'owner'
  end
  entity.access = updated(entity.access, audience)
  if owner ~= '' then
    entity.owner, entity.ownerHome = string.sub(owner, 2), ownerHome
  end
  local changed = put(entity, partition.guarded and (entity.access ~= before or entity.owner ~= former))
  if entity.owner ~= former then
    kinds.tell('owned', entity, former, formerHome)
  end
  return { changed and 1 or 0, entity.owner, entity.access }
end

return registry
