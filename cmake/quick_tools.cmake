# Uses ccache and the mold linker where they are installed, unless another launcher or linker has been chosen.
find_program(PIXVET_CCACHE ccache)
if(PIXVET_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    # ccache's manual asks for these with a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${PIXVET_CCACHE})
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    add_compile_options(--param=ggc-min-heapsize=1048576)  # KiB: GCC collects no garbage below this
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold PIXVET_MOLD)
if(PIXVET_MOLD AND NOT CMAKE_LINKER_TYPE AND NOT "${CMAKE_CXX_FLAGS} ${CMAKE_EXE_LINKER_FLAGS}" MATCHES -fuse-ld)
    add_link_options(-fuse-ld=mold)
endif()
