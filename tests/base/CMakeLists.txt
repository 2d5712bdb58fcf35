realmkeep_test(base CORE SOURCES base_test.cc PRIVATE realmkeep::base)
