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
--   batch(edge)    before a batch's first such change for a type of entity. It has db.expect check its keys, and may
--                  return a function. After the last call, that gets the changed edges of that kind and type: the last
--                  of each entity, whose `gain` is then the entity's, and all of them. It writes with db.call
-- The rules of a kind that forbids are told, in the user's partition, when a new edge's mirror is written:
--   mirrored(user, id, home, quiet)
-- Every part is told of entities:
--   marked(entity), erased(entity)    when a deletion begins, and when it ends
--   owned(entity, former, formerHome) when it is taken from its former owner, or '', and given to its own
--   madePublic(user)                  when the backend says that a user is not private
-- A part that is a topic of the relay has:
--   hold(topic, user, ref, value, from, note), and for check held(topic, user, ref) and truth(topic, user, ref)
local partition, declared = require('partition'), require('declared')

local kinds = {}
local known, NO_RULES = {}, {}

-- Returns the kind of that name, or nil.
function kinds.get(name)
  local kind = known[name]
  if not kind then
    kind = declared(name)
    known[name] = kind
  end
  return kind
end

function kinds.rules(kind)
  return kind.rules and require(kind.rules) or NO_RULES
end

-- Returns the names of the kinds, and of the modules of all parts.
function kinds.names()
  return require('parts').kinds
end

function kinds.parts()
  return require('parts').modules
end

-- Calls a hook of every part.
function kinds.tell(hook, ...)
  for _, name in ipairs(kinds.parts()) do
    local listen = require(name)[hook]
    if listen then
      listen(...)
    end
  end
end

local function lastOfEach(edges)
  if #edges == 1 then
    return edges
  end
  local last, size, places = {}, 0, {}
  for i = 1, #edges do
    local edge = edges[i]
    local at = places[edge.home]
    if at then
      edge.gain, last[at] = edge.gain + last[at].gain, edge
    else
      size = size + 1
      places[edge.home], last[size] = size, edge
    end
  end
  return last
end

-- Returns the list of a batch's changes to edges like this one, and the hooks that each is for.
local function begin(edge)
  local hooks, linked, unlinked, endings = edge.kind.hooks, {}, {}, { nil, nil, nil, nil }
  for i = 1, #hooks do
    local part = require(hooks[i])
    linked[#linked + 1], unlinked[#unlinked + 1] = part.linked, part.unlinked
    endings[#endings + 1] = part.batch and part.batch(edge)
  end
  local edges = partition.gather(function(all)
    local last = lastOfEach(all)
    for i = 1, #endings do
      endings[i](last, all)
    end
  end)
  return { edges = edges, [1] = linked, [-1] = unlinked }
end

-- Tells a kind's parts that an edge has been linked, which is a gain of 1, or unlinked.
function kinds.changed(edge, gain, reason)
  local batches, code = edge.kind.batches, edge.entity.type
  local batch = batches[code]
  if not batch then
    batch = begin(edge)
    batches[code] = batch
  end
  local edges, listeners = batch.edges, batch[gain]
  edge.gain, edge.reason, edges[#edges + 1] = gain, reason, edge
  for i = 1, #listeners do
    listeners[i](edge, reason)
  end
end

return kinds
