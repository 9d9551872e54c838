-- Adds or removes a user's repost, and with it the entry in their timeline. Go has judged it.
--
-- Keys:  the repost's home and mirror; those of the user's timeline
-- Args:  after graph.Ends: 'add' or 'remove'; the access.Scope, unless it is ADD; the graph.View; the tap's Token; the
--        time, unless it is now; the reason, if someone else removes it; whether to log no event
-- Reply: whether it made an edge; the version; whether it changed anything; the view; whether the user has reposted; the
--        count. Or 'refused'
-- Cost:  logarithmic in the size of each set

-- Takes the timeline's keys. The entry is a plus sign and TYPE:ID, as graph.RepostEntry gives it.
local function list(edge, ...)
  local ends = edge.ends
  if ends.userPartition == 'here' then
    setListed(ends.user, '+' .. ends.ref, edge.score, ...)
  else
    post(ends.userPartition, 'published\t' .. ends.user .. '\t+' .. ends.ref .. '\t' .. (edge.score or '') .. '\t')
  end
end

return run(function(keys, first, last)
  local action, scope, view, token, time, reason, isQuiet = arguments(first + 6, last)
  local firstReply, isLate = recall(token)
  if firstReply then
    return firstReply
  end
  local edge = readEdge({ kind = 'repost' }, setEnds({}, unpack(ARGV, first, first + 5)), keys[1], keys[2])
  edge.isQuiet = isQuiet
  local wants, removes = not isLate and action == 'add', not isLate and action == 'remove'
  local adds = wants and not edge.score
  if scope and tonumber(scope) < (adds and ADD or wants and KEEP or UNDO) then
    return 'refused'
  end
  checkTimeline(unpack(keys, 3, 5))

  local stamp
  if adds then
    stamp = link(edge, time)
    noteUse('reposts')
  elseif removes and edge.score then
    stamp = unlink(edge, reason)
  elseif reason then -- A job may have found the edge in a mirror whose home was lost.
    tick()
    setMirror(edge, false)
  end
  if stamp or reason then
    list(edge, unpack(keys, 3, 5))
  end

  local reply = format('%d\t%s\t%d\t%s\t%d\t%d', adds and 1 or 0, stamp or format('%d', clock), stamp and 1 or 0, view or '0',
    edge.score and 1 or 0, edge.count)
  if token and not isLate then
    remember(token, reply)
  end
  return reply
end, writeTotals)
