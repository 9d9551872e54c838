-- How far the delivery of webhooks has got.
local db, leases = require('db'), require('leases')

local webhook = {}

-- Args:  the lease and its holder; the cursor to store, or ''
-- Reply: whether it holds the lease, and if so the cursor that was stored or nil
function webhook.position(lease, holder, cursor)
  if not leases.holds(lease, holder) then
    return { 0, false }
  elseif cursor ~= '' then
    db.write('HSET', keys.webhook, 'cursor', cursor)
  end
  return { 1, db.read('HGET', keys.webhook, 'cursor') }
end

return webhook
