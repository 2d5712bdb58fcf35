realmkeep_test(task CORE SOURCES task_test.cc PRIVATE realmkeep::task Boost::headers)
