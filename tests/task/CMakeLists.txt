realmkeep_test(task THREADED SOURCES task_test.cc PRIVATE realmkeep::task Boost::headers)
