# Each of these is the distribution's package; tools/setup installs them.
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(GIF 5 REQUIRED)
find_package(JPEG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(pixvet_codecs REQUIRED IMPORTED_TARGET lcms2 libdeflate libexif libwebp libwebpdemux libwebpmux stb)
pkg_check_modules(pixvet_xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(pixvet_z3 REQUIRED IMPORTED_TARGET z3)
# Without one of these, its formats are refused by name.
pkg_check_modules(pixvet_exr IMPORTED_TARGET OpenEXR>=3.1.3)
if(pixvet_exr_FOUND)  # its -pthread would rule out the precompiled header
    set_target_properties(PkgConfig::pixvet_exr PROPERTIES INTERFACE_COMPILE_OPTIONS "")
endif()
pkg_check_modules(pixvet_heif IMPORTED_TARGET libheif>=1.15)
pkg_check_modules(pixvet_jxl IMPORTED_TARGET libjxl>=0.7 libjxl_threads)

add_library(pixvet_clhpp INTERFACE)
target_link_libraries(pixvet_clhpp INTERFACE OpenCL::OpenCL)
target_compile_definitions(pixvet_clhpp INTERFACE
    CL_HPP_ENABLE_EXCEPTIONS CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)

# Debian ships OpenCV's CMake files only with all of OpenCV, so its two modules are found directly.
find_path(PIXVET_OPENCV_INCLUDE opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_path(PIXVET_OPENCV_CONFIG_INCLUDE opencv2/opencv_modules.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(PIXVET_OPENCV_CORE opencv_core REQUIRED)
find_library(PIXVET_OPENCV_IMGPROC opencv_imgproc REQUIRED)
add_library(pixvet_opencv INTERFACE)
target_include_directories(pixvet_opencv SYSTEM INTERFACE ${PIXVET_OPENCV_INCLUDE} ${PIXVET_OPENCV_CONFIG_INCLUDE})
target_link_libraries(pixvet_opencv INTERFACE ${PIXVET_OPENCV_IMGPROC} ${PIXVET_OPENCV_CORE})

# The first LLVM of 16 to 19 that has Clang's headers. -DLLVM_CONFIG=PATH chooses another.
function(pixvet_has_clang result llvm_config)
    execute_process(COMMAND ${llvm_config} --includedir
        OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(NOT EXISTS ${folder}/clang/Frontend/CompilerInstance.h)
        set(${result} FALSE PARENT_SCOPE)
    endif()
endfunction()
set(llvm_configs llvm-config-16 llvm-config-17 llvm-config-18 llvm-config-19 llvm-config)
if(CMAKE_VERSION VERSION_LESS 3.25)
    find_program(LLVM_CONFIG NAMES ${llvm_configs} REQUIRED)
else()
    find_program(LLVM_CONFIG NAMES ${llvm_configs} VALIDATOR pixvet_has_clang REQUIRED)
endif()
foreach(item includedir libdir version)
    execute_process(COMMAND ${LLVM_CONFIG} --${item}
        OUTPUT_VARIABLE llvm_${item} OUTPUT_STRIP_TRAILING_WHITESPACE)
endforeach()
string(REGEX MATCH "^[0-9]+" llvm_major ${llvm_version})
find_library(PIXVET_LLVM_LIBRARY NAMES LLVM-${llvm_major} LLVM PATHS ${llvm_libdir} NO_DEFAULT_PATH NO_CACHE REQUIRED)
find_library(PIXVET_CLANG_LIBRARY clang-cpp PATHS ${llvm_libdir} NO_DEFAULT_PATH NO_CACHE REQUIRED)
find_path(PIXVET_CLANG_HEADERS opencl-c-base.h PATHS ${llvm_libdir}/clang/${llvm_major}/include
    NO_DEFAULT_PATH NO_CACHE REQUIRED)
add_library(pixvet_clang INTERFACE)
target_include_directories(pixvet_clang SYSTEM INTERFACE ${llvm_includedir})
target_link_libraries(pixvet_clang INTERFACE ${PIXVET_CLANG_LIBRARY} ${PIXVET_LLVM_LIBRARY})
