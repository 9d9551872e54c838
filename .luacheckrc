std = "lua51"
max_line_length = 160
read_globals = { "redis", "KEYS", "ARGV" }
globals = { "changedFields" } -- the only shared name that a script may change

-- A script runs after a prelude and perhaps other shared files, and uses the locals that they declare.
for _, path in ipairs { "store/write.lua", "graph/edge.lua", "graph/tap.lua", "graph/listing.lua", "like/vote.lua" } do
  files["internal/" .. path] = { ignore = { "211" } } -- unused in their own file
  for line in io.lines("internal/" .. path) do
    for name in (line:match("^local function (%w+)") or line:match("^local ([%w_, ]+)=") or ""):gmatch("[%w_]+") do
      if name ~= globals[1] then
        table.insert(read_globals, name)
      end
    end
  end
end
