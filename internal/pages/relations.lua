-- How a viewer stands to other users. All of it is in the viewer's own partition.
local db = require('db')

local relations = {}

-- Args:  the viewer; users
-- Reply: for each of five lists, each user's score in it or nil: those whom the viewer follows, its
--        followers, and those whom it has asked, blocked and muted
-- Cost:  constant for each user
function relations.read(viewer, ...)
  local userType = require('settings').userType
  return {
    db.read('ZMSCORE', keys.mirror('follow', viewer, userType), ...),
    db.read('ZMSCORE', keys.home('follow', userType .. ':' .. viewer), ...),
    db.read('ZMSCORE', keys.mirror('request', viewer, userType), ...),
    db.read('ZMSCORE', keys.mirror('block', viewer, userType), ...),
    db.read('ZMSCORE', keys.mirror('mute', viewer, userType), ...),
  }
end

return relations
