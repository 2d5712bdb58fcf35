realmkeep_test(cluster
  SOURCES account_book_test.cc directory_cache_test.cc link_test.cc planner_test.cc warden_test.cc
  PRIVATE realmkeep::cluster)
