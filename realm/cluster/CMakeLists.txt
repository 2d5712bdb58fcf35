# What a node needs of the database and of the network, and the database that simulations use.
realmkeep_library(database WARM
  SOURCES memory_database.cc
  PUBLIC realmkeep::cluster_proto realmkeep::store)

realmkeep_library(cluster WARM
  SOURCES adopter.cc berth.cc exchange.cc inquiries.cc join.cc life.cc link.cc loop.cc mesh.cc
          mirror.cc mover.cc news_router.cc node_store.cc relay.cc reporter.cc residents.cc
          surveyor.cc view.cc warden.cc
  PUBLIC realmkeep::database realmkeep::realm)

add_subdirectory(grpc)
add_subdirectory(postgres)
