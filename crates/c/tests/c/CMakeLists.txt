cmake_minimum_required(VERSION 3.20)
project(tests C)

add_subdirectory("${SUREFOOT_DIR}" surefoot)
foreach(test game hashes mistakes)
  add_executable(${test} ${test}.c)
  target_link_libraries(${test} PRIVATE surefoot::shared m)
endforeach()
