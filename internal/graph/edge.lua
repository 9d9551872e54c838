-- Writing an edge: its pair of sorted sets, its event, and what is counted from it. This comes after write.lua in every
-- script that changes edges. Such a script passes `writeTotals` to `run`.
local RECEIVED, UNCOUNTED = unpack(KEYS, 6, 7)
local ranks, received = {}, {} -- what writeTotals has to write

-- Fills a table with the six arguments of graph.Ends, and returns it. Tables are dear to make, so a script can give this
-- and readEdge the same ones for each of its calls.
local function setEnds(ends, user, ref, id, owner, userPartition, creditPartition)
  ends.user, ends.ref, ends.id, ends.owner = user, ref, id, owner
  ends.userPartition, ends.creditPartition = userPartition, creditPartition
  return ends
end

-- Reads an edge whose home is here into a table that has its `kind`. `board` is its leaderboard, if it is ranked. A script
-- sets `isQuiet` on an edge whose changes are to log no event. Once it has changed, `digits` is its count as text.
local function readEdge(edge, ends, home, mirror, board)
  local count = call('ZCARD', home)
  if ends.creditPartition == 'here' and not checked[RECEIVED] then
    checkType('HLEN', RECEIVED)
  end
  edge.ends, edge.home, edge.mirror, edge.board = ends, home, mirror, board
  edge.count, edge.digits = count, false
  edge.score = count > 0 and call('ZSCORE', home, ends.user)
  return edge
end

local function countOf(edge)
  return edge.digits or format('%d', edge.count)
end

-- Gives the mirror a score, or with false removes it. In another partition a message does that.
local function setMirror(edge, score)
  local ends = edge.ends
  if ends.userPartition ~= 'here' then
    post(ends.userPartition, edge.kind .. '\t' .. ends.user .. '\t' .. ends.ref .. '\t' .. (score or '') .. (edge.isQuiet and '\tnoEvent' or '\t'))
  elseif score then
    call('ZADD', edge.mirror, score, ends.id)
  else
    call('ZREM', edge.mirror, ends.id)
  end
end

-- Writes both halves with one score, or with false removes both. The mirror comes first, so a call that changes only
-- one edge need not check that key's type.
local function setPair(edge, score)
  setMirror(edge, score)
  if score then
    call('ZADD', edge.home, score, edge.ends.user)
  else
    call('ZREM', edge.home, edge.ends.user)
  end
  edge.score = score
end

-- Logs an edge's event, from which trending and notifications learn of it. A quiet change is listed for trending
-- instead, unless its `time` is over eight days ago, and a vote's also for the orders top and hot. Its stamp tells live
-- connections to read again.
local function announce(edge, stamp, time, what, reason, detail)
  local ends = edge.ends
  if not edge.isQuiet then
    local event = edge.kind .. '.' .. what .. '\t' .. ends.user .. '\t' .. ends.ref .. '\t' .. ends.owner .. '\t' .. countOf(edge)
    log(stamp, (reason or detail) and event .. '\t' .. (reason or '') .. '\t' .. (detail or '') or event)
    return
  end
  changedFields.unlogged, changedFields.unannounced = stamp, stamp
  if edge.board and time + 8 * 86400000000 >= now() then
    callAround('ZADD', UNCOUNTED, stamp, edge.kind .. ':' .. ends.ref)
  end
  if (edge.kind == 'like' or edge.kind == 'dislike') and uses('listed') then
    callAround('ZADD', UNCOUNTED, stamp, 'score:' .. ends.ref)
  end
end

-- Moves an edge's count, and with it the entity's rank and, for a like, the owner's likes received.
local function recount(edge, step)
  local ends = edge.ends
  edge.count = edge.count + step
  edge.digits = format('%d', edge.count)
  if edge.board then
    ranks[edge.board] = ranks[edge.board] or {}
    ranks[edge.board][ends.id] = edge.digits
  end
  if edge.kind ~= 'like' or ends.creditPartition == '' then
    return
  elseif ends.creditPartition == 'here' then
    received[ends.owner] = (received[ends.owner] or 0) + step
  else
    post(ends.creditPartition, 'credit\t' .. ends.owner .. '\t' .. ends.ref .. '\t' .. edge.digits .. '\t')
  end
end

-- Adds an edge that is not there, at a time or else now, and returns the stamp.
local function link(edge, score, reason, detail)
  local stamp = tick()
  setPair(edge, score or stamp)
  recount(edge, 1)
  announce(edge, stamp, edge.score, 'created', reason, detail)
  return stamp
end

-- Removes an edge that is there, and returns the stamp.
local function unlink(edge, reason, detail)
  local stamp, score = tick(), edge.score
  setPair(edge, false)
  recount(edge, -1)
  announce(edge, stamp, score, 'deleted', reason, detail)
  return stamp
end

-- Writes the leaderboards and the likes received, once for a whole batch.
local function writeTotals()
  for board, counts in pairs(ranks) do
    local ranked, unranked = {}, {}
    for id, count in pairs(counts) do
      if count ~= '0' then
        ranked[#ranked + 1], ranked[#ranked + 2] = '-' .. count, id
      else
        unranked[#unranked + 1] = id
      end
    end
    if ranked[1] then
      callAround('ZADD', board, unpack(ranked))
    end
    if unranked[1] then
      callAround('ZREM', board, unpack(unranked))
    end
  end

  for owner, step in pairs(received) do
    if step ~= 0 then
      redis.pcall('HINCRBY', RECEIVED, owner, step == 1 and '1' or step == -1 and '-1' or format('%d', step)) -- A sum that is garbled is left for check.
    end
  end
end
