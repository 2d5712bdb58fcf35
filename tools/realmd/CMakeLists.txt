realmkeep_program(realmd COLD SOURCES main.cc PRIVATE realmkeep::daemon)
realmkeep_prefer_hot_code(realmd)
