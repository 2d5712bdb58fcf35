realmkeep_library(gateway
  SOURCES conversation.cc gateway.cc origin.cc protocol_conversation.cc telnet.cc
          telnet_conversation.cc
  PUBLIC realmkeep::net realmkeep::players
  PRIVATE realmkeep::kit)
