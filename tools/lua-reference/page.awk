# Renders the entries as a Markdown page.

function code(text) {
  gsub(/`/, "", text)
  return "`" text "`"
}

# As a script writes it: `Object:move` is called on an object, and a handler has no caller.
function spelling(full,    owner) {
  owner = before(full, ":")
  if (owner == full) return full
  if (after(full, ":") ~ /^on_/) return after(full, ":")
  return (owner == "Property" ? "self" : tolower(owner)) ":" after(full, ":")
}

function title(i) {
  if (kind[i] == "class") return "**" code(before(before(head[i], " = "), ":")) "**"
  if (kind[i] != "function") return "**" code(before(head[i], " = ")) "** is " code(after(head[i], " = "))
  return "**" code(spelling(name[i])) "**" code("(" parameters[i] ")") \
    (results[i] == "" ? "" : " → " code(results[i]))
}

function print_entry(i,    lines, n, j, remark) {
  print "- " title(i) (about[i] == "" ? "" : "<br>")
  n = split_lines(about[i], lines)
  for (j = 1; j <= n; j++) print "  " lines[j]
  n = split_lines(fields[i], lines)
  for (j = 1; j <= n; j++) {
    remark = after(lines[j], " -- ")
    print "  - " code(before(lines[j], " -- ")) (remark == "" ? "" : ", " remark)
  }
}

function anchor(heading) {
  heading = tolower(heading)
  gsub(/[^a-z0-9 _-]/, "", heading)
  gsub(/ /, "-", heading)
  return heading
}

END {
  print "<!-- tools/lua-reference/generate.sh writes this page from tools/lua-reference/api/. -->"
  print "# Lua reference\n"
  print "All that [scripts](scripting.md) and [tests](testing.md) can call, and every event that a script can handle.\n"
  for (i = 1; i <= count; i++) {
    if (kind[i] != "prose" || head[i] !~ /^# /) continue
    print "- [" substr(head[i], 3) "](#" anchor(substr(head[i], 3)) ")"
  }
  print ""
  for (i = 1; i <= count; i++) {
    # A table that is only a global, with nothing to say of it, needs no item.
    if (kind[i] == "class" && index(head[i], " = ") && about[i] fields[i] == "") continue
    if (kind[i] != "prose") print_entry(i)
    else print (head[i] ~ /^#/ ? "#" : "") head[i]
  }
}
