# Compiles each installed header as a source of its own, with the checkout out of reach.
cmake_minimum_required(VERSION 3.25)
project(headers LANGUAGES CXX)

find_package(realmkeep REQUIRED)
get_target_property(root realmkeep::realmkeep INTERFACE_INCLUDE_DIRECTORIES)
file(GLOB_RECURSE headers RELATIVE ${root} ${root}/*.h)
foreach(header IN LISTS headers)
  file(WRITE ${PROJECT_BINARY_DIR}/${header}.cc "#include \"${header}\"\n")
  list(APPEND sources ${PROJECT_BINARY_DIR}/${header}.cc)
endforeach()

add_library(headers OBJECT ${sources})
target_link_libraries(headers PRIVATE realmkeep::realmkeep)
