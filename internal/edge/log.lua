-- The partition's events.
local db, partition = require('db'), require('partition')
local RETENTION = require('settings').retention

local log = {}
local trimming = RETENTION == 0 -- Only serve has a retention.

-- Takes at most a thousand events at a time, so that a lower retention cannot stall Redis.
local function trim()
  local length = db.read('XLEN', keys.log)
  if length > RETENTION + 1 then
    db.write('XTRIM', keys.log, 'MAXLEN', partition.digits(math.max(RETENTION + 1, length - 1000)))
  end
end

-- Appends an event: its type, user, TYPE:ID, owner, count, reason and value, joined by tabs, with
-- empty ones left off the end. Its id is STAMP-NUMBER followed by the nonce, which tells it from an
-- event with the same stamp and number that a failover lost. The first entry only marks a position.
function log.append(stamp, event)
  local number = (partition.get('events') or 0) + 1
  if number == 1 and db.read('XLEN', keys.log) == 0 then
    db.write('XADD', keys.log, '1-' .. partition.nonce, 'e', '')
  elseif number > RETENTION and not trimming then
    db.expect('XTRIM', keys.log)
    trimming = true
    partition.atEnd(trim)
  end
  local id = string.format('%s-%d%s', stamp, number, partition.nonce)
  db.write('XADD', keys.log, id, 'e', event)
  partition.set('events', number)
  partition.set('last', id)
end

-- Notes a change that has no event, so that live connections read again what they watch.
function log.quietly(stamp)
  partition.set('quiet', stamp)
end

-- Args:  the id of the entry at a position, or '0-0' for the log's start; the entries wanted
-- Reply: the newest id; the stamp of the last change with no event; entries, from the one at the
--        position or, if that has gone, the first after it. No entries if it is the newest.
-- Cost:  the entries
function log.read(position, count)
  local last, entries = partition.get('last') or '0-0', {}
  if position ~= last and count ~= '0' then
    local streams = db.call('XREAD', 'COUNT', count, 'STREAMS', keys.log, string.match(position, '^%d+') .. '-0')
    entries = streams and streams[1] and streams[1][2] or {}
  end
  return { last, partition.get('quiet') or '0', entries }
end

return log
