# The functions that pixvet also gives to other projects.

# pixvet_embed(TARGET FUNCTION ROOT FILE...)
#
# Defines pixvet::detail::FUNCTION() in TARGET: a map from each file's path below ROOT to its text.
function(pixvet_embed target function root)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/generated/${target}/${function}.cpp)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
    add_custom_command(OUTPUT ${output} DEPENDS ${script} ${ARGN} VERBATIM
        COMMENT "Embedding files in ${target}"
        COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFUNCTION=${function} -DROOT=${root}
                "-DFILES=${ARGN}" -P ${script})
    target_sources(${target} PRIVATE ${output})
endfunction()

# pixvet_add_plugin(NAME FILE...)
#
# Makes the target NAME, which builds NAME.so. Each .cl, .clh and .h file is embedded under its path from the
# current source folder, which is how a pixvet::Kernel names it. The other files are compiled.
function(pixvet_add_plugin name)
    set(kernels)
    set(sources)
    foreach(file IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH file NORMALIZE)
        if(file MATCHES "\\.(cl|clh|h)$")
            list(APPEND kernels ${file})
        else()
            list(APPEND sources ${file})
        endif()
    endforeach()
    if(NOT sources)
        message(FATAL_ERROR "pixvet_add_plugin(${name}) needs at least one C++ source, "
                            "as in: pixvet_add_plugin(${name} ${name}.cpp ${name}.cl)")
    endif()

    set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    add_library(${name} MODULE ${sources} ${here}/plugin_entry.cpp)
    pixvet_embed(${name} kernel_files ${CMAKE_CURRENT_SOURCE_DIR} ${kernels})
    # It is not linked to libpixvet.so: the program that loads it has pixvet's symbols, one way or another.
    target_link_libraries(${name} PRIVATE pixvet::plugin)
    target_link_options(${name} PRIVATE "LINKER:--version-script=${here}/plugin.map")
    set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()
