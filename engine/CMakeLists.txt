find_package(fmt REQUIRED)

add_library(ktour STATIC problem/board.cpp problem/names.cpp)
add_library(ktour::ktour ALIAS ktour)
ktour_compiler_settings(ktour)
target_include_directories(ktour PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ktour PRIVATE fmt::fmt)
