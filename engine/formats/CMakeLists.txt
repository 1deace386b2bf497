add_library(ktour_formats STATIC
  board_cells.cpp board_labels.cpp board_reader.cpp board_text.cpp board_writer.cpp
  drawing.cpp heat_map.cpp svg_parts.cpp
  grid_block.cpp judge.cpp move_list.cpp records.cpp row_splitter.cpp tokens.cpp
  tour_line.cpp verifier.cpp
  line_reader.cpp notation.cpp text.cpp tour_writer.cpp)
ktour_compiler_settings(ktour_formats)
target_include_directories(ktour_formats PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(ktour_formats PUBLIC ktour PRIVATE fmt::fmt)
