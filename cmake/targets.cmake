# The warnings that every target of the project is built with.
add_library(pixvet_warnings INTERFACE)
target_compile_options(pixvet_warnings INTERFACE
    -Wall -Wextra -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual -Wno-missing-field-initializers
    $<$<BOOL:${PIXVET_WERROR}>:-Werror>)

# pixvet_precompile(NAME [HEADER...])
#
# Parses fmt, the usual standard headers and those named once, for all later calls of pixvet_sources() in this folder
# and below it.
function(pixvet_precompile name)
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
    add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_link_libraries(${name} PRIVATE fmt::fmt pixvet_warnings)
    target_precompile_headers(${name} PRIVATE <algorithm> <chrono> <cmath> <deque> <filesystem> <functional> <future>
        <map> <memory> <optional> <set> <span> <string> <variant> <vector> <fmt/format.h> ${ARGN})
    set(pixvet_precompiled ${name} PARENT_SCOPE)
endfunction()

# pixvet_sources(TARGET FILE...)
#
# Adds the files, and compiles those of each folder as one unit, since parsing the headers is most of a small file's
# cost. Private names must therefore differ within a folder.
function(pixvet_sources target)
    foreach(file IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH file NORMALIZE)
        cmake_path(GET file PARENT_PATH folder)
        cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        string(MAKE_C_IDENTIFIER ${folder} group)
        set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${group})
        target_sources(${target} PRIVATE ${file})
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${PIXVET_UNITY} UNITY_BUILD_MODE GROUP)
    target_link_libraries(${target} PRIVATE pixvet_warnings)
    target_precompile_headers(${target} REUSE_FROM ${pixvet_precompiled})
    target_compile_options(${target} PRIVATE -fPIC)  # as that header has it, where a program would get -fPIE
    # GCC takes a source that a unit includes for a header, where private types would be a fault.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# pixvet_module(FOLDER [PUBLIC target...] [PRIVATE target...])
#
# Makes the library pixvet_a_b from framework/a/b, less any subfolder that is a module already. Its headers,
# "a/b/x.hpp", are reached through a link in a folder of their own, so a target that does not depend on it cannot
# include them.
function(pixvet_module path)
    cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE" ${ARGN})
    string(MAKE_C_IDENTIFIER ${path} name)
    set(folder ${PROJECT_SOURCE_DIR}/framework/${path})
    set(view ${PROJECT_BINARY_DIR}/modules/${name})
    cmake_path(GET path PARENT_PATH parent)
    file(MAKE_DIRECTORY ${view}/${parent})
    file(CREATE_LINK ${folder} ${view}/${path} SYMBOLIC)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(REMOVE_ITEM sources ${pixvet_module_sources})
    set(pixvet_module_sources ${pixvet_module_sources} ${sources} PARENT_SCOPE)
    add_library(pixvet_${name} STATIC)
    pixvet_sources(pixvet_${name} ${sources})
    target_include_directories(pixvet_${name} PUBLIC ${view} ${PROJECT_SOURCE_DIR}/framework/include)
    target_link_libraries(pixvet_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

# pixvet_plugin_host(TARGET)
#
# Puts all of the public API and the built-in filters in TARGET, and exports the API to plugins. From an
# archive, the linker would take only what TARGET itself uses.
function(pixvet_plugin_host target)
    foreach(module checking compare_metrics compare_report compare_suite graph image jobs runtime verify)
        target_sources(${target} PRIVATE $<TARGET_OBJECTS:pixvet_${module}>)
        target_link_libraries(${target} PRIVATE pixvet_${module})
    endforeach()
    target_link_libraries(${target} PRIVATE pixvet_filters)
    set_target_properties(${target} PROPERTIES ENABLE_EXPORTS ON)
    add_dependencies(${target} pixvet-helper pixvet-builder pixvet-codecs)
endfunction()

# pixvet_output_folder(RUNTIME|LIBRARY FOLDER)
#
# Sends that kind of output of the current folder's later targets to FOLDER, whatever a parent project has set
# for a configuration.
function(pixvet_output_folder kind folder)
    set(CMAKE_${kind}_OUTPUT_DIRECTORY ${folder} PARENT_SCOPE)
    foreach(configuration IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
        string(TOUPPER ${configuration} configuration)
        set(CMAKE_${kind}_OUTPUT_DIRECTORY_${configuration} ${folder} PARENT_SCOPE)
    endforeach()
endfunction()
