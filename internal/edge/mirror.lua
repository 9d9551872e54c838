-- The relay's topic for every kind of edge. The value is the mirror's score.
local db = require('db')

local mirror = {}

local function placeOf(kind, user, ref)
  local code, id = string.match(ref, '^(%d+):(.*)$')
  return keys.mirror(kind, user, code), id
end

-- Servers differ in how they print a score.
local function exact(score)
  return score and string.format('%d', score + 0) or ''
end

function mirror.truth(kind, user, ref)
  return exact(db.read('ZSCORE', keys.home(kind, ref), user))
end

function mirror.held(kind, user, ref)
  return exact(db.read('ZSCORE', placeOf(kind, user, ref)))
end

function mirror.hold(kind, user, ref, score)
  local list, id = placeOf(kind, user, ref)
  if score == '' then
    db.write('ZREM', list, id)
  else
    db.write('ZADD', list, score, id)
  end
  return id
end

return mirror
