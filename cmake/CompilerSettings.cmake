# Gives one of our own targets its language level, warnings and sanitizers. All of it is private,
# so a project that embeds ktour inherits none of it.
function(ktour_compiler_settings target)
  # With GNU extensions on, nlohmann-json silently truncates 128-bit integers.
  set_target_properties(${target} PROPERTIES CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON
                        CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  # Every machine must divide a count into the same shards, so no fused multiply-adds.
  target_compile_options(${target} PRIVATE -ffp-contract=off
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wold-style-cast
    -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough
    $<$<BOOL:${KTOUR_WERROR}>:-Werror>)
  # g++ 12 sees an impossible overlap in std::string concatenation (GCC bug 105329).
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
  # -O3 doubles the build time and pays only in the two kernels, which ask for it themselves. An
  # embedding project that names no build type still gets a counter that is worth running.
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2> $<$<CONFIG:>:-O2 -DNDEBUG>)
  if(KTOUR_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${KTOUR_SANITIZE}
                           -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PRIVATE -fsanitize=${KTOUR_SANITIZE})
  endif()
endfunction()
