# For a game's own build:
#
#   find_package(vatbake REQUIRED)
#   vatbake_add_bakes(props ALL JOBS props/tower.toml characters)
#
# Each job file, or folder of them, becomes one build step, which runs when anything that it read
# has changed or anything that it wrote has gone. OPTIONS go to `vatbake run`.

find_program(VATBAKE_EXECUTABLE vatbake REQUIRED
             HINTS ${CMAKE_CURRENT_LIST_DIR}/../../../bin ${CMAKE_CURRENT_LIST_DIR}/../../..)

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(vatbake_add_bakes target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALL" "" "JOBS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_JOBS)
    message(FATAL_ERROR "Write vatbake_add_bakes(TARGET [ALL] JOBS job... [OPTIONS flag...]).")
  endif()
  set(reports)
  foreach(job IN LISTS arg_JOBS)
    cmake_path(ABSOLUTE_PATH job OUTPUT_VARIABLE path)
    string(MD5 id "${job}")
    set(report "${CMAKE_CURRENT_BINARY_DIR}/${target}.vatbake/${id}.json")
    add_custom_command(OUTPUT "${report}" DEPFILE "${report}.d" DEPENDS "${VATBAKE_EXECUTABLE}"
      COMMAND "${VATBAKE_EXECUTABLE}" run "${path}" --quiet --report "${report}"
              --depfile "${report}.d" ${arg_OPTIONS}
      COMMENT "Baking ${job}" VERBATIM)
    list(APPEND reports "${report}")
  endforeach()
  if(arg_ALL)
    add_custom_target(${target} ALL DEPENDS ${reports})
  else()
    add_custom_target(${target} DEPENDS ${reports})
  endif()
endfunction()

cmake_policy(POP)
