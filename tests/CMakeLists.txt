if(NOT KTOUR_BUILD_CLI)
  message(FATAL_ERROR "KTOUR_BUILD_TESTS needs KTOUR_BUILD_CLI")
endif()
find_package(GTest REQUIRED)

add_library(test_support STATIC support/general_problems.cpp support/problems.cpp support/process.cpp)
ktour_compiler_settings(test_support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC ktour_internal GTest::gtest)
string(REPLACE "," " " sanitizers "${KTOUR_SANITIZE}")
target_compile_definitions(test_support PUBLIC KTOUR_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data"
  KTOUR_PROGRAM="$<TARGET_FILE:ktour_cli>"
  KTOUR_SLOW_BUILD=$<OR:$<BOOL:${sanitizers}>,$<CONFIG:Debug>>)

# One ctest entry for each suite, so that they run side by side.
function(ktour_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;SUITES")
  add_executable(${name} support/main.cpp ${arg_SOURCES})
  ktour_compiler_settings(${name})
  # Tests spend their time in the library, and compile twice as fast like this.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE test_support)
  foreach(suite IN LISTS arg_SUITES)
    add_test(NAME ${suite} COMMAND ${name} --gtest_filter=${suite}.*)
    string(APPEND others "${suite}.*:")
  endforeach()
  add_test(NAME ${name}_other_suites COMMAND ${name} --gtest_filter=-${others})
endfunction()

ktour_test_program(engine_tests
  SOURCES engine/agreement_test.cpp engine/api_test.cpp engine/checkpoint_test.cpp
          engine/listing_test.cpp engine/published_test.cpp engine/search_test.cpp
          engine/shard_test.cpp engine/block_edits_test.cpp engine/machine_test.cpp
          engine/spill_test.cpp engine/sweep_test.cpp engine/store_test.cpp
          engine/ending_table_test.cpp engine/stealing_test.cpp
          engine/progress_test.cpp engine/halves_test.cpp engine/graphs_test.cpp
          engine/tables_test.cpp engine/going_back_test.cpp engine/meaning_test.cpp
          engine/memory_test.cpp engine/resume_test.cpp engine/arena_test.cpp
          engine/division_test.cpp engine/forecast_test.cpp
          engine/sampling_test.cpp
          engine/one_tour_test.cpp
  SUITES Published Agreement Api Checkpoint Halves Listing Search Shard Spill Stealing Sweep BlockEdits
         Graphs Tables GoingBack Meaning Resume Division Forecast Sampling)

ktour_test_program(cli_tests
  SOURCES cli/commands_test.cpp cli/families_test.cpp cli/input_test.cpp cli/interruption_test.cpp
          cli/answers_test.cpp cli/saved_work_test.cpp cli/imports_test.cpp
  SUITES Interruption SavedWork)
add_dependencies(cli_tests ktour_cli)

add_test(NAME ParallelRecipe COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/recipes/parallel
                                     $<TARGET_FILE:ktour_cli>)

if(NOT KTOUR_SANITIZE AND NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
  add_test(NAME Examples COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/examples $<TARGET_FILE:ktour_cli>)
endif()

add_subdirectory(formats)
add_subdirectory(fuzz)

# A test that hangs must fail. The slowest takes a small part of this under a sanitizer.
get_directory_property(names TESTS)
set_tests_properties(${names} PROPERTIES TIMEOUT 900)
