cmake_minimum_required(VERSION 3.16)
project(recall CXX)
find_package(bookie 0.1 REQUIRED)

set_source_files_properties(recall.c PROPERTIES LANGUAGE CXX)
foreach(kind shared static)
  add_executable(${kind} recall.c)
  target_link_libraries(${kind} PRIVATE bookie::${kind})
endforeach()
