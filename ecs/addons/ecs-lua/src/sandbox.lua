-- Runs before each script. It removes what reaches outside the state, and closes the ways in
-- which Lua can work for long without counting instructions.

local charge, has_len, write_line, sorted_keys, lent, names, none = ...

local error, next, pcall, rawget, tonumber, tostring, type =
  error, next, pcall, rawget, tonumber, tostring, type
local setmetatable = setmetatable
local concat, move, pack, sort = table.concat, table.move, table.pack, table.sort
local gsub, randomseed = string.gsub, math.randomseed

collectgarbage, dofile, load, loadfile, warn, string.dump = nil

-- A `__tostring` for strings would run on errors that the budget's hook raises, uncounted.
getmetatable("").__metatable = false

function print(...)
  local words = pack(...)
  for i = 1, words.n do words[i] = tostring(words[i]) end
  write_line(concat(words, "\t"))
end

local function results(ok, ...)
  if ok then return ... end
  error((...), 2)
end

world = { none = none }
for _, name in ipairs(names) do
  world[name] = function(...)
    if not lent[name] then error("`world` works only during `update`", 2) end
    return results(lent[name](...))
  end
end

-- Lua counts no instructions in a finaliser. Only a `__gc` that is present now takes effect.
function _G.setmetatable(object, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
    error("`__gc` is not available to scripts", 2)
  end
  return setmetatable(object, metatable)
end

-- Nor in a message handler that the budget's error calls, so this one runs after unwinding.
local function handle(handler, ok, ...)
  if ok then return true, ... end
  return false, (handler((...)))
end

function xpcall(body, handler, ...)
  return handle(handler, pcall(body, ...))
end

-- Loops in C are paid for in advance, by the most steps that they can take.
local function prepay(library, name, cost)
  local native = library[name]
  library[name] = function(...)
    charge(cost(...))
    return native(...)
  end
end

-- A float, so that sums and products do not wrap around.
local function number(value)
  return (tonumber(value) or 0) + 0.0
end

local function length(text)
  return type(text) == "string" and #text + 0.0 or 32.0
end

-- `__len` could give one answer here and another to the library.
local function size(list)
  if type(list) ~= "table" then error("expected a table, found " .. type(list), 0) end
  if has_len(list) then error("this function does not take a table with `__len`", 0) end
  return #list + 0.0
end

local function shifted(list, position)
  return size(list) - number(position)
end

prepay(table, "insert", function(list, ...)
  return pack(...).n > 1 and shifted(list, ...) or 0
end)
prepay(table, "remove", function(list, position) return position and shifted(list, position) or 0 end)
prepay(table, "move", function(_, first, last) return number(last) - number(first) end)
prepay(table, "concat", function(list, _, first, last)
  return (last and number(last) or size(list)) - number(first)
end)
prepay(string, "rep", function(_, count) return number(count) / 16 end)

local function less(a, b) return a < b end

-- Lua's sort takes its pivots from the clock in any longer list.
local RUN = 100

local function merge(from, to, first, middle, last, before)
  local left, right = first, middle + 1
  local a, b = from[left], from[right]
  for at = first, last do
    if before(b, a) then
      to[at], right = b, right + 1
      if right > last then return move(from, left, middle, at + 1, to) end
      b = from[right]
    else
      to[at], left = a, left + 1
      if left > middle then return move(from, right, last, at + 1, to) end
      a = from[left]
    end
  end
end

function table.sort(list, before)
  before = before or less
  -- Each comparison passes through Lua, where it is counted.
  local function counted(a, b) return before(a, b) end
  local count = type(list) == "table" and #list or 0
  if type(list) ~= "table" or count <= RUN and not has_len(list) then return sort(list, counted) end
  charge(count + 0.0)
  local from, to = {}, {}
  for first = 1, count, RUN do
    local length = count - first < RUN and count - first + 1 or RUN
    local run = move(list, first, first + length - 1, 1, {})
    sort(run, counted)
    move(run, 1, length, first, from)
  end
  local width = RUN
  while width < count do
    for first = 1, count, 2 * width do
      local middle, last = first + width - 1, first + 2 * width - 1
      if middle >= count then
        move(from, first, count, first, to)
      else
        merge(from, to, first, middle, last < count and last or count, before)
      end
    end
    from, to, width = to, from, 2 * width
  end
  move(from, 1, count, 1, list)
end

-- A match is tried at each position, and each repetition can backtrack over the whole subject.
local function matching(subject, pattern, plain)
  local positions, steps = length(subject) + 1, length(pattern) + 1
  if not plain and type(pattern) == "string" then
    local _, repetitions = gsub(pattern, "[*+-]", "")
    local _, scans = gsub(pattern, "%%[b1-9]", "")
    local _, options = gsub(pattern, "%?", "")
    steps = steps * positions ^ (repetitions + scans) * 2 ^ options
  end
  return positions * steps / 256
end

prepay(string, "find", function(subject, pattern, _, plain) return matching(subject, pattern, plain) end)
prepay(string, "match", function(subject, pattern) return matching(subject, pattern) end)
prepay(string, "gmatch", function(subject, pattern) return matching(subject, pattern) end)
prepay(string, "gsub", function(subject, pattern, replacement)
  return matching(subject, pattern) + matching(subject, replacement, true)
end)

-- Lua seeds its generator and its string hashes differently in every state.
randomseed(0)

function math.randomseed(seed, extra)
  return randomseed(seed or 0, extra or 0)
end

local native_pairs = pairs

function pairs(object)
  if type(object) ~= "table" then error("expected a table, found " .. type(object), 2) end
  local step, state, first = native_pairs(object)
  if step ~= next and step ~= _G.next then return step, state, first end
  local keys, position = sorted_keys(state, false), 0
  return function()
    while position < #keys do
      position = position + 1
      local value = rawget(state, keys[position])
      if value ~= nil then return keys[position], value end
    end
  end
end

-- For each table that `next` is going through: its keys, the position of each, and the first.
local walks = setmetatable({}, { __mode = "k" })

local function walk_from(object, key)
  local walk = walks[object]
  if walk and walk.positions and walk.positions[key] then return walk.keys, walk.positions[key] end
  local keys, positions = sorted_keys(object, false), {}
  for position = 1, #keys do positions[keys[position]] = position end
  walks[object] = { keys = keys, positions = positions }
  -- The first key may have been cleared before there was a list.
  if not positions[key] and not (walk and walk.first == key) then error("invalid key to `next`", 3) end
  return keys, positions[key] or 0
end

function _G.next(object, key)
  if type(object) ~= "table" then error("expected a table, found " .. type(object), 2) end
  if key == nil then
    key = sorted_keys(object, true)[1]
    if key == nil then return nil end
    walks[object] = { first = key }
    return key, rawget(object, key)
  end
  local keys, position = walk_from(object, key)
  for at = position + 1, #keys do
    local value = rawget(object, keys[at])
    if value ~= nil then return keys[at], value end
  end
  return nil
end
