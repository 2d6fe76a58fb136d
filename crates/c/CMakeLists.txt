# Builds the library with cargo. Link `surefoot::static` or `surefoot::shared`.
cmake_minimum_required(VERSION 3.20)
project(surefoot C)

set(SUREFOOT_PROFILE release CACHE STRING "Cargo's profile: release, or dev for a quicker build")
set(SUREFOOT_TARGET_DIR "${CMAKE_CURRENT_SOURCE_DIR}/../../target" CACHE PATH "Where cargo builds")
string(REPLACE dev debug folder "${SUREFOOT_PROFILE}")
set(folder "${SUREFOOT_TARGET_DIR}/${folder}")
set(static "${folder}/${CMAKE_STATIC_LIBRARY_PREFIX}surefoot_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(shared "${folder}/${CMAKE_SHARED_LIBRARY_PREFIX}surefoot_c${CMAKE_SHARED_LIBRARY_SUFFIX}")

find_program(CARGO cargo REQUIRED)
add_custom_target(surefoot_cargo
  COMMAND "${CARGO}" build --locked --profile "${SUREFOOT_PROFILE}" --target-dir "${SUREFOOT_TARGET_DIR}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  BYPRODUCTS "${static}" "${shared}"
  USES_TERMINAL)

add_library(surefoot::static STATIC IMPORTED GLOBAL)
add_library(surefoot::shared SHARED IMPORTED GLOBAL)
set_target_properties(surefoot::static PROPERTIES IMPORTED_LOCATION "${static}")
set_target_properties(surefoot::shared PROPERTIES
  IMPORTED_LOCATION "${shared}" IMPORTED_IMPLIB "${shared}.lib" IMPORTED_NO_SONAME TRUE)
foreach(library surefoot::static surefoot::shared)
  add_dependencies(${library} surefoot_cargo)
  target_include_directories(${library} INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
endforeach()

# What Rust's standard library needs.
if(WIN32)
  target_link_libraries(surefoot::static INTERFACE ntdll userenv ws2_32)
else()
  find_package(Threads REQUIRED)
  target_link_libraries(surefoot::static INTERFACE Threads::Threads m ${CMAKE_DL_LIBS})
endif()
