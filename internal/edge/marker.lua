-- The copy that every partition holds of what stops a user from acting: its deletion marker, or 's'
-- and the end of its suspension, or ''.
local partition, records, outbox = require('partition'), require('records'), require('outbox')

local marker = {}

function marker.of(user)
  return user.marker == '' and user.suspension ~= '' and 's' .. user.suspension or user.marker
end

-- Tells every other partition what a user's record, which lives here, now says.
function marker.post(user)
  for to = 0, require('settings').partitions - 1 do
    if partition.digits(to) ~= partition.index then
      outbox.post(partition.digits(to), 'marker', user.id, user.ref, marker.of(user))
    end
  end
end

function marker.held(_, _, ref)
  return marker.of(records.get(ref))
end

marker.truth = marker.held

function marker.hold(_, _, ref, value)
  if value == '' then
    return records.drop(ref)
  end
  local copy = records.parse(ref, false)
  copy.suspension = string.match(value, '^s(%d+)$') or ''
  copy.marker = copy.suspension == '' and value or ''
  if records.put(copy) and partition.guarded and copy.marker ~= '' then
    require('log').touch(ref) -- It may no longer see what it owned here.
  end
end

return marker
