# The work that these measure is done by other processes.
realmkeep_library(cluster_trials COLD
  SOURCES admin.cc await.cc database.cc faults.cc fleet.cc loopback.cc migrate.cc patroni.cc
          postgres.cc regulars.cc ring.cc rolling.cc switchboard.cc transfer.cc trials.cc wander.cc
          world.cc
  PRIVATE realmkeep::admin realmkeep::admin_rpc realmkeep::load_parts realmkeep::postgres
          realmkeep::trial nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
