find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(functions.cmake)

# The tests' own code takes longer to optimise than to run.
set(CMAKE_CXX_FLAGS_RELEASE -O0)

# Tests find the modules that they load beside themselves.
pixvet_output_folder(LIBRARY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

set(program $<TARGET_FILE:pixvet>)

pixvet_precompile(pixvet_test_precompiled <random> <gmock/gmock.h> <nlohmann/json.hpp> <opencv2/imgproc.hpp>)
target_link_libraries(pixvet_test_precompiled PRIVATE GTest::gmock nlohmann_json::nlohmann_json pixvet_opencv)

file(GLOB sources CONFIGURE_DEPENDS testing/*.cpp)
add_library(pixvet_testing STATIC)
pixvet_sources(pixvet_testing ${sources})
target_include_directories(pixvet_testing PUBLIC . ../filters)
target_link_libraries(pixvet_testing PUBLIC pixvet_compare_metrics pixvet_jobs pixvet_opencv GTest::gmock ${CMAKE_DL_LIBS})
add_dependencies(pixvet_testing pixvet)

pixvet_test(support)
pixvet_test(image GIF::GIF JPEG::JPEG PNG::PNG TIFF::TIFF PkgConfig::pixvet_codecs)

pixvet_test(check)
pixvet_test(check/property)
pixvet_script_test(cases cases/run ${program})

pixvet_test(compiler/client)
pixvet_test(compiler/frontend)
pixvet_test(compiler/passes)
pixvet_test(compiler/backend)
target_sources(test-compiler-backend PRIVATE ../tools/cli/launch_flags.cpp)
target_include_directories(test-compiler-backend PRIVATE ../tools/cli)

pixvet_test(device)
add_library(mock-driver MODULE device/drivers/mock/driver.cpp)
target_include_directories(mock-driver SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(mock-driver PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(mock-driver PRIVATE pixvet_warnings)
set_target_properties(mock-driver PROPERTIES PREFIX "")
pixvet_test(device/drivers)
add_dependencies(test-device-drivers mock-driver)

pixvet_test(graph)
pixvet_test(graph/kernel_file)
pixvet_add_plugin(sample graph/plugin/samples/sample.cpp graph/plugin/samples/copy.cl)
target_link_libraries(sample PRIVATE pixvet_warnings)
add_executable(local-host graph/plugin/samples/local_host.cpp)
target_link_libraries(local-host PRIVATE pixvet::plugin pixvet_warnings ${CMAKE_DL_LIBS})
pixvet_test(graph/plugin)
pixvet_plugin_host(test-graph-plugin)
add_dependencies(test-graph-plugin pixvet_shared sample local-host mock-driver edges labels spotlight)

pixvet_test(runtime)
pixvet_test(runtime/api)
pixvet_test(runtime/guards)
pixvet_test(runtime/ports)
pixvet_test(runtime/tile)

pixvet_test(jobs)
foreach(part files resume frames slurm)
    pixvet_script_test(jobs/${part} jobs/run ${program} test_${part})
endforeach()

pixvet_test(verify)

pixvet_test(compare/metrics)
pixvet_test(compare/suite)
add_dependencies(test-compare-suite sample)
foreach(part folder page)
    pixvet_script_test(compare/report/${part} compare/report/run ${program} test_${part})
endforeach()

add_executable(watch-host watch/subjects/host.cpp)
target_link_libraries(watch-host PRIVATE OpenCL::OpenCL Threads::Threads pixvet_warnings)
add_executable(watch-umat watch/subjects/umat.cpp)
target_link_libraries(watch-umat PRIVATE pixvet_opencv pixvet_warnings)
pixvet_test(watch)
add_dependencies(test-watch watch-host watch-umat)
# A layer that is built with sanitizers cannot be loaded into a program that is not.
if(NOT PIXVET_SANITIZE)
    pixvet_script_test(watch/foreign watch/foreign ${program})
endif()

pixvet_test(filters)
pixvet_test(filters/tuned)
pixvet_add_suite(images ../images/suite.toml)

pixvet_test(cli)

pixvet_script_test(docs docs/run ${program})
pixvet_script_test(docs/chart ../tools/bench/chart --check)
pixvet_script_test(docs/gallery ../tools/gallery ${program} --check)

pixvet_script_test(releases/surface releases/surface ${PROJECT_BINARY_DIR})
add_subdirectory(releases/0.1)

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/framework/include/pixvet/*)
add_library(headers-alone OBJECT)
target_link_libraries(headers-alone PRIVATE pixvet::plugin pixvet_warnings)
foreach(header IN LISTS headers)
    cmake_path(GET header FILENAME header)
    file(CONFIGURE OUTPUT alone/${header}.cpp CONTENT "#include <pixvet/${header}>\n")
    target_sources(headers-alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp)
endforeach()

pixvet_script_test(package/type-names package/type-names)
pixvet_script_test(package/with-layers package/with-layers)
pixvet_script_test(package/exports package/exports $<TARGET_FILE:pixvet_shared> ${program})
if(PIXVET_INSTALL)
    pixvet_script_test(package/installed package/installed ${PROJECT_BINARY_DIR})
endif()
