-- Makes the changes to some edges that Go has planned, together, if each edge is still as Go read it.
--
-- Keys:  for each step its home, its mirror and its leaderboard
-- Args:  whether to log no events; then for each step the kind; the six of graph.Ends; the score that Go read; what to do,
--        which is 'add', 'remove', 'resend' or 'keep'; the time to add it at, unless that is now; whether it is ranked;
--        its store.Use; its entry for the journal; its event's reason and detail; how long the mirror may get
-- Reply: the version, and the count of the last step's list; or 'conflict' or 'full'
-- Cost:  logarithmic for each step
local STEP_ARGS = 16
local steps = {} -- of the present call, each an edge with what is to be done to it

local function readStep(step, keys, k, a, last)
  local before, action, time, isRanked, use, entry, reason, detail, room = arguments(a + 7, math.min(last, a + STEP_ARGS - 1))
  step.kind, step.before, step.action, step.time, step.room = ARGV[a], before or false, action, time, room
  step.use, step.entry, step.reason, step.detail = use, entry, reason, detail
  return readEdge(step, setEnds(step.ends, unpack(ARGV, a + 1, a + 6)), keys[k], keys[k + 1], isRanked and keys[k + 2])
end

return run(function(keys, first, last)
  local count = #keys / 3
  for i = 1, count do
    steps[i] = steps[i] or { ends = {} }
    local step = readStep(steps[i], keys, 3 * i - 2, first + 1 + (i - 1) * STEP_ARGS, last)
    step.isQuiet = ARGV[first] ~= ''
    local isMirrorHere = step.ends.userPartition == 'here'
    if step.score ~= step.before then
      return 'conflict'
    elseif step.room and (isMirrorHere and call('ZCARD', step.mirror) or 0) >= tonumber(step.room) then
      return 'full'
    elseif i > 1 and isMirrorHere then
      checkType('ZCARD', step.mirror)
    end
  end

  local version
  for i = 1, count do
    local step = steps[i]
    if step.action == 'add' then
      version = link(step, step.time, step.reason, step.detail)
    elseif step.action == 'remove' then
      version = unlink(step, step.reason)
    elseif step.action == 'resend' then
      tick()
      setMirror(step, step.before and format('%d', step.before + 0))
    end
    if step.use then
      noteUse(step.use)
    end
    if step.entry then
      journal(step.entry)
    end
  end
  return (version or format('%d', clock)) .. '\t' .. countOf(steps[count])
end, writeTotals)
