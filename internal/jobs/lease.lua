-- Takes, renews or ends a lease, unless another holder has it. A lease is its holder and the end of its term.
--
-- Keys:  the leases
-- Args:  the lease's name; the holder; the term in microseconds; whether to end it instead
-- Reply: whether the holder had it or got it
-- Cost:  constant
return run(function(keys, first, last)
  local leases, name, holder, term, ending = keys[1], arguments(first, last)
  local present, ends = string.match(call('HGET', leases, name) or '', '^(.*) (%d+)$')
  local left = (ends or 0) - now()
  -- More than a term is left only if the clock has stepped back, and that must not stall the work.
  if present ~= holder and left > 0 and left <= tonumber(term) then
    return { 0 }
  elseif ending then
    call('HDEL', leases, name)
  else
    call('HSET', leases, name, holder .. ' ' .. format('%d', now() + term))
  end
  return { 1 }
end)
