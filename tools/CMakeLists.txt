add_executable(pixvet-helper helper/main.cpp)
target_link_libraries(pixvet-helper PRIVATE pixvet_compiler pixvet_warnings)

add_executable(pixvet-builder builder/main.cpp)
target_link_libraries(pixvet-builder PRIVATE pixvet_device pixvet_warnings)

# It is loaded into other people's programs, so it brings its own C++ library and needs no OpenCL loader.
file(GLOB sources CONFIGURE_DEPENDS layer/*.cpp)
pixvet_output_folder(LIBRARY ${PROJECT_BINARY_DIR}/lib/pixvet)
add_library(pixvet-layer MODULE)
pixvet_sources(pixvet-layer ${sources})
target_compile_definitions(pixvet-layer PRIVATE CL_TARGET_OPENCL_VERSION=300
    CL_USE_DEPRECATED_OPENCL_1_0_APIS CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_link_libraries(pixvet-layer PRIVATE pixvet_device_facts pixvet_watch Threads::Threads)
if(NOT PIXVET_SANITIZE)
    target_link_options(pixvet-layer PRIVATE -static-libstdc++)
endif()
target_link_options(pixvet-layer PRIVATE
    "LINKER:--as-needed,-z,nodelete,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/layer/exports.map")
set_target_properties(pixvet-layer PROPERTIES PREFIX "")

# The command line can include only the public headers and support.
file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_library(pixvet_cli OBJECT)
pixvet_sources(pixvet_cli ${sources})
target_link_libraries(pixvet_cli PRIVATE pixvet_support CLI11::CLI11)
target_compile_definitions(pixvet_cli PRIVATE PIXVET_VERSION="${PROJECT_VERSION}")
file(GLOB templates CONFIGURE_DEPENDS cli/template/*)
pixvet_embed(pixvet_cli project_template ${CMAKE_CURRENT_SOURCE_DIR}/cli/template ${templates})

# `watch` and `bench` are no part of the library, and use its insides.
file(GLOB sources CONFIGURE_DEPENDS cli/bench/*.cpp cli/watch/*.cpp)
add_executable(pixvet)
pixvet_sources(pixvet ${sources})
pixvet_plugin_host(pixvet)
target_link_libraries(pixvet PRIVATE pixvet_cli pixvet_watch)
add_dependencies(pixvet pixvet-layer)
add_executable(pixvet::program ALIAS pixvet)

# These spend their time in other libraries, and -O1 compiles them a quarter faster.
foreach(target pixvet pixvet_checking pixvet_cli pixvet_compiler pixvet_compare_suite)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

if(PIXVET_FUZZ OR PIXVET_TESTS)
    add_subdirectory(fuzz)
endif()
if(NOT PIXVET_TESTS)
    return()
endif()

add_executable(bench-checker bench/checker.cpp)
target_link_libraries(bench-checker PRIVATE pixvet_compiler_client pixvet_warnings)
add_dependencies(bench-checker pixvet)

add_executable(bench-frames bench/frames.cpp)
target_link_libraries(bench-frames PRIVATE pixvet_runtime pixvet_filters pixvet_warnings)
add_dependencies(bench-frames pixvet-helper pixvet-builder)

add_executable(bench-guards bench/guards.cpp)
target_link_libraries(bench-guards PRIVATE pixvet_verify pixvet_warnings)
add_dependencies(bench-guards pixvet-helper pixvet-builder)

add_executable(bench-watch bench/watch.cpp)
target_link_libraries(bench-watch PRIVATE pixvet_device pixvet_warnings)
add_dependencies(bench-watch pixvet)

pixvet_output_folder(LIBRARY ${PROJECT_BINARY_DIR}/bin)
add_library(bench-jobs MODULE bench/jobs.cpp)
target_link_libraries(bench-jobs PRIVATE pixvet::pixvet pixvet_warnings)
set_target_properties(bench-jobs PROPERTIES PREFIX "")
add_dependencies(bench-jobs pixvet pixvet-helper pixvet-builder)
