-- Puts the news of edges into inboxes that live here. News is for one row, and has:
--   user, key   the inbox and the row
--   time        of the last edge
--   actors      oldest first, each followed by its partition, all joined by \1
--   more        '1' if earlier actors were left out
--   before      '' unless it is to be logged; then the edge's earlier users, each between two \1
--   void        '', or a stamp before which its actor's line is of an account since deleted
local db, partition, records, rows = require('db'), require('partition'), require('records'), require('rows')

local delivery = {}
local find, match, sub, HERE = string.find, string.match, string.sub, partition.index
local ACTOR, numerals = '^([^\1]+)\1(%d+)\1?()', {}

function delivery.encode(news)
  return table.concat({ 'news', news.time, news.actors, news.more, news.before, news.void }, '\2')
end

function delivery.send(to, user, key, message)
  if to == HERE then
    delivery.receive(user, key, message)
  else
    require('outbox').post(to, 'news', user, key, message)
  end
end

local function restoredAt(user)
  local restored = records.get(records.USER .. user).restored
  return restored ~= '' and tonumber(restored) or 0
end

-- Reports whether an actor whose news has this stamp is the same account that now acts again. Only its own
-- partition knows. Another is asked by message, and sends the news again if it is not.
local function isRepeat(news, actor, home, stamp)
  if news.void ~= '' then
    return stamp >= tonumber(news.void)
  elseif home == HERE then
    return stamp >= restoredAt(actor)
  end
  local again = delivery.encode({ time = news.time, actors = actor .. '\1' .. home, more = '', before = news.before, void = '' })
  delivery.send(home, news.user, news.key, table.concat({ 'ask', HERE, actor, partition.digits(stamp), again }, '\2'))
  return true
end

-- Reports whether a row was unread before this news: some actor of unread news still had its edge.
local function wasUnread(news, stored, mark)
  for _, line in ipairs(rows.parse(stored)) do
    if tonumber(line.stamp) > mark and find(news.before, '\1' .. line.actor .. '\1', 1, true)
      and not rows.isSilenced(news.user, line.actor) then
      return true
    end
  end
  return false
end

-- Adds news to a stored row, and returns its new value and stamp, or nothing if none of it was new. The row
-- is worked on as text, since parsing 50 lines would cost more than all the rest.
local function merge(news, stored, hasSilenced)
  local count, evicted, lines, fresh, last, stamp = 0, '0', '', '', nil, nil
  if stored and not find(news.key, '^accepted ') then -- Each acceptance is of another follow.
    local size, pushedOut, start = match(stored, '^(%d+) %d+ (%d+)()')
    if size then
      count, evicted, lines = size + 0, pushedOut, sub(stored, start)
    end
  end
  local actors, at = news.actors, 1
  while at <= #actors do
    local actor, home, from, to
    actor, home, at = match(actors, ACTOR, at)
    if count > 0 and find(lines, actor, 1, true) then
      from, to = find(lines, '\n' .. actor .. '\t', 1, true)
    end
    local isNews = not (hasSilenced and rows.isSilenced(news.user, actor))
    if isNews and from then
      local earlier, after = match(lines, '^(%d*)()', to + 1)
      isNews = not isRepeat(news, actor, home, tonumber(earlier) or 0)
      if isNews then
        lines, count = sub(lines, 1, from - 1) .. sub(lines, after), count - 1
      elseif not last and news.before ~= '' then
        news.before = news.before .. actor .. '\1'
      end
    end
    if isNews then
      stamp = stamp or partition.tick(news.void ~= '' and tonumber(news.void) or nil)
      fresh, count, last = fresh .. '\n' .. actor .. '\t' .. stamp, count + 1, actor
    end
  end
  if not last then
    return nil
  end

  if news.before ~= '' and not wasUnread(news, '0 0 0' .. lines, rows.mark(news.user)) then
    rows.announce(news.user, news.key, last)
  end
  if count > rows.REMEMBERED then
    local start = 1
    for _ = 2, count - rows.REMEMBERED do
      start = find(lines, '\n', start + 1, true) or start
    end
    evicted, start = match(lines, '\t(%d+)()', start)
    count, lines, evicted = rows.REMEMBERED, start and sub(lines, start) or '', evicted or '0'
  end
  numerals[count] = numerals[count] or partition.digits(count)
  return numerals[count] .. ' ' .. news.time .. ' ' .. (news.more ~= '' and stamp or evicted) .. lines .. fresh, stamp
end

-- Reports whether a user has been deleted since an edge was made, whether or not it is back.
local function isGone(ref, stored, time)
  local user = records.parse(ref, stored)
  return user.marker ~= '' or user.restored ~= '' and tonumber(user.restored) > tonumber(time)
end

-- Delivers news, each for another row.
--
-- Cost: three reads for all of it, and those of rows.file. One more for each row if any of the users has
--       muted or blocked anyone
function delivery.deliver(all)
  local fields, refs, silencers = {}, {}, {}
  for i = 1, #all do
    local user = all[i].user
    fields[i], refs[i] = user .. '\t' .. all[i].key, records.USER .. user
    silencers[2 * i - 1], silencers[2 * i] = rows.silencers(user)
  end
  local stored, users = db.read('HMGET', keys.rows, unpack(fields)), records.stored(unpack(refs))
  local anySilenced, file, store = db.call('EXISTS', unpack(silencers)) > 0, rows.filing()
  for i = 1, #all do
    local news, isPlain = all[i], not users[i] or #users[i] == 2
    if isPlain or not isGone(refs[i], users[i], news.time) then
      local value, stamp = merge(news, stored[i], anySilenced and db.call('EXISTS', silencers[2 * i - 1], silencers[2 * i]) > 0)
      if value then
        file(news.user, news.key, fields[i], value, stamp, not stored[i])
      end
    end
  end
  store()
end

-- Takes a message: news; the end of a row; an actor to erase from one; or the question of isRepeat.
function delivery.receive(user, key, message)
  local time, actors, more, before, void = match(message, '^news\2(.-)\2(.-)\2(.-)\2(.-)\2(.*)$')
  if time then
    delivery.deliver({ { user = user, key = key, time = time, actors = actors, more = more, before = before, void = void } })
  elseif message == 'drop' then
    rows.drop(user, db.read('ZSCORE', keys.inbox(user), key) and { key } or {})
  elseif sub(message, 1, 7) == 'forget\2' then
    rows.forget(user, key, sub(message, 8))
  else
    local from, actor, stamp, again = match(message, '^ask\2(.-)\2(.-)\2(.-)\2(.*)$')
    local restored = restoredAt(actor)
    if restored > tonumber(stamp) then
      delivery.send(from, user, key, again .. partition.digits(restored))
    end
  end
end

return delivery
