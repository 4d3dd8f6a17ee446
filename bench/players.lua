-- Whole games for wrk. A player picks 3 to 20 tiles, guesses U on a new tile, remembers what held,
-- and retries until across. Every reply is checked against what the player knows.
--
-- wrk does not say which connection a reply came on, so games are found by id, and take turns on
-- the connections. The floor's reply never changes, so with the argument "floor" the same reply is
-- parsed, but the game is the oldest one unanswered and a coin says whether a new tile held.

local function queue()
  local items, first, last = {}, 1, 0
  local function push(item) last = last + 1; items[last] = item end
  local function pop()
    local item = items[first]
    if item then items[first] = nil; first = first + 1 end
    return item
  end
  return push, pop
end

local push_ready, pop_ready = queue()
local push_sent, pop_sent = queue()
local games, floor = {}, false
wrong, created, bytes = 0, 0, 0

function init(args) floor = args[1] == "floor" end

local function post(path, body)
  return "POST " .. path .. " HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n" ..
    "Content-Length: " .. #body .. "\r\n\r\n" .. body
end

function request()
  local game = pop_ready()
  if floor then push_sent(game or {}) end
  if not game then return post("/games", '{"size":' .. math.random(3, 20) .. "}") end
  local version = '","version":' .. game.version .. "}"
  if game.fell then return post("/games/" .. game.id .. "/retry", '{"command":"R' .. version) end
  return post("/games/" .. game.id .. "/moves", '{"move":"' .. (game[game.at + 1] or "U") .. version)
end

local function after(body, name, length)
  local _, at = body:find(name, 1, true)
  return at and body:sub(at + 1, at + length) or ""
end

local function number(text)
  local value = 0
  for i = 1, #text do
    local digit = text:byte(i) - 48
    if digit < 0 or digit > 9 then break end
    value = value * 10 + digit
  end
  return value
end

-- Moves the player on, and returns the first letter of the status that the game must now have.
local function advance(game, fell)
  game.version = game.version + 1
  if game.fell then
    game.fell, game.at = false, 0
    return "p"
  end
  game.at = game.at + 1
  if not game[game.at] then game[game.at], game.fell = fell and "D" or "U", fell end
  return game.fell and "f" or game.at == game.size and "w" or "p"
end

function response(code, _, body)
  local id, status = after(body, '"id":"', 32), after(body, '"status":"', 1)
  local version = number(after(body, '"version":', 4))
  local game, expected = floor and pop_sent() or games[id], "p"
  bytes = bytes + #body
  if code ~= 200 and code ~= 201 then
    wrong = wrong + 1
    return
  elseif game and game.id then
    expected = advance(game, status == "f" or floor and math.random(2) == 1)
  else
    local size = floor and math.random(3, 20) or number(after(body, '"size":', 2))
    game = { id = id, size = size, at = 0, version = 0 }
    games[id], created = game, created + 1
  end
  if #id ~= 32 or not floor and (status ~= expected or version ~= game.version) then
    wrong = wrong + 1
  elseif expected == "w" then
    games[id] = nil
  else
    push_ready(game)
  end
end

local only_thread
function setup(thread) only_thread = thread end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format(
    '{"requests":%d,"seconds":%f,"p50":%d,"p99":%d,"wrong":%d,"created":%d,"bytes":%d}\n',
    summary.requests, summary.duration / 1e6, latency:percentile(50), latency:percentile(99),
    only_thread:get("wrong") + errors.connect + errors.read + errors.write + errors.timeout,
    only_thread:get("created"), only_thread:get("bytes")))
end
