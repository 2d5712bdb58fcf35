# Renders the entries as annotations for the Lua language server.

function comment(text,    lines, n, i) {
  n = split_lines(text, lines)
  for (i = 1; i <= n; i++) print "---" lines[i]
}

function declare_class(i,    class, global, lines, n, j, remark) {
  class = before(head[i], " = ")
  global = after(head[i], " = ")
  print "---@class " class
  n = split_lines(fields[i], lines)
  for (j = 1; j <= n; j++) {
    remark = after(lines[j], " -- ")
    print "---@field " before(lines[j], ": ") " " after(before(lines[j], " -- "), ": ") \
      (remark == "" ? "" : " # " remark)
  }
  class = before(class, ":")
  if (global != "") print global " = {}"
  else if (class in has_methods) print "local " class " = {}"
}

function declare_function(i,    items, n, j, names, parameter) {
  n = split_list(parameters[i], items)
  for (j = 1; j <= n; j++) {
    parameter = before(items[j], ": ")
    print "---@param " parameter " " after(items[j], ": ")
    names = names (j > 1 ? ", " : "") before(parameter, "?")
  }
  n = split_list(results[i] in meaning ? meaning[results[i]] : results[i], items)
  for (j = 1; j <= n; j++) {
    if (items[j] ~ /^([a-z_]+|\.\.\.): /) print "---@return " after(items[j], ": ") " " before(items[j], ": ")
    else print "---@return " items[j]
  }
  print "function " name[i] "(" names ") end"
}

function declare_all(wanted,    i) {
  for (i = 1; i <= count; i++) {
    if (kind[i] != wanted) continue
    print ""
    comment(about[i] tags[i])
    if (wanted == "alias") print "---@alias " before(head[i], " = ") " " after(head[i], " = ")
    else if (wanted == "class") declare_class(i)
    else declare_function(i)
  }
}

END {
  print "---@meta"
  print "-- What scripts and tests can call, for the Lua language server. The realm never reads this file."
  print "-- Realmkeep's tools/lua-reference/generate.sh writes it."
  print "--"
  print "-- The editor takes a property's fields from their defaults. Put a class above one that has methods"
  print "-- of its own, or whose fields you read through object:get(\"Bell\"):"
  print "--"
  print "--   ---@class Bell: Property"
  print "--   ---@field rings integer"
  print "--   local Bell = realm.property(\"Bell\", { rings = 0 })"
  declare_all("alias")
  declare_all("class")
  declare_all("function")
}
