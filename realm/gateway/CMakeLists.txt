set(page ${CMAKE_CURRENT_BINARY_DIR}/page.cc)
realmkeep_embed_page(page realmkeep::gateway::GamePageFiles ${page})

realmkeep_library(gateway HOT
  SOURCES conversation.cc deflater.cc gateway.cc gmcp.cc headcount.cc listing.cc monitor.cc
          origin.cc protocol_conversation.cc site.cc telnet.cc telnet_conversation.cc terminal.cc
          ${page}
  PUBLIC realmkeep::net realmkeep::players realmkeep::realm
  PRIVATE realmkeep::kit realmkeep::link_lines realmkeep::source realmkeep::world absl::strings
          PkgConfig::prometheus PkgConfig::telnet PkgConfig::utf8proc PkgConfig::xxhash ZLIB::ZLIB)
if(REALMKEEP_WEB)
  add_dependencies(realmkeep_gateway realmkeep_web)
endif()
