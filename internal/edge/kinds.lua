-- The table of kinds, and the hooks of their parts. Every hook is optional.
--
-- A kind's rules decide a change. See pair.find for an edge, and records.parse for a record:
--   refuse(edge, actor)        the code that refuses a new edge or a new value, or nil
--   outcome(edge)              the edge that an add is to end in: itself, or its partner
--   replacing                  the reasons of the two events when it takes its partner's place
--   undoesPartner              whether its user's undo removes the partner too
--   hides(edge)                whether the reply must not show counts
-- Its rules, and what is derived from it, are told inside pair.link and pair.unlink:
--   linked(edge, reason), unlinked(edge, reason)
-- The rules of a kind that forbids are told, in the user's partition, when a new edge's mirror is written:
--   mirrored(user, id, home, quiet)
-- Every part is told of entities:
--   marked(entity), erased(entity)    when a deletion begins, and when it ends
--   owned(entity, former, formerHome) when it is taken from its former owner, or '', and given to its own
--   madePublic(user)                  when the backend says that a user is not private
-- A part that is a topic of the relay has:
--   hold(topic, user, ref, value, from, note), and for check held(topic, user, ref) and truth(topic, user, ref)
local declared = require('declared')

local kinds = { all = declared.kinds }
local NO_RULES = {}

function kinds.rules(kind)
  return kind.rules and require(kind.rules) or NO_RULES
end

-- Calls a hook of each of the named modules.
function kinds.tell(modules, hook, ...)
  for i = 1, #modules do
    local listen = require(modules[i])[hook]
    if listen then
      listen(...)
    end
  end
end

kinds.parts = declared.parts

return kinds
