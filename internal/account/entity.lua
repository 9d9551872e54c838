-- Replaces an entity's record, unless it has changed since Go read it. When the owner changes, the entity's
-- likes move from the former owner's likes received to the new one's in the same step, and so does its place in a timeline.
--
-- Keys:  the entity's likers; the heads; then each timeline that changes, as it would be named if it were here
-- Args:  TYPE:ID; its record as Go read it; as it should be if that differs, with the byte 255 for a new stamp; its entry
--        for the journal; the former owner and their partition, and the new owner and theirs, each if the likes leave or
--        reach them; a member for the waiting news, and its score; for each of those timelines its owner, their
--        partition and the entity's time. No partition is given for this one
-- Reply: nothing, or 'conflict'
-- Cost:  logarithmic
local CREDITS, OWNED, RECEIVED, WAITING_NEWS = unpack(KEYS, 6, 9)

local function credit(owner, partition, ref, count)
  if partition then
    post(partition, 'credit\t' .. owner .. '\t' .. ref .. '\t' .. (count or '') .. '\t')
  else
    setCredit(CREDITS, OWNED, RECEIVED, owner, ref, count)
  end
end

local function publish(timeline, heads, ref, owner, partition, publishedAt)
  if partition then
    post(partition, 'published\t' .. owner .. '\t' .. ref .. '\t' .. (publishedAt or '') .. '\t')
  else
    setPublished(timeline, heads, owner, ref, publishedAt)
  end
end

return run(function(keys, first, last)
  local args = { arguments(first, last) }
  local ref, expected, record, entry, former, formerPartition, owner, ownerPartition, erasure, destination = unpack(args, 1, 10)
  if call('HGET', RECORDS, ref) ~= expected then
    return 'conflict'
  elseif not (record or entry or former) then
    return {}
  end
  local likes = format('%d', call('ZCARD', keys[1]))
  checkType('HLEN', CREDITS)
  checkType('ZCARD', OWNED)
  checkType('HLEN', RECEIVED)
  checkType('ZCARD', WAITING_NEWS)
  for i = 3, #keys do
    checkType('ZCARD', keys[i])
    checkType('HLEN', keys[2])
  end

  local stamp = tick()
  if record then
    call('HSET', RECORDS, ref, (string.gsub(record, '\255', stamp)))
  end
  if entry then
    journal(entry)
  end
  for i = 3, #keys do -- This comes first, so that an owner who has no credits left has nothing in their timeline.
    publish(keys[i], keys[2], ref, unpack(args, 3 * i + 2, 3 * i + 4))
  end
  if former then
    credit(former, formerPartition, ref, nil)
  end
  if erasure then
    call('ZADD', WAITING_NEWS, destination, (string.gsub(erasure, '\255', stamp)))
  end
  if owner then
    credit(owner, ownerPartition, ref, likes)
  end
  return {}
end)
