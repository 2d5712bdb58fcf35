-- What several scripts share. They get it with require("lib.things").
local things = {}

---@param object Object?
---@return string
function things.name(object)
  local name = object and object:get("Name")
  return name and name.text or "something"
end

---Merges a stack into its like in the same holder, if there is one.
---@param stack Object
function things.gather(stack)
  for _, other in ipairs(stack:place():objects("Stack")) do
    if stack:merge(other) and not stack.exists then return end
  end
end

---@param objects Object[]
---@return string? id of the first that exists no more
function things.id_of_gone(objects)
  for _, object in ipairs(objects) do
    if not object.exists then return object.id end
  end
end

return things
