-- Reads a profile. All of it is in the user's partition.
local db, partition = require('db'), require('partition')

local profile = {}

-- Args:  the user; the viewer or ''; each type's code
-- Reply: its card, as cards.read gives it; the version; its followers, likes received and requests; whether
--        the viewer follows it, has asked it, blocks it and mutes it; whether it follows and has asked
--        the viewer; then how many of each type it follows
-- Cost:  constant for each type
function profile.read(user, viewer, ...)
  local userType = require('settings').userType
  local ref = userType .. ':' .. user
  local function has(list)
    return viewer ~= '' and db.read('ZSCORE', list, viewer)
  end
  local reply = {
    require('cards').read(user), partition.version(), db.read('ZCARD', keys.home('follow', ref)),
    (db.read('HGET', keys.received, user) or 0) + db.read('ZCARD', keys.home('like', ref)), db.read('ZCARD', keys.home('request', ref)),
    has(keys.home('follow', ref)), has(keys.home('request', ref)), has(keys.home('block', ref)), has(keys.home('mute', ref)),
    has(keys.mirror('follow', user, userType)), has(keys.mirror('request', user, userType)),
  }
  for i, code in ipairs({ ... }) do
    reply[11 + i] = db.read('ZCARD', keys.mirror('follow', user, code))
  end
  return reply
end

return profile
