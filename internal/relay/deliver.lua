-- Applies a message from another partition, in one step with the position that it reaches on that route.
-- Repeats and rival relays therefore change nothing. It passes over one user's or entity's list if its key is mistyped, since
-- every later message would wait for it.
--
-- Keys:  those of the topic, named below; then for a probe the findings
-- Args:  the source; the message's stamp, and that of the one posted before it; the position that it must wait
--        for; the topic, which is 'mirror' for any kind of edge; the user; the member; the value; the note; its entry
--        for the journal; then for a new block, the type of users, and the entry for ending each of its ties
-- Reply: the position
-- Cost:  logarithmic
local CREDITS = KEYS[8]

-- Sets the credit of an owner for TYPE:ID. With no count the ownership ends. Their likes received move by the difference,
-- so a repeat changes nothing.
local function setCredit(owned, owner, ref, count)
  local field = owner .. '\t' .. ref
  local before = call('HMGET', CREDITS, field)[1]
  checkType('HLEN', RECEIVED)
  if not count then
    call('ZREM', owned, field)
    call('HDEL', CREDITS, field)
  elseif not before then
    call('ZADD', owned, '0', field)
  end
  if count then
    call('HSET', CREDITS, field, count)
  end
  local difference = (tonumber(count or 0) or 0) - (tonumber(before or 0) or 0)
  if difference ~= 0 then
    call('HINCRBY', RECEIVED, owner, format('%d', difference))
  end
end

local function digitsOf(score)
  return score and format('%d', score + 0)
end

-- `get` returns the partition's copy, for a probe, and `set` replaces it.
local function get(topic, keys, user, member)
  if topic == 'credit' then -- the index of what is owned
    local count, listed = call('HGET', CREDITS, user .. '\t' .. member), call('ZSCORE', keys[1], user .. '\t' .. member)
    return (not count) == (not listed) and count or (count or listed) and 'half a record'
  elseif topic == 'record' then
    return call('HGET', RECORDS, member)
  end
  local score = call('ZSCORE', keys[1], member)
  if score and topic == 'listed' then
    local top, hot = call('ZSCORE', keys[4], ranked(score, member)), call('ZSCORE', keys[5], ranked(score, member))
    return format('%d,%s,%s', score + 0, digitsOf(top) or '', digitsOf(hot) or '')
  end
  return digitsOf(score)
end

local function set(topic, keys, user, member, value)
  if topic == 'credit' then
    setCredit(keys[1], user, member, value)
  elseif topic == 'published' and callAround('ZCARD', keys[1]) then -- those of the user's timeline
    setListed(user, member, value, unpack(keys, 1, 3))
  elseif topic == 'listed' and callAround('ZCARD', keys[1]) then -- those of another place's, whose id stands for the user
    setListed(user, member, value, unpack(keys, 1, 5))
  elseif topic == 'ranked' then -- the same
    setRanks(member, value, keys[4], keys[5])
  elseif topic == 'record' and value then
    call('HSET', RECORDS, member, value)
  elseif topic == 'record' then
    call('HDEL', RECORDS, member)
  elseif topic == 'mirror' and value then -- the user's half of the edge
    callAround('ZADD', keys[1], value, member)
  elseif topic == 'mirror' then
    callAround('ZREM', keys[1], member)
  end
end

-- A new block also ends the blocked user's edges to the blocker, whose homes are here. Their keys follow the mirror's:
-- the blocker's followers, their requests and those who have them as a close friend; and then the leaderboard.
local function readTies(keys, blocker, blocked, blockedPartition, code)
  local ends = setEnds({}, blocked, code .. ':' .. blocker, blocker, blocker, blockedPartition, '')
  local board = callAround('ZSCORE', keys[5], blocker) and keys[5] -- A deleted user has left it.
  local ties = {}
  for i, kind in ipairs({ 'follow', 'request', 'close_friend' }) do
    local home = keys[1 + i]
    ties[i] = callAround('ZCARD', home) and readEdge({ kind = kind }, ends, home, nil, kind == 'follow' and board) or {}
  end
  return ties
end

-- Every earlier message has arrived and no later one has, so a copy that differs from a probe is damaged. Reports
-- whether it is to be repaired.
local function probe(topic, keys, user, member, value, note)
  local found = get(topic, keys, user, member)
  if found == value then
    return false
  end
  call('HSET', keys[#keys], note, '=' .. (found or ''))
  local repairs = string.sub(note, 1, 6) == 'repair'
  if repairs and topic == 'credit' and value then
    call('ZADD', keys[1], '0', user .. '\t' .. member)
  end
  return repairs
end

return run(function(keys, first, last)
  local from, stamp, previous, after, topic, user, member, value, note, entry, code = arguments(first, last)
  local position = getMeta('got:' .. from) or '0'
  if tonumber(position) >= tonumber(stamp) or tonumber(position) < tonumber(after) then
    return { position }
  end
  if topic ~= 'mirror' or note or entry then -- That is one write, which is safe to repeat if the position cannot be stored.
    checkPermissions()
  end

  local isProbe = note and note ~= 'noEvent'
  local ties = code and not isProbe and readTies(keys, user, member, from, code) or {}
  if not isProbe or probe(topic, keys, user, member, value or false, note) then
    if entry then
      tick() -- It checks the keys that the ties need.
    end
    set(topic, keys, user, member, value)
    if entry then
      journal(entry)
    end
  end
  for i, tie in ipairs(ties) do
    if tie.score then
      tie.isQuiet = note
      unlink(tie, 'block')
      journal(ARGV[first + 10 + i])
    end
  end

  if previous ~= position then
    changedFields.repair, changedFields.cause = tick(), 'a failover or a restore lost messages between partitions'
  end
  changedFields['got:' .. from] = stamp
  return { stamp }
end, writeTotals)
