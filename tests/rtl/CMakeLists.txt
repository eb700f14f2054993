add_subdirectory(softcore)
