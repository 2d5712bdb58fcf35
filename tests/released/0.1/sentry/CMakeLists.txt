# A project of its own: copy this folder anywhere. README.md says how to build it.
cmake_minimum_required(VERSION 3.25)
project(sentry LANGUAGES CXX)

set(REALMKEEP_GIT_URL "" CACHE STRING "Where to fetch Realmkeep from; empty to use an installed one")
set(REALMKEEP_GIT_TAG main CACHE STRING "The branch, tag or commit to fetch")

if(REALMKEEP_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(realmkeep GIT_REPOSITORY ${REALMKEEP_GIT_URL} GIT_TAG ${REALMKEEP_GIT_TAG})
  FetchContent_MakeAvailable(realmkeep)
else()
  find_package(realmkeep 0.1 REQUIRED)
endif()

add_executable(sentryd main.cc)
target_link_libraries(sentryd PRIVATE realmkeep::realmkeep)
realmkeep_target_protos(sentryd sentry.proto)
