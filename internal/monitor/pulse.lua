-- All that an instance needs to hear regularly of a partition, in one call.
local partition, relay, jobs = require('partition'), require('relay'), require('jobs')

local pulse = {}

-- Args:  for each queue of jobs, its key and the highest score that is due
-- Reply: the clock; the repair flag and its cause, or nil; the relay's backlog; then whether each queue
--        has a job that is due
-- Cost:  logarithmic for each queue, and for each destination that has messages
function pulse.read(...)
  if not partition.intact(true) then
    return 'lost'
  end
  local reply, words = { partition.version(), partition.get('repair'), partition.damaged and partition.get('cause'), relay.backlog() }, { ... }
  for i = 1, #words, 2 do
    -- A queue that cannot be read is given to its worker, which reports that.
    local ok, due = pcall(jobs.hasDue, words[i], words[i + 1])
    reply[4 + (i + 1) / 2] = (due or not ok) and 1 or 0
  end
  return reply
end

-- Lowers the repair flag, unless it has been raised again since it was read.
function pulse.lowerFlag(stamp)
  if partition.get('repair') == stamp then
    require('db').write('HDEL', keys.meta, 'repair', 'cause')
    partition.set('quiet', partition.tick())
    partition.set('repair', false)
  end
  return {}
end

-- Stores the number of events that this instance keeps, and replies with the one before or nil.
function pulse.noteRetention(events)
  local before = partition.get('retention')
  partition.set('retention', events)
  return { before }
end

return pulse
