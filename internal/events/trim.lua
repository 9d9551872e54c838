-- Removes the oldest events, but none that the follower has yet to read, and at most a thousand at a time.
--
-- Args:  the number of the last event to remove; its id, if it is to be kept as the floor
-- Reply: whether there are more to remove
-- Cost:  the events removed
return run(function(_, first, last)
  local number, floor = arguments(first, last)
  local followed = tonumber(string.match(getMeta('followed') or '', '-(%d+)%d%d%d%d$') or 0)
  local length, keep = call('XLEN', LOG), events - math.min(tonumber(number), followed)
  if length <= keep then
    return { 0 }
  end
  checkPermissions()
  call('XTRIM', LOG, 'MAXLEN', format('%d', math.max(keep, length - 1000)))
  changedFields.floor = floor or changedFields.floor
  return { length - keep > 1000 and 1 or 0 }
end)
