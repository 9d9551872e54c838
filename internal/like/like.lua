-- The rules of a like and of a dislike, each of which takes the other's place.
local access = require('access')

return { refuse = access.refuseEdge, hides = access.hides, replacing = { deleted = 'replaced' } }
