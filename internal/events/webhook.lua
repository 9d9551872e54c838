-- How far the delivery of webhooks has got: the cursor after what the receiver has accepted, and the
-- cursor after the batch that is being sent, by which any instance can send that very batch again.
local db, leases = require('db'), require('leases')

local webhook = {}

-- Args:  the lease and its holder
-- Reply: whether it holds the lease; the two cursors, each nil or '' if there is none
function webhook.load(lease, holder)
  return { leases.holds(lease, holder) and 1 or 0, unpack(db.read('HMGET', keys.webhook, 'cursor', 'sending')) }
end

-- Args:  the lease and its holder; the two cursors, each '' if there is none
-- Reply: whether it holds the lease, without which nothing is stored
function webhook.save(lease, holder, cursor, sending)
  if not leases.holds(lease, holder) then
    return { 0 }
  end
  db.write('HSET', keys.webhook, 'cursor', cursor, 'sending', sending)
  return { 1 }
end

return webhook
