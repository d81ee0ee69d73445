# pixvet_copy_filters(NAME FILE...)
#
# Makes the plugin NAME as a user would: a project of copies of those files of filters/ and kernels/, in which only
# the name of each filter changes, from x to my_x.
function(pixvet_copy_filters name)
    set(project ${CMAKE_CURRENT_BINARY_DIR}/${name})
    foreach(file IN LISTS ARGN)
        file(GLOB original ${PROJECT_SOURCE_DIR}/filters/${file} ${PROJECT_SOURCE_DIR}/kernels/${file})
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${original})
        file(READ ${original} text)
        string(REGEX REPLACE "(PIXVET_FILTER\\([A-Za-z0-9]+, \")" "\\1my_" text "${text}")
        file(CONFIGURE OUTPUT ${project}/${file} CONTENT "@text@" @ONLY)
    endforeach()
    list(JOIN ARGN " " files)
    file(CONFIGURE OUTPUT ${project}/CMakeLists.txt CONTENT "pixvet_add_plugin(${name} ${files})")
    add_subdirectory(${project} ${project}/build)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

pixvet_copy_filters(copies
    colour/saturation.cpp
    edges/roberts.cpp edges/roberts.cl
    geometry/rotate.cpp geometry/warp.cpp geometry/warp.hpp geometry/affine.cl geometry/bilinear.h
    smoothing/bilateral.cpp smoothing/bilateral.cl
    tone/gamma.cpp tone/gamma.cl)
