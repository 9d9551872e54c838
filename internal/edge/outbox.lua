-- Messages for other partitions. The relay delivers them.
local db, partition = require('db'), require('partition')

local outbox = {}

-- Queues a message that tells the partition `to` what to hold under a topic; '' means nothing. The
-- outbox is scored by destination and each member starts with a stamp, so each destination's are in
-- order. A message also names the one before it, which shows the destination what a failover lost.
function outbox.post(to, topic, user, ref, value, note)
  local stamp, sent = partition.tick(), 'sent:' .. to
  local message = table.concat({ stamp, partition.get(sent) or '0', topic, user, ref, value, note or '' }, '\t')
  db.write('ZADD', keys.outbox, to, message)
  partition.set(sent, stamp)
  partition.signal('message', to .. '\t' .. message)
end

return outbox
