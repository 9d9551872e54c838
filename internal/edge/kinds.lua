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

local kinds = { all = {}, rules = false, listeners = false, tell = false, names = false, parts = false }
local NO_RULES = {}

setmetatable(kinds.all, {
  __index = function(all, name)
    local kind = string.byte(name) ~= 35 and declared(name) or nil
    rawset(all, name, kind)
    return kind
  end,
})

function kinds.rules(kind)
  return kind.rules and require(kind.rules) or NO_RULES
end

-- Returns the functions that some modules have for a hook.
function kinds.listeners(modules, hook)
  local found = {}
  for i = 1, #modules do
    found[#found + 1] = require(modules[i])[hook]
  end
  return found
end

-- Returns the names of the kinds, and of the modules of all parts.
function kinds.names()
  return declared('#kinds')
end

function kinds.parts()
  return declared('#parts')
end

-- Calls a hook of every part.
function kinds.tell(hook, ...)
  for _, listen in ipairs(kinds.listeners(kinds.parts(), hook)) do
    listen(...)
  end
end

return kinds
