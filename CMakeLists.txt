cmake_minimum_required(VERSION 3.22)
project(ktour VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "Counts and lists every knight's tour of a board")

option(KTOUR_BUILD_CLI "Build the ktour program" ${PROJECT_IS_TOP_LEVEL})
option(KTOUR_BUILD_TESTS "Build the tests" OFF)
option(KTOUR_BUILD_BENCHMARKS "Build the kernel benchmarks" OFF)
option(KTOUR_WERROR "Treat warnings as errors" OFF)
set(KTOUR_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(GNUInstallDirs)
include(cmake/CompilerSettings.cmake)

add_subdirectory(engine)
if(KTOUR_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
