add_subdirectory(store)
add_subdirectory(world)
add_subdirectory(telemetry)
add_subdirectory(directory)
add_subdirectory(control)
add_subdirectory(host)

realmkeep_library(realm HOT SOURCES boot.cc core.cc realm_api.cc PUBLIC realmkeep::host
  PRIVATE realmkeep::account_proto)

add_subdirectory(players)
add_subdirectory(gateway)
add_subdirectory(report)
add_subdirectory(bridge)
add_subdirectory(trace)
add_subdirectory(admin)
add_subdirectory(daemon)
add_subdirectory(trial EXCLUDE_FROM_ALL)
add_subdirectory(content_test EXCLUDE_FROM_ALL)
