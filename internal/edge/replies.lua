-- Idempotency records: the first reply to each token, for an hour. They carry their own expiry, because
-- the embedded store's journal cannot keep a TTL.
local db, partition = require('db'), require('partition')

local replies = {}
local LIFETIME = 3600 * 1000000

function replies.recall(token)
  local stored = db.read('HGET', keys.replies, token)
  if not stored or (db.read('ZSCORE', keys.expiries, token) or 0) + 0 <= partition.now() then
    return nil
  end
  local has, count, version, changed = string.match(stored, '^(%d) (%d+) (%d+) (%d) ')
  if has then -- Format 1 wrote it.
    return { version, changed, 2 * count + has, 0 }
  end
  return { string.match(stored, '^(.-)\n(.-)\n(.-)\n(.*)$') }
end

-- Stores a reply of change.apply. Its version and its states can be text.
function replies.remember(token, reply)
  local stored = string.format('%d\n%d\n%s\n%s', reply[1], reply[2], reply[3], reply[4] or '0')
  db.write('ZADD', keys.expiries, partition.digits(partition.now() + LIFETIME), token)
  db.write('HSET', keys.replies, token, stored)
end

-- Args:  the most to remove
-- Reply: how many expired records were removed
-- Cost:  the records removed
function replies.expire(limit)
  local tokens = db.read('ZRANGEBYSCORE', keys.expiries, '-inf', partition.digits(partition.now()), 'LIMIT', 0, limit)
  if #tokens > 0 then
    db.write('HDEL', keys.replies, unpack(tokens))
    db.write('ZREM', keys.expiries, unpack(tokens))
  end
  return { #tokens }
end

return replies
