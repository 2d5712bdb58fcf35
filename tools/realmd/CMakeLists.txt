realmkeep_program(realmd COLD SOURCES main.cc PRIVATE realmkeep::daemon)
