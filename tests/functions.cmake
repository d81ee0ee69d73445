# pixvet_test_program(FOLDER [LIBRARY...])
#
# Makes the program test-a-b from tests/a/b.
function(pixvet_test_program folder)
    string(REPLACE / - target test-${folder})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(${target})
    pixvet_sources(${target} ${sources})
    target_link_libraries(${target} PRIVATE pixvet_test_main pixvet_testing pixvet_filters ${ARGN})
    add_dependencies(${target} pixvet)
endfunction()

# pixvet_command_test(NAME COMMAND...)
#
# It runs from the project's root, as from a bundle's, and finds its data from there. Status 77 means skipped.
function(pixvet_command_test name)
    add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# pixvet_test(FOLDER [LIBRARY...])
#
# Makes that program, and the test FOLDER that runs it.
function(pixvet_test folder)
    pixvet_test_program(${folder} ${ARGN})
    string(REPLACE / - target test-${folder})
    pixvet_command_test(${folder} ${target} --gtest_brief=1)
endfunction()
