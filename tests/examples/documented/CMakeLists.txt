# The programs in the docs. install_test.sh puts their sources beside a copy of this file.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)

find_package(realmkeep 0.1 REQUIRED)

add_executable(game main.cc)
target_link_libraries(game PRIVATE realmkeep::realmkeep)
realmkeep_target_protos(game game.proto)

add_executable(client client.cc)
target_link_libraries(client PRIVATE realmkeep::client)
