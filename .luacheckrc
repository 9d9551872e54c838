std = "lua51"
read_globals = { "redis", "KEYS", "ARGV", "keys" }
max_line_length = 160
