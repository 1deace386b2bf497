add_executable(formats_tests
  board_reader_test.cpp graph_reader_test.cpp notation_test.cpp tour_writer_test.cpp
  verifier_test.cpp encodings_test.cpp
  board_layouts_test.cpp graph_layouts_test.cpp tour_layouts_test.cpp)
ktour_compiler_settings(formats_tests)
target_compile_options(formats_tests PRIVATE -O0)
target_link_libraries(formats_tests PRIVATE test_support GTest::gtest_main)
target_compile_definitions(formats_tests PRIVATE
  KTOUR_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/../data/samples")
add_test(NAME formats_tests COMMAND formats_tests)
set_tests_properties(formats_tests PROPERTIES TIMEOUT 900)
