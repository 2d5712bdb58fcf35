set(page ${CMAKE_CURRENT_BINARY_DIR}/page.cc)
set(embed ${CMAKE_CURRENT_SOURCE_DIR}/embed_page.cmake)
get_property(page_files GLOBAL PROPERTY REALMKEEP_PAGE_FILES)
add_custom_command(OUTPUT ${page} DEPENDS ${embed} ${page_files} VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DFILES=${page_files}" -DOUTPUT=${page} -P ${embed})

realmkeep_library(gateway
  SOURCES conversation.cc gateway.cc origin.cc protocol_conversation.cc site.cc telnet.cc
          telnet_conversation.cc ${page}
  PUBLIC realmkeep::net realmkeep::players
  PRIVATE realmkeep::kit realmkeep::source absl::strings)
if(REALMKEEP_WEB)
  add_dependencies(realmkeep_gateway realmkeep_web)
endif()
