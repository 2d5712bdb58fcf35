add_subdirectory(schema)
