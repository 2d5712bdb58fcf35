# npm works in this folder, where editors and bots look for its packages and for dist/.
find_program(REALMKEEP_NPM npm)
if(NOT REALMKEEP_NPM)
  message(FATAL_ERROR "The game page needs Node 18 or later with npm; -DREALMKEEP_WEB=OFF leaves it out")
endif()
set(web ${CMAKE_CURRENT_SOURCE_DIR})

set(packages ${web}/node_modules/.package-lock.json)
add_custom_command(OUTPUT ${packages} DEPENDS package-lock.json WORKING_DIRECTORY ${web} VERBATIM
  COMMAND ${REALMKEEP_NPM} ci --include=dev --loglevel=error
  COMMENT "Installing the web client's packages")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS model/* page/* status/*)
set(page index.html game.css game.js icon.svg)
list(TRANSFORM page PREPEND ${web}/dist/page/)
set(status index.html status.css status.js icon.svg)
list(TRANSFORM status PREPEND ${web}/dist/status/)
add_custom_command(OUTPUT ${page} ${status} WORKING_DIRECTORY ${web} VERBATIM
  DEPENDS ${packages} ${sources} build.js ${PROJECT_SOURCE_DIR}/proto/protocol.proto
          ${PROJECT_SOURCE_DIR}/proto/chains.proto ${PROJECT_SOURCE_DIR}/proto/value.proto
          ${PROJECT_SOURCE_DIR}/proto/display.proto
  COMMAND ${CMAKE_COMMAND} -E env PROTOC=$<TARGET_FILE:protobuf::protoc>
          ${REALMKEEP_NPM} run --silent build
  COMMENT "Building the web client")
add_custom_target(realmkeep_web DEPENDS ${page})
set_property(GLOBAL PROPERTY REALMKEEP_FILES_OF_page ${page})
set_property(GLOBAL PROPERTY REALMKEEP_FILES_OF_status ${status})
