# A daemon that the tests of the watchdog and of the status page can hang.
add_executable(sticky_realmd sticky_realmd.cc)
target_link_libraries(sticky_realmd PRIVATE realmkeep::daemon)
realmkeep_compile(sticky_realmd COLD)
