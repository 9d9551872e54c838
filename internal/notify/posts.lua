-- The app's own notifications. They have no edges, so their rows hold their actors.
local db, partition, facts = require('db'), require('partition'), require('facts')
local records, rows = require('records'), require('rows')

local posts = {}
local MAX_ACTORS = 100

-- A question for an entity's partition: the code that refuses it, or else when it was last restored.
function posts.standing(ref)
  local entity = records.get(ref)
  if entity.marker ~= '' then
    return 'deleted'
  elseif not entity.stored and require('settings').registeredOnly then
    return 'not_found'
  end
  return entity.restored ~= '' and entity.restored or '0'
end

local function isUnread(user, row)
  local mark = rows.mark(user)
  for _, line in ipairs(row) do
    if tonumber(line.stamp) > mark and line.posted ~= '0' and not rows.isSilenced(user, line.actor)
      and records.get(records.USER .. line.actor).marker == '' then
      return true
    end
  end
  return false
end

-- Reports whether it changed the row. What was stored before the restore of the actor or the entity is void.
local function add(user, key, actor, actorSince, entitySince, logged)
  local field = user .. '\t' .. key
  local stored = db.read('HGET', keys.rows, field)
  local all, row, earlier = rows.parse(stored), rows.parse(false), nil
  for i, line in ipairs(all) do
    local at = rows.storedAt(line)
    if line.actor ~= actor then
      row[#row + 1] = at >= entitySince and line or nil
    elseif at >= math.max(actorSince, entitySince) then
      if line.posted ~= '0' then
        return false
      end
      earlier = #all - i < rows.REMEMBERED and line.stamp or nil
    end
  end

  local stamp, announces = partition.tick(math.max(actorSince, entitySince)), not earlier and logged and not isUnread(user, row)
  row[#row + 1] = { actor = actor, stamp = earlier or stamp, posted = stamp }
  if #row > MAX_ACTORS then
    table.remove(row, 1)
  end
  if earlier then
    db.write('HSET', keys.rows, field, rows.format(row))
  else
    local file, store = rows.filing()
    file(user, key, field, rows.format(row), stamp, not stored)
    store()
  end
  if announces then
    rows.announce(user, key, actor)
  end
  return true
end

-- Args:  the user; the row's key; the actor; the partitions of the actor and of the entity; whether to log;
--        the idempotency token or ''
-- Reply: whether it changed anything. A refusal is followed by a space and what it is about, as TYPE:ID
-- Cost:  the row's actors
function posts.add(user, key, actor, actorHome, entityHome, logged, token)
  local earlier = token ~= '' and require('replies').recall(token)
  if earlier then
    return earlier
  end
  local refs, since = { records.USER .. user, records.USER .. actor, (select(2, rows.entityOf(user, key))) }, {}
  for i, home in ipairs({ partition.index, actorHome, entityHome }) do
    local answer = facts.ask(home, 'posts.standing', posts.standing, refs[i], '')
    if answer == 'deleted' or answer == 'not_found' then
      return answer .. ' ' .. refs[i]
    end
    since[i] = answer ~= '' and tonumber(answer) or 0
  end
  local changed = actor ~= user and not rows.isSilenced(user, actor) and add(user, key, actor, since[2], since[3], logged ~= '')
  local reply = { changed and 1 or 0, 0, '', '' }
  if token ~= '' then
    require('replies').remember(token, reply)
  end
  return reply
end

-- Takes an actor's notification back. Its line stays, so that posting it again makes no news.
--
-- Args:  the user; the row's key; the actor; its partition
-- Reply: whether it changed anything
function posts.remove(user, key, actor, actorHome)
  local field = user .. '\t' .. key
  local row = rows.parse(db.read('HGET', keys.rows, field))
  for _, line in ipairs(row) do
    if line.actor == actor and line.posted ~= '0' then
      local since = facts.ask(actorHome, 'posts.standing', posts.standing, records.USER .. actor, '')
      local showed = string.find(since, '^%d+$') and rows.storedAt(line) >= tonumber(since)
      line.posted = '0'
      db.write('HSET', keys.rows, field, rows.format(row))
      return { showed and 1 or 0 }
    end
  end
  return { 0 }
end

return posts
