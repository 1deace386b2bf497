option(KTOUR_BUILD_FUZZERS "Build the libFuzzer targets (needs clang)" OFF)
if(NOT KTOUR_BUILD_FUZZERS)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "KTOUR_BUILD_FUZZERS needs clang: set CMAKE_CXX_COMPILER")
endif()

# The fuzzers get their own instrumented copy, so that other programs link without libFuzzer.
get_target_property(sources ktour SOURCES)
get_target_property(source_dir ktour SOURCE_DIR)
list(FILTER sources INCLUDE REGEX "^(text|read|write)/")
list(TRANSFORM sources PREPEND ${source_dir}/)
add_library(ktour_formats_fuzzed STATIC ${sources})
ktour_compiler_settings(ktour_formats_fuzzed)
find_package(fmt REQUIRED)
target_include_directories(ktour_formats_fuzzed PUBLIC ${source_dir})
target_link_libraries(ktour_formats_fuzzed PUBLIC ktour PRIVATE fmt::fmt)
target_compile_options(ktour_formats_fuzzed PUBLIC -fsanitize=fuzzer-no-link,address,undefined
                       -fno-sanitize-recover=all -gline-tables-only -D_GLIBCXX_ASSERTIONS -UNDEBUG)

foreach(reader board graph notation verifier)
  add_executable(fuzz_${reader} fuzz_${reader}.cpp)
  ktour_compiler_settings(fuzz_${reader})
  target_link_libraries(fuzz_${reader} PRIVATE ktour_formats_fuzzed)
  # A batch of the library may bring its own copy of a reader along. The first one is taken.
  target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer,address,undefined
                      LINKER:--allow-multiple-definition)
endforeach()
