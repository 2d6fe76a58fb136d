cmake_minimum_required(VERSION 3.20)
project(tunnel C)

set(SUREFOOT_DIR "${CMAKE_CURRENT_SOURCE_DIR}/.." CACHE PATH "The folder `crates/c` of Surefoot")
add_subdirectory("${SUREFOOT_DIR}" surefoot)

add_executable(tunnel tunnel.c)
target_link_libraries(tunnel PRIVATE surefoot::static)
