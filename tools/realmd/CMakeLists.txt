realmkeep_program(realmd SOURCES main.cc PRIVATE realmkeep::daemon)
