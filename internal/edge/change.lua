-- Decides and applies one change to an edge, by its kind's rules.
local partition, facts = require('partition'), require('facts')
local kinds, records, pair = require('kinds'), require('records'), require('pair')
local REGISTERED_ONLY = require('settings').registeredOnly

local change = {}
-- The record of a user who is neither deleted nor suspended, as far as rules look at it.
local ORDINARY = { marker = '', suspension = '' }

local function refuse(edge, actor, rules)
  if REGISTERED_ONLY and not edge.quiet then
    if facts.ask(edge.away, 'records.isRegistered', records.isRegistered, edge.user, '') == 'no' then
      return 'caller_not_registered'
    elseif not edge.entity.stored then
      return 'not_found'
    end
  end
  return rules.refuse and rules.refuse(edge, actor)
end

-- `value` is nil to keep the edge's value, and otherwise '=' and the new one. Returns a refusal, or
-- else whether the rules have just admitted the user.
local function add(edge, actor, rules, time, value)
  local wanted = value and #value > 1 and string.sub(value, 2) or nil
  if edge.score then
    if not value or wanted == edge.value then
      return nil, false
    end
    local refusal = wanted and refuse(edge, actor, rules)
    return refusal or pair.update(edge, wanted), wanted ~= nil
  end

  if rules.outcome then
    edge = rules.outcome(edge)
    rules = kinds.rules(edge.kind)
    if edge.score then
      return nil, false
    end
  end
  local refusal, reason = refuse(edge, actor, rules), nil
  if refusal or facts.needed then
    return refusal or 'undecided'
  elseif edge.partner and edge.partner.score then
    pair.unlink(edge.partner, rules.replacing.deleted)
    reason = rules.replacing.created
  end
  pair.link(edge, reason, time, wanted)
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

-- Args:  the kind; add, remove, toggle or try; the user; its partition; TYPE:ID; then, left off the end
--        when empty: the idempotency token; the value, as add takes it; an imported edge's time; the
--        reason for a removal that is not the user's own
-- Reply: the version; 1 if it changed anything, plus 2 if it is hidden; the edge's state; its partner's
-- Cost:  logarithmic in the size of each set
function change.apply(name, action, user, away, ref, token, value, time, reason)
  if token then
    token, value, time, reason = token ~= '' and token, value ~= '' and value, time ~= '' and time, reason ~= '' and reason
    local earlier = token and require('replies').recall(token)
    if earlier then
      return earlier
    end
  end

  local userRef = records.USER .. user
  local stored = records.stored(userRef, ref)
  local actor, entity = stored[1] and #stored[1] > 2 and records.parse(userRef, stored[1]) or ORDINARY, records.parse(ref, stored[2])
  if actor.marker ~= '' then
    return 'account_deleted'
  end
  local edge, partner = pair.find(name, user, away, entity, time and true), nil
  local kind, gone = edge.kind, entity.marker ~= ''
  local rules = kinds.rules(kind)
  if kind.partner and (rules.outcome or not kind.rarePartner or partition.uses(kind.partner)) then
    partner = pair.find(kind.partner, user, away, entity, edge.quiet)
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
    stateOf(edge, gone or hidden), partner and stateOf(partner, gone or hidden) or 0,
  }
  if action == 'try' then
    partition.rollBack()
  elseif token then
    require('replies').remember(token, reply)
  end
  return reply
end

return change
