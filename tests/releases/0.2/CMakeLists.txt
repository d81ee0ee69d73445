pixvet_add_suite(release-0.2-suite suite.toml)
pixvet_add_suite(release-0.2-recording recording/suite.toml)
add_test(NAME release-0.2-project COMMAND pixvet check --strict WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
