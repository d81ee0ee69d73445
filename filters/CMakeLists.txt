# An object library, so that every filter is linked and registers itself although nothing refers to it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.cl ${PROJECT_SOURCE_DIR}/kernels/*.h)
add_library(pixvet_filters OBJECT)
pixvet_sources(pixvet_filters ${sources})
target_link_libraries(pixvet_filters PUBLIC pixvet_graph PRIVATE pixvet_opencv)
pixvet_embed(pixvet_filters kernel_files ${PROJECT_SOURCE_DIR}/kernels ${kernels})

set(copyable ${sources} ${kernels})
file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.hpp)
list(APPEND copyable ${headers})
list(FILTER copyable EXCLUDE REGEX "/kernels/tuned/[cg][^/]*$")
set(script ${CMAKE_CURRENT_SOURCE_DIR}/check_includes.cmake)
add_custom_command(OUTPUT includes.checked DEPENDS ${script} ${copyable} VERBATIM
    COMMENT "Checking that the filters use only public headers"
    COMMAND ${CMAKE_COMMAND} "-DFILES=${copyable}" -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch includes.checked)
target_sources(pixvet_filters PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/includes.checked)
