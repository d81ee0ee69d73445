find_package(GTest REQUIRED)
include(functions.cmake)

# The tests' own code takes longer to optimise than to run.
set(CMAKE_CXX_FLAGS_RELEASE -O0)

# Tests find the modules that they load beside themselves.
pixvet_output_folder(LIBRARY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

set(root ${PROJECT_SOURCE_DIR})
set(program $<TARGET_FILE:pixvet>)

# PoCL's LLVM replaces a thread's signal stack, which ASan would fail to free.
set(asan_options use_sigaltstack=0)
configure_file(setup.cmake.in setup.cmake @ONLY)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/setup.cmake)

pixvet_precompile(pixvet_test_precompiled <random> <gmock/gmock.h> <nlohmann/json.hpp> <opencv2/imgproc.hpp>)
target_link_libraries(pixvet_test_precompiled PRIVATE GTest::gmock nlohmann_json::nlohmann_json pixvet_opencv)

file(GLOB sources CONFIGURE_DEPENDS testing/*.cpp)
add_library(pixvet_testing STATIC)
pixvet_sources(pixvet_testing ${sources})
target_include_directories(pixvet_testing PUBLIC .)
target_link_libraries(pixvet_testing PUBLIC pixvet_compare_metrics pixvet_jobs pixvet_opencv GTest::gmock ${CMAKE_DL_LIBS})
add_library(pixvet_test_main OBJECT)
pixvet_sources(pixvet_test_main testing/main/main.cpp)
target_link_libraries(pixvet_test_main PRIVATE pixvet_testing)

pixvet_test(support)
pixvet_test(image GIF::GIF JPEG::JPEG PNG::PNG TIFF::TIFF PkgConfig::pixvet_codecs)
foreach(codec exr heif jxl)
    if(TARGET pixvet-${codec})
        pixvet_sources(test-image image/codecs/${codec}_test.cpp)
        target_link_libraries(test-image PRIVATE PkgConfig::pixvet_${codec})
    endif()
endforeach()

pixvet_test(check)
pixvet_test(check/property)
pixvet_command_test(cases ${root}/tests/cases/run ${program})

pixvet_test(compiler/client)
pixvet_test(compiler/frontend)
pixvet_test(compiler/passes)
pixvet_test(compiler/backend)

pixvet_test(device)
add_library(mock-driver MODULE device/drivers/mock/driver.cpp)
target_include_directories(mock-driver SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(mock-driver PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(mock-driver PRIVATE pixvet_warnings)
set_target_properties(mock-driver PROPERTIES PREFIX "")
pixvet_test(device/drivers)
add_dependencies(test-device-drivers mock-driver)
# Its crashes are planted.
set_tests_properties(device/drivers PROPERTIES
    ENVIRONMENT ASAN_OPTIONS=${asan_options}:handle_segv=0:intercept_tls_get_addr=0)

pixvet_test(graph)
pixvet_test(graph/kernel_file)
pixvet_add_plugin(sample graph/plugin/samples/sample.cpp graph/plugin/samples/copy.cl)
target_link_libraries(sample PRIVATE pixvet_warnings)
add_executable(local-host graph/plugin/samples/local_host.cpp)
target_link_libraries(local-host PRIVATE pixvet::plugin pixvet_warnings ${CMAKE_DL_LIBS})
pixvet_test(graph/plugin)
pixvet_plugin_host(test-graph-plugin)
add_dependencies(test-graph-plugin pixvet_shared sample local-host mock-driver edges labels spotlight)
include(graph/kit/copies.cmake)
pixvet_test(graph/kit)
pixvet_plugin_host(test-graph-kit)
add_dependencies(test-graph-kit copies)

pixvet_test(runtime)
pixvet_test(runtime/api)
pixvet_test(runtime/guards)
pixvet_test(runtime/ports)
pixvet_test(runtime/tile)
target_include_directories(test-runtime-tile PRIVATE ../filters)

pixvet_test(jobs)
foreach(part files resume frames video slurm)
    pixvet_command_test(jobs/${part} ${root}/tests/jobs/run ${program} test_${part})
endforeach()

foreach(part comparing numbers colour in_place)
    pixvet_command_test(files/${part} ${root}/tests/files/run ${program} test_${part})
endforeach()

pixvet_test(verify)

pixvet_test(compare/metrics)
pixvet_test(compare/suite)
add_dependencies(test-compare-suite sample)
foreach(part folder page)
    pixvet_command_test(compare/report/${part} ${root}/tests/compare/report/run ${program} test_${part})
endforeach()

add_executable(watch-host watch/subjects/host.cpp)
target_link_libraries(watch-host PRIVATE OpenCL::OpenCL Threads::Threads pixvet_warnings)
add_executable(watch-umat watch/subjects/umat.cpp)
target_link_libraries(watch-umat PRIVATE pixvet_opencv pixvet_warnings)
pixvet_test(watch)
add_dependencies(test-watch watch-host watch-umat)
# A layer that is built with sanitizers cannot be loaded into a program that is not.
if(NOT PIXVET_SANITIZE)
    pixvet_command_test(watch/foreign ${root}/tests/watch/foreign ${program})
endif()

pixvet_test_program(filters)
pixvet_command_test(filters/each test-filters --gtest_brief=1 --gtest_filter=EveryFilter.*)
pixvet_command_test(filters/library test-filters --gtest_brief=1 --gtest_filter=-EveryFilter.*)
find_program(OCLGRIND oclgrind)
if(OCLGRIND)
    pixvet_command_test(filters/oclgrind
        ${OCLGRIND} --data-races $<TARGET_FILE:test-filters> --gtest_filter=SmallImages.*)
    # It exits with 0 whatever it finds, and each finding names its kernel. It is preloaded, and deletes its images
    # as buffers.
    set_tests_properties(filters/oclgrind PROPERTIES FAIL_REGULAR_EXPRESSION "Kernel:|Oclgrind|OCLGRIND" ENVIRONMENT
        "PIXVET_DEVICE=oclgrind;ASAN_OPTIONS=${asan_options}:verify_asan_link_order=0:new_delete_type_mismatch=0")
endif()
pixvet_command_test(filters/private-include
    ${CMAKE_COMMAND} -DFILES=framework/graph/filter.cpp -P filters/check_includes.cmake)
set_tests_properties(filters/private-include PROPERTIES PASS_REGULAR_EXPRESSION "#include \"graph/inside.hpp\"")
pixvet_test(filters/tuned)
pixvet_command_test(filters/tuned/small-groups test-filters-tuned --gtest_filter=GpuGroups.*)
set_tests_properties(filters/tuned/small-groups PROPERTIES ENVIRONMENT POCL_MAX_WORK_GROUP_SIZE=32)

# With the driver's own settings, as users run it.
pixvet_add_suite(images ../images/suite.toml)
set_tests_properties(images PROPERTIES ENVIRONMENT POCL_WORK_GROUP_SPECIALIZATION=1)

pixvet_add_suite(examples ../examples/buffers/suite.toml)

# It has only what an application has.
file(GLOB sources CONFIGURE_DEPENDS library/*.cpp)
add_executable(test-library)
pixvet_sources(test-library ${sources} testing/main/main.cpp)
target_link_libraries(test-library PRIVATE pixvet::pixvet GTest::gmock fmt::fmt nlohmann_json::nlohmann_json)
pixvet_command_test(library test-library --gtest_brief=1)

pixvet_test(cli)

if(TARGET pixvet-python)
    get_directory_property(python DIRECTORY ${root}/python DEFINITION Python_EXECUTABLE)
    pixvet_command_test(python ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_BINARY_DIR}/python
        ${python} ${root}/tests/python/test_module.py)
    pixvet_command_test(python/examples ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_BINARY_DIR}/python
        ${python} ${root}/examples/buffers/test_kernels.py)
endif()

if(NOT PIXVET_SANITIZE)  # Python cannot load a library that is built with sanitizers
    pixvet_command_test(bench ${root}/tests/bench/run $<TARGET_FILE:bench-jobs>)
endif()

pixvet_command_test(docs ${root}/tests/docs/run ${program})
pixvet_command_test(docs/chart ${root}/tools/bench/chart --check)
pixvet_command_test(docs/gallery ${root}/tools/gallery ${program} --check --sample)

pixvet_command_test(releases/surface ${root}/tests/releases/surface ${PROJECT_BINARY_DIR})
add_subdirectory(releases/0.1)
add_subdirectory(releases/0.2)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${root}/framework/include/pixvet ${root}/framework/include/pixvet/*)
add_library(headers-alone OBJECT)
target_link_libraries(headers-alone PRIVATE pixvet::plugin pixvet_warnings)
foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT alone/${header}.cpp CONTENT "#include <pixvet/${header}>\n")
    target_sources(headers-alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp)
endforeach()

pixvet_command_test(package/names ${root}/tests/package/names)
pixvet_command_test(package/with-layers ${root}/tests/package/with-layers)
pixvet_command_test(package/exports ${root}/tests/package/exports $<TARGET_FILE:pixvet_shared> ${program})
if(NOT PIXVET_SANITIZE)
    pixvet_command_test(package/layer ${root}/tests/package/layer $<TARGET_FILE:pixvet-layer>)
endif()
pixvet_command_test(testing/empty-filter test-support --gtest_filter=NoSuchTest.*)
set_tests_properties(testing/empty-filter PROPERTIES WILL_FAIL ON)
if(PIXVET_INSTALL)
    pixvet_command_test(package/installed ${root}/tests/package/installed ${PROJECT_BINARY_DIR})
    set_tests_properties(package/installed PROPERTIES ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
    if(PIXVET_SANITIZE)
        set_property(TEST package/installed APPEND PROPERTY ENVIRONMENT CXXFLAGS=-fsanitize=${PIXVET_SANITIZE})
    endif()
endif()

# New memory is full of NaNs, so a pixel that depends on memory which a tile has not written always shows it.
if(NOT PIXVET_SANITIZE)
    set_property(TEST compiler/passes runtime/tile APPEND PROPERTY ENVIRONMENT MALLOC_PERTURB_=256)
endif()

# The longest start first.
set_tests_properties(cli compiler/passes docs filters/each filters/library filters/tuned graph/kernel_file
    PROPERTIES COST 100)
