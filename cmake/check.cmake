# pixvet_add_check(NAME [FILE_OR_FOLDER...] [STRICT] [BASELINE file] [ARGS word...])
#
# Adds the test NAME, which checks those kernels, or all in the current source folder and below it. With a baseline,
# also the project's, the target NAME-update accepts their findings. ARGS go to `pixvet check`.
function(pixvet_add_check name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "STRICT" "BASELINE" "ARGS")
    set(command $<TARGET_FILE:pixvet::program> check ${ARG_UNPARSED_ARGUMENTS} ${ARG_ARGS})
    if(ARG_STRICT)
        list(APPEND command --strict)
    endif()
    if(ARG_BASELINE)
        list(APPEND command --baseline ${ARG_BASELINE})
    endif()
    add_test(NAME ${name} COMMAND ${command} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    add_custom_target(${name}-update COMMAND ${command} --update-baseline
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM USES_TERMINAL)
endfunction()
