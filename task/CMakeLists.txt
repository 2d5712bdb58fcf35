realmkeep_library(task HOT
  SOURCES clock.cc dedicated_executor.cc event_count.cc listening_socket.cc mailbox.cc
          parallel.cc pooled_executor.cc simulated_executor.cc thread.cc
  PUBLIC realmkeep::base
  PRIVATE Boost::headers TBB::tbb Threads::Threads)

add_subdirectory(post)
