-- A vote is a user's like or dislike of one entity. They have at most one of the two, and a like may carry a reaction.
-- Each reaction in use has its own list beside the likers. This comes before like.lua and recast.lua.
--
-- Keys:  the like's home and mirror, and the leaderboard; where there may be dislikes or reactions, the dislike's home
--        and mirror; where there may be reactions, the names of those in use, and the list of each in the arguments
-- Args:  the six of graph.Ends; OWN_ARGS of the script's own; the reactions whose lists are among the keys
local OWN_ARGS = 8
local NO_DISLIKES = { digits = '0', score = false }
local ends, like, dislike = {}, { kind = 'like' }, { kind = 'dislike' } -- of the present call

-- Returns the vote: its `like` and its `dislike`, which are edges; and where there may be reactions, the `lists` and
-- `counts` by name and the user's `reaction`. Returns nil if the entity may have a list whose key Go has not given.
local function readVote(keys, first, isRanked)
  if used ~= '' and (not keys[4] and uses('dislikes') or not keys[6] and uses('reactions')) then
    return nil
  end
  setEnds(ends, unpack(ARGV, first, first + 5))
  readEdge(like, ends, keys[1], keys[2], isRanked and keys[3])
  local vote = { like = like, dislike = keys[4] and readEdge(dislike, ends, keys[4], keys[5]) or NO_DISLIKES }
  if not keys[6] then
    return vote
  end

  vote.index, vote.lists, vote.counts = keys[6], {}, {}
  for i = 7, #keys do
    local name = ARGV[first + OWN_ARGS + i - 1]
    vote.lists[name], vote.counts[name] = keys[i], call('ZCARD', keys[i])
  end
  for _, name in ipairs(call('ZRANGE', vote.index, 0, -1)) do
    if not vote.lists[name] then
      return nil
    elseif like.score and not vote.reaction and call('ZSCORE', vote.lists[name], ends.user) then
      vote.reaction = name
    end
  end
  return vote
end

-- Moves the user from their reaction's list to another, or with nil to none.
local function react(vote, new)
  local old, user = vote.reaction, ends.user
  if old then
    call('ZREM', vote.lists[old], user)
    vote.counts[old] = vote.counts[old] - 1
    if vote.counts[old] == 0 then
      call('ZREM', vote.index, old)
    end
  end
  if new then
    call('ZADD', vote.lists[new], vote.like.score, user)
    call('ZADD', vote.index, '0', new)
    vote.counts[new] = vote.counts[new] + 1
    noteUse('reactions')
  end
  vote.reaction = new
end

-- Removes the like or the dislike, which is there, and returns the stamp.
local function withdraw(vote, edge, reason)
  local reaction = edge == vote.like and vote.reaction or nil
  local stamp = unlink(edge, reason, reaction)
  if reaction then
    react(vote, nil)
  end
  return stamp
end

-- Adds the like or the dislike, at a time or else now, in the place of any that is there. Returns the stamp.
local function cast(vote, edge, time, reaction)
  local present = vote.like.score and vote.like or vote.dislike.score and vote.dislike
  if present and edge.ends.userPartition == 'here' then
    checkType('ZCARD', edge.mirror)
  end
  if present then
    withdraw(vote, present, 'replaced')
  end
  local stamp = link(edge, time, nil, reaction)
  if reaction then
    react(vote, reaction)
  elseif edge == vote.dislike then
    noteUse('dislikes')
  end
  return stamp
end
