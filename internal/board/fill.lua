-- Fills in the boards that format 1 did not keep. Beside the job, its queue holds where the walk stands.
local db = require('db')

local fill = {}

-- Args:  the time; subjects, as windows.lua has them
-- Cost:  as windows.recount
function fill.rank(now, ...)
  for _, subject in ipairs({ ... }) do
    require('board').rank(string.match(subject, '^([^:]*):(.*)$'))
  end
  return require('windows').recount(now, ...)
end

-- Replaces one note of progress by the next, unless a rival has finished the job.
function fill.note(before, after)
  if db.read('ZCARD', keys.fill) > 0 then
    db.write('ZREM', keys.fill, before)
    db.write('ZADD', keys.fill, 0, after)
  end
  return {}
end

-- Reply: the job and its notes, which are one for each server
function fill.notes()
  return db.read('ZRANGE', keys.fill, 0, -1)
end

function fill.finish()
  for _, member in ipairs(fill.notes()) do
    db.write('ZREM', keys.fill, member)
  end
  return {}
end

return fill
