-- The rules of a block. It ends the blocker's follow or request here. The blocked user's ends in the
-- step that writes the block's mirror, which is this one if both users share the partition.
local records, pair = require('records'), require('pair')

local block = {}

-- Removes one user's follow of, or request to, another who lives here.
local function sever(follower, away, followed, quiet)
  pair.unlink(pair.find('follow', follower, away, followed, quiet), 'block')
  pair.unlink(pair.find('request', follower, away, followed, quiet), 'block')
end

function block.linked(edge)
  sever(edge.user, edge.away, edge.entity, edge.quiet)
end

function block.mirrored(blocker, blocked, blockedHome, quiet)
  sever(blocked, blockedHome, records.get(records.USER .. blocker), quiet)
end

-- Replies, for check, whether a follow or a request stands beside a block.
function block.verify(kind, follower, away, ref, repair)
  local edge = pair.find(kind, follower, away, records.get(ref), true)
  local wrong = edge.score and require('access').blocks(edge.entity.id, follower) == 'yes'
  if wrong and repair ~= '' then
    pair.unlink(edge)
  end
  return { wrong and 1 or 0 }
end

return block
