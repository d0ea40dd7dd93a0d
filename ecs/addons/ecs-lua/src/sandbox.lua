-- Runs before each script. It removes what reaches outside the state, and closes the ways in
-- which Lua can work for long without counting instructions.

local charge, has_len, write_line = ...

local error, next, pcall, rawget, tonumber, tostring, type =
  error, next, pcall, rawget, tonumber, tostring, type
local setmetatable = setmetatable
local concat, pack, sort = table.concat, table.pack, table.sort
local gsub, randomseed = string.gsub, math.randomseed

collectgarbage, dofile, load, loadfile, warn, string.dump = nil

-- A `__tostring` for strings would run on errors that the budget's hook raises, uncounted.
getmetatable("").__metatable = false

function print(...)
  local words = pack(...)
  for i = 1, words.n do words[i] = tostring(words[i]) end
  write_line(concat(words, "\t"))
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

-- Each comparison passes through Lua, where it is counted.
function table.sort(list, before)
  before = before or less
  return sort(list, function(a, b) return before(a, b) end)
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

local ranks = { number = 1, string = 2, boolean = 3 }

local function key_order(a, b)
  local kind, other = ranks[type(a)] or 4, ranks[type(b)] or 4
  if kind ~= other then return kind < other end
  if kind == 3 then return b and not a end
  return kind < 3 and a < b
end

local native_pairs = pairs

function pairs(object)
  if type(object) ~= "table" then error("expected a table, found " .. type(object), 2) end
  local step, state, first = native_pairs(object)
  if step ~= next then return step, state, first end
  local keys, position = {}, 0
  for key in next, state do keys[#keys + 1] = key end
  sort(keys, key_order)
  return function()
    while position < #keys do
      position = position + 1
      local value = rawget(state, keys[position])
      if value ~= nil then return keys[position], value end
    end
  end
end
