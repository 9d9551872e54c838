-- A user's like, dislike or undo. Go has judged it. This does only what must be atomic: it sees whether the edge is
-- there, writes the pair, counts, and logs.
--
-- Keys:  those of vote.lua
-- Args:  after graph.Ends: 'like' or 'dislike'; 'add', 'remove' or 'toggle'; the access.Scope, unless it is ADD; the
--        graph.View; the tap's Token; '=' and the reaction, unless the like keeps the one that it has
-- Reply: the fields of `describe`; or 'refused' or 'conflict'
-- Cost:  logarithmic in the size of each set, for each reaction in use

-- Gives whether it made an edge; the version; whether anything changed; the view; for this kind and then the other,
-- whether the user has it and the count; the user's reaction; and each reaction in use with its count.
local function describe(isNew, stamp, view, vote, edge, other)
  local reply = (isNew and '1\t' or '0\t') .. (stamp or format('%d', clock)) .. (stamp and '\t1\t' or '\t0\t') .. (view or '0')
    .. (edge.score and '\t1\t' or '\t0\t') .. countOf(edge) .. (other.score and '\t1\t' or '\t0\t') .. countOf(other) .. '\t'
  if vote.counts then
    reply = reply .. (vote.reaction or '')
    for name, count in pairs(vote.counts) do
      reply = reply .. '\t' .. name .. format('\t%d', count)
    end
  end
  return reply
end

return run(function(keys, first, last)
  local kind, action, scope, view, token, newReaction = arguments(first + 6, last)
  local firstReply, isLate = recall(token)
  if firstReply then
    return firstReply
  end
  local vote = readVote(keys, first, view ~= DELETED)
  if not vote then
    return 'conflict'
  end
  local edge, other = vote[kind], kind == 'like' and vote.dislike or vote.like
  local reaction = newReaction and newReaction ~= '=' and string.sub(newReaction, 2) or nil

  local removes = not isLate and (action == 'remove' or action == 'toggle' and edge.score)
  local keeps = not isLate and not removes and edge.score
  local adds = not isLate and not removes and not edge.score
  local reacts = keeps and newReaction and reaction ~= vote.reaction
  if scope and tonumber(scope) < (adds and ADD or reacts and reaction and REACT or keeps and KEEP or UNDO) then
    return 'refused'
  end

  local stamp
  if adds then
    stamp = cast(vote, edge, nil, reaction)
  elseif removes and edge.score then
    stamp = withdraw(vote, edge)
  elseif reacts then
    stamp = tick()
    react(vote, reaction)
    announce(edge, stamp, edge.score, 'updated', nil, reaction)
  end

  local reply = describe(adds, stamp, view, vote, edge, other)
  if token and not isLate then
    remember(token, reply)
  end
  return reply
end, writeTotals)
