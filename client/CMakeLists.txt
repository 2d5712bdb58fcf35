realmkeep_library(view WARM SOURCES brief_reader.cc view.cc PUBLIC realmkeep::base realmkeep::protocol)

realmkeep_library(connection WARM SOURCES connection.cc PUBLIC realmkeep::net realmkeep::view)

if(REALMKEEP_WEB)
  add_subdirectory(web)
endif()
