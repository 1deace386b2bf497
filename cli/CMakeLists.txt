find_package(spdlog REQUIRED)
find_package(cxxopts 3.1 REQUIRED)

add_library(ktour_option_table STATIC option_table.cpp help.cpp)
ktour_compiler_settings(ktour_option_table)
target_link_libraries(ktour_option_table PUBLIC fmt::fmt)
target_include_directories(ktour_option_table PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

add_executable(ktour_cli
  main.cpp arguments.cpp board_files.cpp file_uses.cpp input.cpp problem_arguments.cpp log.cpp
  output.cpp process.cpp progress_line.cpp reporter.cpp signals.cpp summary.cpp values.cpp
  count.cpp estimate.cpp list.cpp merge.cpp recurrence.cpp selftest.cpp table.cpp table_printer.cpp
  verify.cpp)
ktour_compiler_settings(ktour_cli)
set_target_properties(ktour_cli PROPERTIES OUTPUT_NAME ktour
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# With std::regex, cxxopts overflows the stack on a long argument.
target_compile_definitions(ktour_cli PRIVATE CXXOPTS_NO_REGEX)
target_link_libraries(ktour_cli PRIVATE ktour_option_table ktour TBB::tbb
                      nlohmann_json::nlohmann_json spdlog::spdlog cxxopts::cxxopts)

add_executable(ktour_manuals manuals.cpp)
ktour_compiler_settings(ktour_manuals)
target_link_libraries(ktour_manuals PRIVATE ktour_option_table)
add_custom_command(OUTPUT ktour.1 ktour.bash _ktour COMMAND ktour_manuals ${PROJECT_VERSION}
                   DEPENDS ktour_manuals)
add_custom_target(ktour_manual_files ALL DEPENDS ktour.1 ktour.bash _ktour)
# All that `cmake --install` needs.
add_dependencies(ktour_manual_files ktour_cli)
