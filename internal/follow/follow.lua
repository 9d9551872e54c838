-- A user's follow, bookmark or request, or its undo. Go has judged it, and has said which of a follow and a request it
-- makes. A user never has both.
--
-- Keys:  the follow's home and mirror, and the leaderboard; the request's home and mirror
-- Args:  after graph.Ends: 'follow', 'bookmark', 'request' or 'remove'; the access.Scope, unless it is ADD; the graph.View; the tap's
--        Token; how many users they may follow, less those counted in another partition; the journal's entry for a
--        change; the store.Use of a new edge
-- Reply: whether it made an edge; the version; whether it changed anything; the view; whether the user follows; the count;
--        whether they have requested; whether this undid a follow. Or 'refused', or 'full' at the limit
-- Cost:  logarithmic in the size of each set
local ends, follow, request = {}, { kind = 'follow' }, { kind = 'request' } -- of the present call

return run(function(keys, first, last)
  local action, scope, view, token, room, entry, use = arguments(first + 6, last)
  local firstReply, isLate = recall(token)
  if firstReply then
    return firstReply
  end
  setEnds(ends, unpack(ARGV, first, first + 5))
  readEdge(follow, ends, keys[1], keys[2], view ~= DELETED and keys[3])
  readEdge(request, ends, keys[4], keys[5])
  local listed = (room or request.score) and ends.userPartition == 'here' and call('ZCARD', follow.mirror) + call('ZCARD', request.mirror) or 0

  local removes = not isLate and action == 'remove'
  local wants = not isLate and not removes
  local adds = wants and not follow.score and (action == 'bookmark' or not request.score)
  if scope and tonumber(scope) < (adds and ADD or wants and KEEP or UNDO) then
    return 'refused'
  elseif adds and room and listed >= tonumber(room) then
    return 'full'
  end

  local stamp, unfollowed
  if adds then
    if request.score then -- It is left from when the user had to ask, and grants nothing.
      unlink(request, 'dropped')
    end
    stamp = link(action == 'request' and request or follow)
  elseif wants and action == 'follow' and not follow.score then -- The user has gone public since they were asked.
    unlink(request, 'accepted')
    stamp = link(follow, nil, 'accepted', 'public')
  elseif removes then
    unfollowed = follow.score and unlink(follow)
    stamp = request.score and unlink(request) or unfollowed
  end
  if use and adds then
    noteUse(use)
  end
  if wants and stamp or unfollowed then
    journal(entry)
  end

  local reply = format('%d\t%s\t%d\t%s\t%d\t%d\t%d\t%d', wants and stamp and 1 or 0, stamp or format('%d', clock), stamp and 1 or 0,
    view or '0', follow.score and 1 or 0, follow.count, request.score and 1 or 0, unfollowed and 1 or 0)
  if token and not isLate then
    remember(token, reply)
  end
  return reply
end, writeTotals)
