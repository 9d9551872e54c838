-- Makes the changes to some edges that Go has planned, together, if each edge is still as Go read it.
--
-- Keys:  for each step its home, its mirror and its leaderboard
-- Args:  whether to log no events; then for each step the kind; the six of graph.Ends; the score that Go read; what to do,
--        which is 'add', 'remove', 'resend' or 'keep'; the time to add it at, unless that is now; whether it is ranked;
--        its store.Use; its entry for the journal; its event's reason and detail; how long the mirror may get
-- Reply: the version, and the count of the last step's list; or 'conflict' or 'full'
-- Cost:  logarithmic for each step
local STEP_ARGS = 16

local function readStep(keys, k, a, last)
  local before, action, time, isRanked, use, entry, reason, detail, room = arguments(a + 7, math.min(last, a + STEP_ARGS - 1))
  local edge = readEdge({ kind = ARGV[a] }, setEnds({}, unpack(ARGV, a + 1, a + 6)), keys[k], keys[k + 1], isRanked and keys[k + 2])
  return { edge = edge, before = before or false, action = action, time = time, use = use, entry = entry, reason = reason, detail = detail, room = room }
end

return run(function(keys, first, last)
  local steps = {}
  for i = 1, #keys / 3 do
    local step = readStep(keys, 3 * i - 2, first + 1 + (i - 1) * STEP_ARGS, last)
    local edge = step.edge
    edge.isQuiet = ARGV[first] ~= ''
    local isMirrorHere = edge.ends.userPartition == 'here'
    if edge.score ~= step.before then
      return 'conflict'
    elseif step.room and (isMirrorHere and call('ZCARD', edge.mirror) or 0) >= tonumber(step.room) then
      return 'full'
    elseif i > 1 and isMirrorHere then
      checkType('ZCARD', edge.mirror)
    end
    steps[i] = step
  end

  local version
  for _, step in ipairs(steps) do
    if step.action == 'add' then
      version = link(step.edge, step.time, step.reason, step.detail)
    elseif step.action == 'remove' then
      version = unlink(step.edge, step.reason)
    elseif step.action == 'resend' then
      tick()
      setMirror(step.edge, step.before and format('%d', step.before + 0))
    end
    if step.use then
      noteUse(step.use)
    end
    if step.entry then
      journal(step.entry)
    end
  end
  return { (version or format('%d', clock)) .. format('\t%d', steps[#steps].edge.count) }
end, writeTotals)
