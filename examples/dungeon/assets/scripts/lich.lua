-- The lich. `update` runs on each of its turns. If it sends no intent, its brain chases as usual.
--
-- All that it remembers is in its `charge` component, so saves and undo cover that too.

local TURNS_PER_SPELL = 3
local REACH = 7

local function distance(a, b)
  return math.abs(a.x - b.x) + math.abs(a.y - b.y)
end

local function act(me, action)
  world.send("intent", { actor = me, action = action })
end

local function is_free(tile)
  for _, thing in ipairs(world.query { "solid", "tile" }) do
    if distance(world.get(thing, "tile"), tile) == 0 then return false end
  end
  return true
end

local function raise_dead(me, here)
  for _, remains in ipairs(world.query { "spent", "look", "tile" }) do
    local tile = world.get(remains, "tile")
    if distance(here, tile) <= REACH and world.get(remains, "look").spent == "Bones" and is_free(tile) then
      world.despawn(remains)
      world.spawn("Risen", { tile = tile })
      world.send("news", { said = { speaker = me, line = "Rise, and serve me!" } })
      return true
    end
  end
  return false
end

function update(me)
  local quarry = world.get(me, "quarry")
  if not quarry then return end

  local here, pack = world.get(me, "tile"), world.get(me, "pack")
  if pack.potions > 0 and world.get(me, "wounds") * 4 >= world.get(me, "health") * 3 then
    return act(me, "drink")
  end

  local charge = world.get(me, "charge") + 1
  if charge >= TURNS_PER_SPELL then
    if pack.scrolls > 0 and distance(here, quarry) > 1 then
      act(me, { fireball = quarry })
      charge = 0
    elseif raise_dead(me, here) then
      act(me, "wait")
      charge = 0
    end
  end
  world.set(me, "charge", charge)
end
