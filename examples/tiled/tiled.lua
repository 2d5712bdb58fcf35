return function(thing)
  local map, x, y = (thing.properties.action or ""):match("^teleport (.+),(%d+),(%d+)$")
  if map then return { Portal = { dungeon = map, at = { x, y } } } end
end
