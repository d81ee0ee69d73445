# find_package(pixvet) gives the library pixvet::pixvet, the executable pixvet::program,
# pixvet_add_check(), pixvet_add_plugin() and pixvet_add_suite().
include(CMakeFindDependencyMacro)
find_dependency(OpenCL)

include(${CMAKE_CURRENT_LIST_DIR}/pixvet-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/check.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/plugin.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/suite.cmake)
