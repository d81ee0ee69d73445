# Dependencies point up this list only.
pixvet_module(support PUBLIC fmt::fmt nlohmann_json::nlohmann_json PRIVATE PkgConfig::pixvet_xxhash)
file(RELATIVE_PATH lib_to_bin ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(pixvet_support PRIVATE PIXVET_LIB_TO_BIN="${lib_to_bin}" PIXVET_BIN_TO_LIB="${bin_to_lib}")
pixvet_module(image PUBLIC pixvet_support PRIVATE GIF::GIF JPEG::JPEG PNG::PNG TIFF::TIFF PkgConfig::pixvet_codecs)
target_link_libraries(pixvet_image PRIVATE ${CMAKE_DL_LIBS})
add_subdirectory(codecs)

pixvet_module(check PUBLIC pixvet_support)
target_compile_definitions(pixvet_check PUBLIC PIXVET_VERSION="${PROJECT_VERSION}")

pixvet_module(project PUBLIC pixvet_check tomlplusplus::tomlplusplus)

# Only pixvet-helper links the compiler itself. All others ask it through the client.
pixvet_module(compiler/client PUBLIC pixvet_check)
pixvet_module(compiler PUBLIC pixvet_compiler_client PRIVATE pixvet_clang PkgConfig::pixvet_z3)
pixvet_embed(pixvet_compiler clang_headers ${PIXVET_CLANG_HEADERS} ${PIXVET_CLANG_HEADERS}/opencl-c-base.h)
file(GLOB kit_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/pixvet/*.h)
pixvet_embed(pixvet_compiler pixvet_headers ${PROJECT_SOURCE_DIR}/kernels ${kit_headers})
file(GLOB lowering_kernels CONFIGURE_DEPENDS compiler/passes/kernels/*.cl)
pixvet_embed(pixvet_compiler lowering_kernels ${CMAKE_CURRENT_SOURCE_DIR}/compiler/passes/kernels ${lowering_kernels})

# The layer uses these two, and links no OpenCL loader.
pixvet_module(device/facts PUBLIC pixvet_check)
target_include_directories(pixvet_device_facts SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(pixvet_device_facts PRIVATE CL_TARGET_OPENCL_VERSION=300)
pixvet_module(watch PUBLIC pixvet_compiler_client)

pixvet_module(device PUBLIC pixvet_compiler_client pixvet_device_facts pixvet_image pixvet_clhpp Threads::Threads)
pixvet_module(graph PUBLIC pixvet_compiler_client pixvet_image pixvet_project
    PRIVATE pixvet_opencv PkgConfig::pixvet_muparser ${CMAKE_DL_LIBS})
file(GLOB kit_kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/pixvet/*.cl
    ${PROJECT_SOURCE_DIR}/kernels/operations/* ${PROJECT_SOURCE_DIR}/kernels/tuned/*)
pixvet_embed(pixvet_graph kit_kernels ${PROJECT_SOURCE_DIR}/kernels ${kit_kernels})
pixvet_module(runtime PUBLIC pixvet_device pixvet_graph)
pixvet_module(checking PUBLIC pixvet_runtime)
pixvet_module(verify PUBLIC pixvet_runtime PRIVATE pixvet_opencv)
pixvet_module(jobs PUBLIC pixvet_checking pixvet_verify)

pixvet_module(compare/metrics PUBLIC pixvet_image PRIVATE pixvet_opencv Threads::Threads)
set_source_files_properties(compare/metrics/delta_e.cpp compare/metrics/ssim.cpp compare/metrics/tally.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math" SKIP_PRECOMPILE_HEADERS ON)
pixvet_module(compare/report PUBLIC pixvet_compare_metrics PRIVATE ZLIB::ZLIB Threads::Threads)
file(GLOB page_files CONFIGURE_DEPENDS compare/report/page/*)
pixvet_embed(pixvet_compare_report report_page ${CMAKE_CURRENT_SOURCE_DIR}/compare/report/page ${page_files})
pixvet_module(compare/suite PUBLIC pixvet_checking pixvet_compare_report pixvet_verify)

# A linker takes a unit whole, with all that it calls. These stay apart, so that the layer needs no library but C's,
# and pixvet-builder no codec.
set_source_files_properties(support/descriptor.cpp watch/channel.cpp watch/protocol.cpp device/build.cpp
    device/catalogue.cpp device/loop_limit.cpp device/pocl_cache.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# What other projects use. A plugin is compiled with pixvet::plugin, and a program links pixvet::pixvet.
add_library(pixvet_headers INTERFACE)
target_include_directories(pixvet_headers INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(pixvet_headers INTERFACE cxx_std_20)
target_compile_definitions(pixvet_headers INTERFACE PIXVET_VERSION="${PROJECT_VERSION}")
target_link_libraries(pixvet_headers INTERFACE pixvet_opencv)
add_library(pixvet::plugin ALIAS pixvet_headers)

set(exports ${PROJECT_SOURCE_DIR}/cmake/library.map)
add_library(pixvet_shared SHARED)
pixvet_plugin_host(pixvet_shared)
target_link_libraries(pixvet_shared PUBLIC pixvet_headers OpenCL::OpenCL)
target_link_options(pixvet_shared PRIVATE "LINKER:--version-script=${exports}")
set_target_properties(pixvet_shared PROPERTIES OUTPUT_NAME pixvet LINK_DEPENDS ${exports}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_library(pixvet::pixvet ALIAS pixvet_shared)
