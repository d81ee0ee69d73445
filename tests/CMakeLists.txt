find_package(GTest REQUIRED)

# The tests' own code takes longer to optimise than to run.
set(CMAKE_CXX_FLAGS_RELEASE -O0)

# Tests find the modules that they load beside themselves.
pixvet_output_folder(LIBRARY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

add_library(pixvet_testing STATIC testing/places.cpp)
target_include_directories(pixvet_testing PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(pixvet_testing PUBLIC pixvet_support pixvet_warnings GTest::gmock_main GTest::gmock)

# pixvet_test(NAME target...): the program test-NAME, from tests/NAME. Each runs from the project's root,
# or from a bundle's, and finds its data from there.
function(pixvet_test name)
    file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
    add_executable(test-${name} ${sources})
    target_link_libraries(test-${name} PRIVATE pixvet_testing ${ARGN})
    pixvet_precompile(test-${name} <gmock/gmock.h>)
    add_test(NAME ${name} COMMAND test-${name} --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES
        TIMEOUT 1500 ENVIRONMENT PIXVET_CACHE_DIR=${PROJECT_BINARY_DIR}/cache)
endfunction()

pixvet_test(support)
pixvet_test(image pixvet_image GIF::GIF JPEG::JPEG PNG::PNG TIFF::TIFF PkgConfig::pixvet_codecs
    nlohmann_json::nlohmann_json)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME cases COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/cases/run $<TARGET_FILE:pixvet>)
set_tests_properties(cases PROPERTIES TIMEOUT 1500 ENVIRONMENT PIXVET_CACHE_DIR=${PROJECT_BINARY_DIR}/cache)

add_test(NAME chart COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tools/bench/chart --check)

add_test(NAME gallery COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tools/gallery $<TARGET_FILE:pixvet> --check)
set_tests_properties(gallery PROPERTIES TIMEOUT 1500 ENVIRONMENT PIXVET_CACHE_DIR=${PROJECT_BINARY_DIR}/cache)

foreach(part folder page)
    add_test(NAME report-${part}
        COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/report/run $<TARGET_FILE:pixvet> test_${part})
    set_tests_properties(report-${part} PROPERTIES
        TIMEOUT 600 SKIP_RETURN_CODE 77 ENVIRONMENT PIXVET_CACHE_DIR=${PROJECT_BINARY_DIR}/cache)
endforeach()

pixvet_test(batch pixvet_batch)
foreach(part files resume frames slurm)
    add_test(NAME batch-${part}
        COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/batch/run $<TARGET_FILE:pixvet> test_${part})
    set_tests_properties(batch-${part} PROPERTIES
        TIMEOUT 600 SKIP_RETURN_CODE 77 ENVIRONMENT PIXVET_CACHE_DIR=${PROJECT_BINARY_DIR}/cache)
endforeach()

pixvet_test(property pixvet_check)
add_dependencies(test-property pixvet-helper)
pixvet_test(tuned pixvet_compare pixvet_filters pixvet_opencv)
target_include_directories(test-tuned PRIVATE ../filters)
add_dependencies(test-tuned pixvet-helper pixvet-builder)
add_test(NAME small-groups COMMAND test-tuned --gtest_filter=GpuGroups.*)
set_tests_properties(small-groups PROPERTIES FAIL_REGULAR_EXPRESSION " 0 tests"
    ENVIRONMENT "PIXVET_CACHE_DIR=${PROJECT_BINARY_DIR}/cache;POCL_MAX_WORK_GROUP_SIZE=32")

# pixvet_device_test(NAME target...): a test program that runs chains of the built-in filters on a device.
add_library(pixvet_testing_chains STATIC testing/chains.cpp testing/own_kernels.cpp)
target_link_libraries(pixvet_testing_chains PUBLIC pixvet_testing pixvet_compare pixvet_opencv)
function(pixvet_device_test name)
    pixvet_test(${name} pixvet_testing_chains pixvet_filters ${ARGN})
    add_dependencies(test-${name} pixvet-helper pixvet-builder)
endfunction()

pixvet_test(graph pixvet_filters)
pixvet_test(device pixvet_device)
pixvet_device_test(run ${CMAKE_DL_LIBS})
pixvet_device_test(compare)
pixvet_device_test(filters)
target_include_directories(test-filters PRIVATE ../filters)
# It builds kernels for every filter, which takes longest of all, so it starts first.
set_tests_properties(filters PROPERTIES TIMEOUT 3600 COST 1000)
find_program(OCLGRIND oclgrind)
if(OCLGRIND)
    # It exits with 0 whatever it finds, and each finding names its kernel.
    add_test(NAME oclgrind COMMAND ${OCLGRIND} --data-races $<TARGET_FILE:test-filters> --gtest_filter=SmallImages.*)
    set_tests_properties(oclgrind PROPERTIES TIMEOUT 1500 FAIL_REGULAR_EXPRESSION "Kernel:|Oclgrind|OCLGRIND"
        ENVIRONMENT "PIXVET_CACHE_DIR=${PROJECT_BINARY_DIR}/cache;PIXVET_DEVICE=oclgrind")
    # It is preloaded, and deletes its images as buffers.
    set_property(TEST oclgrind APPEND PROPERTY
        ENVIRONMENT ASAN_OPTIONS=use_sigaltstack=0:verify_asan_link_order=0:new_delete_type_mismatch=0)
endif()
pixvet_test(cli pixvet_image nlohmann_json::nlohmann_json)
target_compile_definitions(test-cli PRIVATE PIXVET_VERSION="${PROJECT_VERSION}")
add_dependencies(test-cli pixvet)
pixvet_test(frontend pixvet_check pixvet_image nlohmann_json::nlohmann_json)
target_sources(test-frontend PRIVATE cli/program.cpp)
add_dependencies(test-frontend pixvet)

add_executable(watch-host watch/subjects/host.cpp)
target_link_libraries(watch-host PRIVATE OpenCL::OpenCL Threads::Threads pixvet_warnings)
add_executable(watch-umat watch/subjects/umat.cpp)
target_link_libraries(watch-umat PRIVATE pixvet_opencv pixvet_warnings)
pixvet_test(watch pixvet_check pixvet_image nlohmann_json::nlohmann_json)
target_sources(test-watch PRIVATE cli/program.cpp)
add_dependencies(test-watch pixvet watch-host watch-umat)
# A layer that is built with sanitizers cannot be loaded into a program that is not.
if(NOT PIXVET_SANITIZE)
    add_test(NAME watch-foreign
        COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/watch/foreign $<TARGET_FILE:pixvet>)
    set_tests_properties(watch-foreign PROPERTIES
        TIMEOUT 600 SKIP_RETURN_CODE 77 ENVIRONMENT PIXVET_CACHE_DIR=${PROJECT_BINARY_DIR}/cache)
endif()

add_library(mock-driver MODULE drivers/mock/driver.cpp)
target_include_directories(mock-driver SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(mock-driver PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(mock-driver PRIVATE pixvet_warnings)
set_target_properties(mock-driver PROPERTIES PREFIX "")
pixvet_device_test(drivers)
add_dependencies(test-drivers pixvet mock-driver)
# Its crashes are planted.
set_property(TEST drivers APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=use_sigaltstack=0:handle_segv=0:intercept_tls_get_addr=0)

pixvet_add_plugin(sample plugins/samples/sample.cpp plugins/samples/copy.cl)
target_link_libraries(sample PRIVATE pixvet_warnings)
add_executable(local-host plugins/samples/local_host.cpp)
target_link_libraries(local-host PRIVATE pixvet::plugin pixvet_warnings ${CMAKE_DL_LIBS})
pixvet_test(plugins nlohmann_json::nlohmann_json)
pixvet_plugin_host(test-plugins)
target_sources(test-plugins PRIVATE cli/program.cpp)
add_dependencies(test-plugins pixvet pixvet_shared sample local-host mock-driver edges labels spotlight)

add_test(NAME docs COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/docs/run $<TARGET_FILE:pixvet>)
add_test(NAME surface COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/releases/surface ${PROJECT_BINARY_DIR})
set_tests_properties(docs surface PROPERTIES TIMEOUT 1500
    ENVIRONMENT "PIXVET_CACHE_DIR=${PROJECT_BINARY_DIR}/cache;PIXVET_SANITIZE=${PIXVET_SANITIZE}")
add_subdirectory(releases/0.1)

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/framework/include/pixvet/*)
add_library(headers-alone OBJECT)
target_link_libraries(headers-alone PRIVATE pixvet::plugin pixvet_warnings)
foreach(header IN LISTS headers)
    cmake_path(GET header FILENAME header)
    file(CONFIGURE OUTPUT alone/${header}.cpp CONTENT "#include <pixvet/${header}>\n")
    target_sources(headers-alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp)
endforeach()

add_test(NAME type-names COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/package/type-names)
add_test(NAME with-layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/with-layers)
add_test(NAME exports
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/exports $<TARGET_FILE:pixvet_shared> $<TARGET_FILE:pixvet>)
if(PIXVET_INSTALL)
    add_test(NAME installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/installed ${PROJECT_BINARY_DIR})
    set_tests_properties(installed PROPERTIES
        TIMEOUT 1500 ENVIRONMENT "PIXVET_CACHE_DIR=${PROJECT_BINARY_DIR}/cache;CXX=${CMAKE_CXX_COMPILER}")
    if(PIXVET_SANITIZE)
        set_property(TEST installed APPEND PROPERTY ENVIRONMENT CXXFLAGS=-fsanitize=${PIXVET_SANITIZE})
    endif()
endif()

pixvet_test(check pixvet_check)
add_dependencies(test-check pixvet-helper)

pixvet_device_test(lowering)
pixvet_device_test(tile pixvet_tile)
target_sources(test-tile PRIVATE lowering/generator.cpp)
pixvet_device_test(guards)
pixvet_device_test(writer)
target_sources(test-writer PRIVATE ../tools/cli/launch_flags.cpp)
target_include_directories(test-writer PRIVATE ../tools/cli)

pixvet_device_test(api pixvet_api ${CMAKE_DL_LIBS})
pixvet_device_test(ports ${CMAKE_DL_LIBS})
pixvet_test(kernel_files pixvet_image nlohmann_json::nlohmann_json)
target_sources(test-kernel_files PRIVATE cli/program.cpp)
add_dependencies(test-kernel_files pixvet)

pixvet_test(metrics pixvet_metrics)
pixvet_test(regression pixvet_metrics nlohmann_json::nlohmann_json)
target_sources(test-regression PRIVATE cli/program.cpp)
add_dependencies(test-regression pixvet sample)
pixvet_add_suite(images ../images/suite.toml)
set_tests_properties(images PROPERTIES TIMEOUT 1500 ENVIRONMENT PIXVET_CACHE_DIR=${PROJECT_BINARY_DIR}/cache)
