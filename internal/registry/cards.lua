-- Users' names and pictures.
local db = require('db')

local cards = {}

-- Sets a user's 'names' or 'avatars' field by an update: '' keeps it, '=' clears it, and otherwise the
-- value follows the '='. Reports whether that changes it.
function cards.set(hash, user, update)
  local value = string.sub(update, 2)
  if update == '' or (db.read('HGET', keys[hash], user) or '') == value then
    return false
  elseif value == '' then
    db.write('HDEL', keys[hash], user)
  else
    db.write('HSET', keys[hash], user, value)
  end
  return true
end

function cards.marked(entity)
  if entity.isUser then
    cards.set('names', entity.id, '=')
    cards.set('avatars', entity.id, '=')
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
