add_subdirectory(realm-load)
add_subdirectory(realmctl)
add_subdirectory(realmd)
