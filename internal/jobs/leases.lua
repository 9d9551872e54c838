-- Leases, by which instances share background work. Each is its holder and the end of its term, under
-- a digest of its name, so that none keeps a deleted user's id.
local db, partition = require('db'), require('partition')

local leases = { TERM = 6 * 1000000 }

local function holderOf(name)
  local holder, ends = string.match(db.read('HGET', keys.leases, redis.sha1hex(name)) or '', '^(.*) (%d+)$')
  local left = (ends or 0) - partition.now()
  -- More than a term is left only if the clock has stepped back, and that must not stall the work.
  return holder, left > 0 and left <= leases.TERM
end

local function grant(name, holder, term)
  db.write('HSET', keys.leases, redis.sha1hex(name), holder .. ' ' .. partition.digits(partition.now() + term))
end

-- Reports whether a holder still has a lease. A job can fence its own writes with it.
function leases.holds(name, holder)
  return holderOf(name) == holder
end

-- Takes a lease that is free, and replies whether it did.
function leases.take(name, holder)
  local _, taken = holderOf(name)
  if not taken then
    grant(name, holder, leases.TERM)
  end
  return { taken and 0 or 1 }
end

-- Gives a lease that is held a new term in microseconds, or with '0' ends it. Replies whether it was held.
function leases.keep(name, holder, term)
  if not leases.holds(name, holder) then
    return { 0 }
  elseif term == '0' then
    db.write('HDEL', keys.leases, redis.sha1hex(name))
  else
    grant(name, holder, term)
  end
  return { 1 }
end

return leases
