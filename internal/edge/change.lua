-- Decides and applies one change to an edge, by its kind's rules.
local partition, facts = require('partition'), require('facts')
local kinds, records, state, pair = require('kinds'), require('records'), require('state'), require('pair')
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

-- `value` is '' to keep the edge's value, and otherwise '=' and the new one. Returns a refusal, or
-- else whether the rules have just admitted the user.
local function add(edge, actor, rules, time, value)
  local wanted = #value > 1 and string.sub(value, 2) or nil
  if edge.score then
    if value == '' or wanted == edge.value then
      return nil, false
    end
    local refusal = wanted and refuse(edge, actor, rules)
    return refusal or pair.update(edge, wanted), wanted ~= nil
  end

  if rules.outcome then
    edge = rules.outcome(edge)
    rules = kinds.rules(edge.kind)
  end
  if edge.score then
    return nil, false
  end
  local refusal, reason = refuse(edge, actor, rules), nil
  if refusal then
    return refusal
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

-- Args:  the kind; add, remove, toggle or try; the user; its partition; TYPE:ID; then, left off the end
--        when empty: the idempotency token; the value, as add takes it; an imported edge's time; the
--        reason for a removal that is not the user's own
-- Reply: the version; 1 if it changed anything, plus 2 if it is hidden; the edge's state; its partner's
-- Cost:  logarithmic in the size of each set
function change.apply(kind, action, user, away, ref, token, value, time, reason)
  token, time, reason = token ~= '' and token, time ~= '' and time or nil, reason ~= '' and reason or nil
  local earlier = token and require('replies').recall(token)
  if earlier then
    return earlier
  end

  local userRef = records.USER .. user
  local stored = records.stored(userRef, ref)
  local actor, entity = stored[1] and #stored[1] > 2 and records.parse(userRef, stored[1]) or ORDINARY, records.parse(ref, stored[2])
  if actor.marker ~= '' then
    return 'account_deleted'
  end
  local edge = pair.find(kind, user, away, entity, time ~= nil)
  local rules, partnerKind = kinds.rules(edge.kind), edge.kind.partner and kinds.all[edge.kind.partner]
  if partnerKind and (rules.outcome or not partnerKind.rare or partition.uses(partnerKind.name)) then
    edge.partner = pair.find(partnerKind.name, user, away, entity, edge.quiet)
    edge.partner.partner = edge
  end

  local refusal, admitted
  if action == 'remove' or action == 'toggle' and edge.score then
    remove(edge, rules, reason)
  elseif entity.marker ~= '' then
    return 'deleted'
  else
    refusal, admitted = add(edge, actor, rules, time, value or '')
  end
  if refusal then
    return refusal
  end

  local partner = edge.partner
  local stamp = partner and partner.version > edge.version and partner.version or edge.version
  local gone = entity.marker ~= ''
  local hidden = partition.guarded and not (gone or admitted or edge.quiet or reason) and rules.hides and rules.hides(edge)
  local reply = {
    stamp > 0 and stamp or partition.version(), (stamp > 0 and 1 or 0) + (hidden and 2 or 0),
    state.encode(edge, gone or hidden), partner and state.encode(partner, gone or hidden) or 0,
  }
  if action == 'try' then
    partition.rollBack()
  elseif token then
    require('replies').remember(token, reply)
  end
  return reply
end

return change
