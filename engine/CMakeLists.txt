find_path(KTOUR_XXHASH_INCLUDE xxhash.h REQUIRED)
find_path(KTOUR_QUEUE_INCLUDE concurrentqueue.h REQUIRED
          PATH_SUFFIXES concurrentqueue concurrentqueue/moodycamel moodycamel)

find_path(KTOUR_FLINT_INCLUDE flint/nmod_poly.h REQUIRED)

set(build_info ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp)
add_custom_target(ktour_build_info BYPRODUCTS ${build_info} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DOUTPUT=${build_info}
          -DVERSION=${PROJECT_VERSION}
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          -P ${PROJECT_SOURCE_DIR}/cmake/WriteBuildInfo.cmake)

add_library(ktour STATIC ${build_info}
  runtime/arena.cpp runtime/digest.cpp runtime/file.cpp runtime/machine.cpp runtime/memory.cpp
  runtime/runtime.cpp runtime/scratch.cpp runtime/supervisor.cpp runtime/units.cpp
  runtime/write_once.cpp
  problem/automorphisms.cpp problem/board.cpp problem/cycle_graph.cpp problem/describe.cpp
  problem/free_graph.cpp
  problem/geometry.cpp problem/instance.cpp problem/move_graph.cpp problem/names.cpp
  problem/narrow_order.cpp problem/proofs.cpp problem/region.cpp problem/square_orders.cpp
  problem/subgroups.cpp problem/symmetric_tours.cpp problem/symmetries.cpp
  text/notation.cpp text/text.cpp
  read/board_layouts.cpp read/board_reader.cpp read/board_rows.cpp read/edge_list.cpp
  read/graph_builder.cpp read/graph_keywords.cpp read/graph_layouts.cpp read/graph_reader.cpp
  read/graph_rows.cpp read/graph_titles.cpp read/grid_layout.cpp read/json_tours.cpp read/judge.cpp
  read/line_reader.cpp read/list_layout.cpp read/tour_prose.cpp read/tour_rows.cpp
  read/tour_tokens.cpp read/unvisited_rows.cpp read/verifier.cpp read/words.cpp
  write/board_writer.cpp write/drawing.cpp write/heat_map.cpp write/move_map.cpp write/svg_parts.cpp
  write/tour_frame.cpp write/tour_writer.cpp
  search/branch.cpp search/emitter.cpp search/ending_table.cpp search/fragment_counter.cpp
  search/rerouting.cpp search/root_cases.cpp search/sampling.cpp search/search.cpp search/splice.cpp
  search/rotations.cpp
  search/task_list.cpp search/tour_queue.cpp search/tree.cpp search/walk.cpp search/worker.cpp
  sweep/backward/chunk_stages.cpp sweep/backward/completions.cpp sweep/backward/edge_counts.cpp
  sweep/backward/rewind.cpp sweep/backward/unranking.cpp
  sweep/forecast/layer_sampler.cpp sweep/forecast/mixes.cpp sweep/forecast/pass_forecast.cpp
  sweep/forecast/survey.cpp
  sweep/halves/base.cpp sweep/halves/block_join.cpp sweep/halves/cut.cpp sweep/halves/half_order.cpp
  sweep/halves/halves_forecast.cpp sweep/halves/join.cpp sweep/halves/lane_join.cpp
  sweep/halves/meeting.cpp sweep/halves/slices.cpp
  sweep/kernel/pairings.cpp
  sweep/pass/chunk_stepper.cpp sweep/pass/crossing.cpp sweep/pass/divided_chunk.cpp
  sweep/pass/fitting.cpp sweep/pass/held_stage.cpp sweep/pass/pass.cpp sweep/pass/position.cpp
  sweep/pass/source.cpp
  sweep/route/leg_table.cpp sweep/route/legs.cpp sweep/route/order.cpp sweep/route/profile_set.cpp
  sweep/route/pruning.cpp sweep/route/reaching.cpp sweep/route/route.cpp sweep/route/share.cpp
  sweep/store/bin.cpp sweep/store/bin_copy.cpp sweep/store/blocks.cpp sweep/store/courier.cpp
  sweep/store/layer.cpp sweep/store/needs.cpp sweep/store/packing.cpp sweep/store/page_pool.cpp
  sweep/store/scratch_file.cpp sweep/store/store.cpp sweep/store/workspace.cpp
  sweep/strip/strip_layout.cpp sweep/strip/strip_sweep.cpp
  stored/archive.cpp stored/checkpoint.cpp stored/checkpoint_file.cpp stored/division.cpp
  stored/json_values.cpp stored/position_json.cpp stored/problem_json.cpp stored/saved.cpp
  loop/options.cpp loop/progress.cpp loop/run.cpp
  terms/answer.cpp terms/terms.cpp
  sampling/chances.cpp sampling/course.cpp sampling/orders.cpp sampling/swarm.cpp
  sampling/ladder.cpp sampling/particles.cpp
  methods/base_maker.cpp methods/costs.cpp methods/halves.cpp methods/methods.cpp
  methods/search_count.cpp methods/search_forecast.cpp methods/search_json.cpp
  methods/search_method.cpp
  methods/search_share.cpp methods/slice_list.cpp methods/slice_runner.cpp methods/slice_work.cpp
  methods/slicing_options.cpp methods/sweeping.cpp methods/way_back.cpp methods/whole_sweep.cpp
  count/candidates.cpp count/choice.cpp count/count.cpp count/outlook.cpp count/plan.cpp
  count/record.cpp count/report_json.cpp
  shards/merge.cpp shards/shard_record.cpp
  estimate/estimate.cpp estimate/sampled_count.cpp
  tours/pools.cpp
  tours/approximate_sample.cpp
  tours/finders.cpp
  tours/listing.cpp tours/one_tour.cpp tours/sample.cpp
  table/family.cpp table/record.cpp table/recurrence.cpp table/series_count.cpp
  table/shortest_recurrence.cpp table/strip_count.cpp table/table.cpp
  released/base_1.cpp released/checkpoints.cpp released/count_checkpoint.cpp released/envelope.cpp
  released/numbering_1.cpp)
add_library(ktour::ktour ALIAS ktour)
add_dependencies(ktour ktour_build_info)
ktour_compiler_settings(ktour)
set_target_properties(ktour PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(ktour PRIVATE -fno-semantic-interposition)
target_compile_features(ktour PUBLIC cxx_std_20)
target_include_directories(ktour
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(ktour SYSTEM PRIVATE ${KTOUR_XXHASH_INCLUDE} ${KTOUR_QUEUE_INCLUDE}
                           ${KTOUR_FLINT_INCLUDE})
target_link_libraries(ktour PUBLIC PkgConfig::KTOUR_GMP
                      PRIVATE Threads::Threads TBB::tbb fmt::fmt PkgConfig::KTOUR_NAUTY
                      PkgConfig::KTOUR_UTF8 flint
                      $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
if(NOT KTOUR_SANITIZE)
  set_source_files_properties(search/fragment_counter.cpp sweep/pass/crossing.cpp
                              sweep/pass/chunk_stepper.cpp sweep/pass/divided_chunk.cpp
                              sweep/halves/block_join.cpp sweep/halves/lane_join.cpp
                              sweep/halves/meeting.cpp sweep/backward/completions.cpp
                              sampling/swarm.cpp
                              PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)
endif()
if(KTOUR_SANITIZE STREQUAL "thread")
  set_source_files_properties(runtime/arena.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread
                              COMPILE_DEFINITIONS KTOUR_ANNOTATE_FOR_TSAN)
endif()
# A unity build takes a folder at a time, so private names need differ only within a folder.
set_target_properties(ktour PROPERTIES UNITY_BUILD_MODE GROUP)
get_target_property(engine_sources ktour SOURCES)
foreach(source IN LISTS engine_sources)
  cmake_path(GET source PARENT_PATH folder)
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
set_source_files_properties(${build_info} runtime/arena.cpp problem/automorphisms.cpp
                            table/shortest_recurrence.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# What the tests and the benchmarks link: the engine with its private headers.
add_library(ktour_internal INTERFACE)
target_include_directories(ktour_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ktour_internal INTERFACE ktour TBB::tbb fmt::fmt nlohmann_json::nlohmann_json)

# At -Og, GCC cannot inline what xxHash marks as always inline, and calls that an error.
target_compile_definitions(ktour PRIVATE $<$<CONFIG:Debug>:XXH_NO_INLINE_HINTS=1>)
