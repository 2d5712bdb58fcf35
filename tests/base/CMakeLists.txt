realmkeep_test(base THREADED SOURCES base_test.cc PRIVATE realmkeep::base)
