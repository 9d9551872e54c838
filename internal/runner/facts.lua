-- Lets a rule ask about any partition. Here the answer is read at once. For another partition, the
-- call goes on with a placeholder and is then rolled back; the runner fetches all that it asked, and
-- runs it again. So each rule is written once, and Go only carries facts.
local HERE = require('partition').index

local facts = { known = false, needed = false }

-- Returns what `answer`, the function exported under `name`, says of two strings in partition `at`.
-- If that partition cannot say, the answer is `fallback`, and with no fallback the call fails.
function facts.ask(at, name, answer, a, b, fallback)
  if at == HERE then
    return answer(a, b)
  end
  local question = table.concat({ at, name, a, b, fallback or '' }, '\t')
  local known = facts.known and facts.known[question]
  if not known then
    facts.needed = facts.needed or {}
    facts.needed[#facts.needed + 1] = question
  end
  return known or ''
end

return facts
