# An object library, so that every filter is linked and registers itself although nothing refers to it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.cl ${PROJECT_SOURCE_DIR}/kernels/*.h)
add_library(pixvet_filters OBJECT)
pixvet_sources(pixvet_filters ${sources})
target_include_directories(pixvet_filters PRIVATE .)
target_link_libraries(pixvet_filters PUBLIC pixvet_graph PRIVATE pixvet_opencv)
pixvet_embed(pixvet_filters kernel_files ${PROJECT_SOURCE_DIR}/kernels ${kernels})
