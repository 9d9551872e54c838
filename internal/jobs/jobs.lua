-- Queues of background work. A queue is a sorted set, and a job a member of it. The script that makes
-- work adds the job, and the script that finishes it removes the job, so none is lost or done twice.
local db, partition = require('db'), require('partition')

local jobs = {}

-- Has the calling instance start on a queue at once. Otherwise some instance does within seconds.
function jobs.wake(queue)
  partition.signal('job', queue)
end

-- Reports whether a queue has a job whose score is at most `due`.
function jobs.hasDue(key, due)
  return #db.read('ZRANGEBYSCORE', key, '-inf', due, 'LIMIT', 0, 1) > 0
end

-- Args:  the queue's name and key; the highest score that is due; the holder; whether its members are
--        separate jobs, and not the whole queue one
-- Reply: the job whose lease it took, or nothing
-- Cost:  up to 100 jobs looked at
function jobs.claim(queue, key, due, holder, separate)
  for _, member in ipairs(db.read('ZRANGEBYSCORE', key, '-inf', due, 'LIMIT', 0, separate ~= '' and 100 or 1)) do
    local job = separate ~= '' and member or ''
    if require('leases').take(queue .. '\t' .. job, holder)[1] == 1 then
      return { job }
    end
  end
  return {}
end

return jobs
