cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES CXX)

if(KTOUR_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(ktour GIT_REPOSITORY ${KTOUR_GIT_URL} GIT_TAG ${KTOUR_GIT_TAG})
  FetchContent_MakeAvailable(ktour)
else()
  find_package(ktour 1.0 REQUIRED)
endif()

add_executable(example main.cpp)
target_link_libraries(example PRIVATE ktour::ktour)
