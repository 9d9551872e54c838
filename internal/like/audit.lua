-- What check needs to compare an owner's likes received with its credits.
local db, records = require('db'), require('records')

local audit = {}

local function creditsOf(fields)
  return #fields > 0 and db.read('HMGET', keys.credits, unpack(fields)) or {}
end

-- Args:  the owner; the TYPE:ID to start after, or ''; how many
-- Reply: the stored sum; that many of its credits' fields; their counts
function audit.page(owner, after, limit)
  local fields = records.owned(owner, after, limit)
  return { db.read('HGET', keys.received, owner) or '0', fields, creditsOf(fields) }
end

-- Args:  the owner; fields of its credits
-- Reply: the stored sum; their counts
function audit.some(owner, ...)
  return { db.read('HGET', keys.received, owner) or '0', creditsOf({ ... }) }
end

-- Takes from an owner's sum what it has in excess of its credits. Traffic moves both alike, so the excess
-- is what it was when it was measured.
function audit.correct(owner, excess)
  local stored = tonumber(db.read('HGET', keys.received, owner) or '0') or 0
  db.write('HSET', keys.received, owner, string.format('%d', stored - excess))
  return {}
end

return audit
