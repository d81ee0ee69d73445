pixvet_add_plugin(release-0.1-plugin stripes.cpp stripes.cl)
pixvet_add_suite(release-0.1-suite suite.toml PLUGINS release-0.1-plugin ARGS --timeout 300)

add_executable(release-0.1-program program.cpp)
target_link_libraries(release-0.1-program PRIVATE pixvet::pixvet)
add_test(NAME release-0.1-program COMMAND release-0.1-program $<TARGET_FILE:release-0.1-plugin>
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
