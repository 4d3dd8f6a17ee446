-- Moves spread at random over the games that contenders.js has stored, whose number is the
-- argument. Each has twenty upper sides, and an id made from its own number.

local games
function init(args)
  games = tonumber(args[1])
  math.randomseed(os.time())
end

function request()
  local id = string.format("%08x%024d", math.random(games) * 2654435761 % 4294967296, 0)
  return wrk.format("POST", "/games/" .. id .. "/moves", nil, '{"move":"U"}')
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format('{"requests":%d,"seconds":%f,"p50":%d,"p99":%d,"wrong":%d}\n',
    summary.requests, summary.duration / 1e6, latency:percentile(50), latency:percentile(99),
    errors.status + errors.connect + errors.read + errors.write + errors.timeout))
end
