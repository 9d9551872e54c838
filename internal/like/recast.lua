-- Sets a user's vote to what Go has worked out for an import or a removal, if it is still as Go read it.
--
-- Keys:  those of vote.lua
-- Args:  after graph.Ends: the scores of the like and of the dislike that Go read; 'like' or 'dislike'; the time to
--        cast it at, or none to remove it; its reaction; the reason for a removal; whether it is ranked; whether to log
--        no events
-- Reply: nothing, or 'conflict'
-- Cost:  logarithmic in the size of each set, for each reaction in use
return run(function(keys, first, last)
  local likeScore, dislikeScore, kind, time, reaction, reason, isRanked, isQuiet = arguments(first + 6, last)
  local vote = readVote(keys, first, isRanked)
  if not vote or vote.like.score ~= (likeScore or false) or vote.dislike.score ~= (dislikeScore or false) then
    return 'conflict'
  end
  vote.like.isQuiet, vote.dislike.isQuiet = isQuiet, isQuiet

  local edge = vote[kind]
  if time then
    cast(vote, edge, time, reaction or nil)
  elseif edge.score then
    withdraw(vote, edge, reason)
  else -- A job may have found the edge in a mirror whose home was lost.
    tick()
    setMirror(edge, false)
  end
  return {}
end, writeTotals)
