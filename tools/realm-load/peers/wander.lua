-- The wander workload of wander_entt.cpp in plain Lua 5.4: lua5.4 wander.lua SIDE WANDERERS ROUNDS
local side, wanderer_count, rounds = tonumber(arg[1]), tonumber(arg[2]), tonumber(arg[3])

local state = 42
local function random()
  state = state + 0x9E3779B97F4A7C15
  local z = (state ~ (state >> 30)) * 0xBF58476D1CE4E5B9
  z = (z ~ (z >> 27)) * 0x94D049BB133111EB
  return z ~ (z >> 31)
end

local cells = {} -- each a list of objects
for index = 1, side * side do cells[index] = {} end
local asked, asked_now = 0, 0

local function blocks(self, x, y)
  asked_now = asked_now + 1
  return self.x == x and self.y == y
end
local function count(self) self.seen = self.seen + 1 end

local function add(on_moved)
  local index
  repeat index = (random() >> 33) % (side * side) until #cells[index + 1] == 0
  local object = { x = index % side, y = index // side, seen = 0, on_moving = blocks, on_moved = on_moved }
  cells[index + 1][1] = object
  return object
end

local max, min = math.max, math.min
-- Returns true if a handler cancels.
local function raise(event, mover, left, top, right, bottom, to_x, to_y)
  left, right = max(left, 0), min(right, side - 1)
  for y = max(top, 0), min(bottom, side - 1) do
    for index = y * side + left + 1, y * side + right + 1 do
      local cell = cells[index]
      for i = 1, #cell do
        local other = cell[i]
        local handler = other[event]
        if handler and other ~= mover and handler(other, to_x, to_y) then return true end
      end
    end
  end
end

local function step(mover, dx, dy)
  local x, y = mover.x, mover.y
  local to_x, to_y = x + dx, y + dy
  if to_x < 0 or to_y < 0 or to_x >= side or to_y >= side then return 0 end
  asked_now = 0
  if raise("on_moving", mover, min(x, to_x) - 1, min(y, to_y) - 1, max(x, to_x) + 1, max(y, to_y) + 1, to_x, to_y) then
    return 0
  end
  asked = asked + asked_now
  local from, to = cells[y * side + x + 1], cells[to_y * side + to_x + 1]
  for i = 1, #from do
    if from[i] == mover then table.remove(from, i) break end
  end
  to[#to + 1], mover.x, mover.y = mover, to_x, to_y
  raise("on_moved", mover, to_x - 4, to_y - 4, to_x + 4, to_y + 4, to_x, to_y)
  return 1
end

for _ = 1, side * side // 5 do add(nil) end
local wanderers = {}
for i = 1, wanderer_count do wanderers[i] = add(count) end

local DX, DY = { 1, -1, 0, 0 }, { 0, 0, 1, -1 }
local successes, start = 0, os.clock()
for _ = 1, rounds do
  for _, wanderer in ipairs(wanderers) do
    local way = (random() >> 62) + 1
    successes = successes + step(wanderer, DX[way], DY[way])
  end
end
local took = os.clock() - start

local checksum = successes + (asked << 32)
for _, wanderer in ipairs(wanderers) do
  for _, value in ipairs({ wanderer.x, wanderer.y, wanderer.seen }) do checksum = (checksum ~ value) * 1099511628211 end
end
print(('{"moves_per_s": %.0f, "checksum": "%016x"}'):format(rounds * wanderer_count / took, checksum))
