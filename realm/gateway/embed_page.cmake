# cmake -DFILES=a;b -DOUTPUT=page.cc -P embed_page.cmake defines what page.h declares.
set(entries "")
foreach(file IN LISTS FILES)
  cmake_path(GET file FILENAME name)
  file(SIZE ${file} size)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "{\"${name}\", std::string(\"${bytes}\", ${size})},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"realm/gateway/page.h\"
std::map<std::string, std::string> realmkeep::gateway::GamePageFiles() { return {\n${entries}}; }
")
