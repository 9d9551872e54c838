-- Users' names and pictures.
local db = require('db')

local cards = {}

-- Sets a user's field by an update: '' keeps it, '=' clears it, and otherwise the value follows the '='.
-- Reports whether that changes it.
local function set(hash, user, update)
  local value = string.sub(update, 2)
  if update == '' or (db.read('HGET', hash, user) or '') == value then
    return false
  elseif value == '' then
    db.write('HDEL', hash, user)
  else
    db.write('HSET', hash, user, value)
  end
  return true
end

-- Applies updates to a user's name and picture, and reports whether either changed.
function cards.set(user, name, avatar)
  local renamed, pictured = set(keys.names, user, name), set(keys.avatars, user, avatar)
  return renamed or pictured
end

function cards.marked(entity)
  if entity.isUser then
    cards.set(entity.id, '=', '=')
  end
end

-- Args:  users
-- Reply: their names, their avatars, their records
-- Cost:  constant for each user
function cards.read(...)
  local records, refs = require('records'), { ... }
  for i, user in ipairs(refs) do
    refs[i] = records.USER .. user
  end
  return { db.read('HMGET', keys.names, ...), db.read('HMGET', keys.avatars, ...), records.stored(unpack(refs)) }
end

return cards
