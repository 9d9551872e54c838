-- Removes delivered messages from the outbox, and reads the first ones for a destination. It runs as a write so
-- that, when replicas are awaited, no message leaves before they hold it.
--
-- Args:  the destination; the messages wanted; the destination's position, or '0'; the delivered messages
-- Reply: the clock; the messages
-- Cost:  the messages
return run(function(_, first, last)
  local to, limit, position = ARGV[first], ARGV[first + 1], tonumber(ARGV[first + 2])
  if position > clock then -- The destination has seen a stamp that this partition never gave.
    changedFields.repair, changedFields.cause = tick(position), 'a failover or a restore lost messages between partitions'
  end
  if last > first + 2 then
    call('ZREM', OUTBOX, unpack(ARGV, first + 3, last))
  end
  return { clock, unpack(limit ~= '0' and call('ZRANGEBYSCORE', OUTBOX, to, to, 'LIMIT', '0', limit) or {}) }
end)
