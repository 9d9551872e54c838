-- Decides and applies one change to an edge, by its kind's rules.
local read, partition, facts = require('db').read, require('partition'), require('facts')
local kinds, records, pair = require('kinds'), require('records'), require('pair')
local REGISTERED_ONLY = require('settings').registeredOnly

local change = {}
local entities = {} -- those that this batch has met, since no change writes a record
-- The record of a user who is neither deleted nor suspended, as far as rules look at it.
local ORDINARY = { marker = '', suspension = '' }

local function refuseUnregistered(edge)
  if facts.ask(edge.away, 'records.isRegistered', records.isRegistered, edge.user, '') == 'no' then
    return 'caller_not_registered'
  elseif not edge.entity.stored then
    return 'not_found'
  end
end

-- `value` is nil to keep the edge's value, and otherwise '=' and the new one. Returns a refusal, or
-- else whether the rules have just admitted the user.
local function add(edge, actor, rules, time, value)
  local wanted = value and #value > 1 and string.sub(value, 2) or nil
  if rules.outcome and not edge.score then
    edge = rules.outcome(edge)
    rules, value = kinds.rules(edge.kind), nil
  end
  local exists = edge.score
  if exists and (not value or wanted == edge.value) then
    return nil, false
  elseif exists and not wanted then
    return pair.update(edge, nil), false
  end

  local refusal = REGISTERED_ONLY and not edge.quiet and refuseUnregistered(edge) or rules.refuse and rules.refuse(edge, actor)
  if refusal or facts.needed then
    return refusal or 'undecided'
  elseif exists then
    pair.update(edge, wanted)
  elseif edge.partner and edge.partner.score then
    pair.unlink(edge.partner, rules.replacing.deleted)
    pair.link(edge, rules.replacing.created, time, wanted)
  else
    pair.link(edge, nil, time, wanted)
  end
  return nil, true
end

local function remove(edge, rules, reason)
  if reason and not edge.score then
    pair.setMirror(edge, '') -- The caller met it in the user's list, and must not meet it again.
  end
  pair.unlink(edge, reason)
  if rules.undoesPartner and edge.partner and not reason then
    pair.unlink(edge.partner)
  end
end

local function stateOf(edge, hidden)
  local state = (hidden and 0 or 2 * edge.count) + (edge.score and 1 or 0)
  return edge.names and require('values').encode(state, edge, hidden) or state
end

-- Args:  the kind; add, remove, toggle or try; the user; TYPE:ID; then, left off the end when empty: the
--        idempotency token; the user's partition, unless it is this one; the value, as add takes it; an
--        imported edge's time; the reason for a removal that is not the user's own
-- Reply: the version; 1 if it changed anything, plus 2 if it is hidden; the edge's state; its partner's, if read
-- Cost:  logarithmic in the size of each set
function change.apply(name, action, user, ref, token, away, value, time, reason)
  if token then
    token, away, value, time, reason = token ~= '' and token, away ~= '' and away, value ~= '' and value, time ~= '' and time, reason ~= '' and reason
    local earlier = token and require('replies').recall(token)
    if earlier then
      return earlier
    end
  end

  local userRef, entity, actor = records.USER .. user, entities[ref]
  if entity then
    actor = read('HGET', keys.records, userRef)
  else
    local stored = read('HMGET', keys.records, userRef, ref)
    actor, entity = stored[1], records.parse(ref, stored[2])
    entities[ref] = entity
  end
  actor = actor and #actor > 2 and records.parse(userRef, actor) or ORDINARY
  if actor.marker ~= '' then
    return 'account_deleted'
  end
  local edge, partner = pair.find(name, user, away or partition.index, entity, time and true), nil
  local kind, gone = edge.kind, entity.marker ~= ''
  local rules = kinds.rules(kind)
  if kind.partner and (rules.outcome or not kind.rarePartner or partition.uses(kind.partner)) then
    partner = pair.find(kind.partner, user, edge.away, entity, edge.quiet)
    edge.partner, partner.partner = partner, edge
  end

  local refusal, admitted
  if action == 'remove' or action == 'toggle' and edge.score then
    remove(edge, rules, reason)
  elseif gone then
    return 'deleted'
  else
    refusal, admitted = add(edge, actor, rules, time, value)
  end
  if refusal then
    return refusal
  end

  local stamp = edge.stamp
  if partner and partner.stamp and (not stamp or partner.stamp + 0 > stamp + 0) then
    stamp = partner.stamp
  end
  local hidden = partition.guarded and not (gone or admitted or edge.quiet or reason) and rules.hides and rules.hides(edge)
  local reply = {
    stamp or partition.version(), (stamp and 1 or 0) + (hidden and 2 or 0),
    stateOf(edge, gone or hidden), partner and stateOf(partner, gone or hidden),
  }
  if action == 'try' then
    partition.rollBack()
  elseif token then
    require('replies').remember(token, reply)
  end
  return reply
end

return change
