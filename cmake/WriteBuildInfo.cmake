# Runs at every build, and touches OUTPUT only when the commit has changed.
set(COMMIT "")
if(EXISTS "${SOURCE_DIR}/.git")
  execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=*
                  WORKING_DIRECTORY "${SOURCE_DIR}" OUTPUT_VARIABLE COMMIT
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(COMMIT STREQUAL "")
  set(COMMIT unknown)
endif()
configure_file("${SOURCE_DIR}/engine/runtime/build_info.cpp.in" "${OUTPUT}" @ONLY)
