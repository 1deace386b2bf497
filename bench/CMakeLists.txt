find_package(benchmark REQUIRED)

add_executable(kernels kernels.cpp)
ktour_compiler_settings(kernels)
target_compile_options(kernels PRIVATE -O3)
target_link_libraries(kernels PRIVATE ktour_internal benchmark::benchmark_main)

add_executable(chain chain.cpp)
ktour_compiler_settings(chain)
target_link_libraries(chain PRIVATE ktour_internal)

add_executable(large_block large_block.cpp)
ktour_compiler_settings(large_block)
target_link_libraries(large_block PRIVATE ktour_internal)
