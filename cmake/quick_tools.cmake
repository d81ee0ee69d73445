# Uses ccache and the gold linker where they are installed, unless another launcher or linker has been chosen.
find_program(PIXVET_CCACHE ccache)
if(PIXVET_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    # Depend mode spares a run of the preprocessor. The sloppiness is what ccache asks of a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros ${PIXVET_CCACHE})
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    add_compile_options(--param=ggc-min-heapsize=1048576)  # KiB: GCC collects no garbage below this
endif()

# mold 1.10 is faster still, but takes archive members that nothing needs, and the layer then needs their libraries.
include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=gold PIXVET_GOLD)
if(PIXVET_GOLD AND NOT CMAKE_LINKER_TYPE AND NOT "${CMAKE_CXX_FLAGS} ${CMAKE_EXE_LINKER_FLAGS}" MATCHES -fuse-ld)
    add_link_options(-fuse-ld=gold)
endif()
