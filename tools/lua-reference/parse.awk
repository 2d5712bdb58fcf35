# Reads api/*.txt, whose form README.md gives, for the END block of a renderer.
#
# Entry i of `count` has a kind[i]: "prose", "class", "alias", "returns" or "function". The rest of
# its first line is head[i], and its indented lines are in about[i], fields[i] and tags[i], each of
# which ends every line with a newline.

function fail(why) {
  print FILENAME ":" FNR ": " why > "/dev/stderr"
  failed = 1
  exit 1
}

function before(text, mark) {
  return index(text, mark) ? substr(text, 1, index(text, mark) - 1) : text
}

function after(text, mark) {
  return index(text, mark) ? substr(text, index(text, mark) + length(mark)) : ""
}

# Splits at the commas that are in no brackets, and returns how many items there are.
function split_list(text, items,    n, depth, i, c) {
  if (text == "") return 0
  items[n = 1] = ""
  for (i = 1; i <= length(text); i++) {
    c = substr(text, i, 1)
    depth += (index("([{<", c) > 0) - (index(")]}>", c) > 0)
    if (c == "," && depth == 0) items[++n] = ""
    else if (c != " " || items[n] != "") items[n] = items[n] c
  }
  return n
}

function split_lines(text, lines) {
  return text == "" ? 0 : split(text, lines, "\n") - 1
}

function add(new_kind, text) {
  kind[++count] = new_kind
  head[count] = text
}

function parse_function(    call, items, n) {
  call = before(head[count], " -> ")
  if (call !~ /^([A-Za-z]+[.:])?[a-z_]+\(.*\)$/) fail("write: function Owner:name(a: type) -> type")
  name[count] = before(call, "(")
  if (name[count] in defined) fail(name[count] " is described twice")
  defined[name[count]]
  parameters[count] = substr(call, length(name[count]) + 2, length(call) - length(name[count]) - 2)
  results[count] = after(head[count], " -> ")
  has_methods[before(name[count], ":")] = 1
  for (n = split_list(parameters[count], items); n > 0; n--) {
    if (items[n] !~ /^([a-z_]+\??|\.\.\.): ./) fail("the parameter \"" items[n] "\" needs a type")
  }
}

FNR == 1 && count > 0 { add("prose", "") }

/^(class|alias|returns|function) / {
  add($1, after($0, " "))
  if ($1 == "function") parse_function()
  if ($1 == "returns") meaning[$2] = after($0, " = ")
  next
}

/^  / && count > 0 && kind[count] != "prose" {
  line = substr($0, 3)
  if (line ~ /^\.[a-z_]+\??: /) fields[count] = fields[count] substr(line, 2) "\n"
  else if (line ~ /^@/) tags[count] = tags[count] line "\n"
  else about[count] = about[count] line "\n"
  next
}

{ add("prose", $0) }

END { if (failed) exit 1 }
