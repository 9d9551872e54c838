-- Replaces an entity's record, unless it has changed since Go read it. In the same step its entries in timelines change
-- and, if its owner does, its likes move from the former owner's likes received to the new one's.
--
-- Keys:  the entity's likers and its requests; then those of each timeline here that changes, as graph.AppendTimeline gives them
-- Args:  TYPE:ID; its record as Go read it; as it should be if that differs, with the byte 255 for a new stamp; its entry
--        for the journal; its event; the former owner and their partition, and the new owner and theirs, each if the likes
--        leave or reach them; lines for the waiting news, and their score; a store.Use; the job that drops its requests, if it
--        has any; the number of timelines here; for each of those its place's id, the value of its graph.Listing and any entry for the journal; then pairs of a
--        partition and a message for it. No partition is given for this one
-- Reply: nothing, or 'conflict'
-- Cost:  logarithmic for each timeline
local OWNED, RECEIVED, WAITING_NEWS, UNCOUNTED, SETTLING = unpack(KEYS, 6, 10)
local OWN_ARGS = 14

-- Gives an owner the entity with its likes, or takes both away. A repeat changes nothing.
local function setOwned(owner, partition, ref, likes, owns)
  if partition then
    post(partition, 'credit\t' .. owner .. '\t' .. ref .. '\t' .. (owns and likes or '') .. '\t')
    return
  end
  local field = owner .. '\t' .. ref
  local changed = owns and call('ZADD', OWNED, '0', field) or call('ZREM', OWNED, field)
  if changed == 1 and likes ~= '0' then
    redis.pcall('HINCRBY', RECEIVED, owner, owns and likes or '-' .. likes) -- A sum that is garbled is left for check.
  end
end

-- Reads the listings that are here, and checks their keys. Only a user's timeline has no entry for the journal.
local function readListings(keys, count, at, last)
  local listings, k = {}, 3
  for i = 1, count do
    local id, value, entry = arguments(at + 3 * i - 3, math.min(last, at + 3 * i - 1))
    listings[i] = { id = id, value = value, entry = entry, keys = { unpack(keys, k, k + (entry and 4 or 2)) } }
    checkTimeline(unpack(listings[i].keys))
    k = k + #listings[i].keys
  end
  return listings
end

return run(function(keys, first, last)
  local ref, expected, record, entry, event, former, formerPartition, owner, ownerPartition, erasure, destination, use, job, count =
    arguments(first, first + OWN_ARGS - 1)
  if call('HGET', RECORDS, ref) ~= expected then
    return 'conflict'
  elseif not (record or entry or former) then
    return {}
  end
  local likes = format('%d', call('ZCARD', keys[1]))
  local listings = readListings(keys, tonumber(count), first + OWN_ARGS, last)
  checkType('ZCARD', OWNED)
  checkType('HLEN', RECEIVED)
  checkType('ZCARD', WAITING_NEWS)
  local hasRequests = job and call('EXISTS', keys[2]) == 1
  if hasRequests then
    checkType('ZCARD', SETTLING)
  end

  local stamp = tick()
  if record then
    call('HSET', RECORDS, ref, (string.gsub(record, '\255', stamp)))
  end
  if event then
    log(stamp, event)
  end
  if entry then
    journal(entry)
  end
  if use then
    noteUse(use)
  end
  if use and record and not event then -- Its score may have changed since Go read it, and no event will have it read again.
    callAround('ZADD', UNCOUNTED, stamp, 'score:' .. ref)
  end
  if hasRequests then
    call('ZADD', SETTLING, '0', job)
  end
  -- The timelines come first, so that a user who owns nothing any more has nothing in theirs.
  for _, listing in ipairs(listings) do
    setListed(listing.id, ref, listing.value, unpack(listing.keys))
    if listing.entry then
      journal(listing.entry)
    end
  end
  for i = first + OWN_ARGS + 3 * #listings, last, 2 do
    post(ARGV[i], ARGV[i + 1])
  end
  if former then
    setOwned(former, formerPartition, ref, likes, false)
  end
  for member in string.gmatch(erasure or '', '[^\n]+') do
    call('ZADD', WAITING_NEWS, destination, (string.gsub(member, '\255', stamp)))
  end
  if owner then
    setOwned(owner, ownerPartition, ref, likes, true)
  end
  return {}
end)
