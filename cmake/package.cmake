# find_package(pixvet) for the build tree and for an installation, pkg-config, and the .deb.
include(CMakePackageConfigHelpers)

set_target_properties(pixvet_shared PROPERTIES EXPORT_NAME pixvet)
set_target_properties(pixvet_headers PROPERTIES EXPORT_NAME plugin)
set_target_properties(pixvet_opencv PROPERTIES EXPORT_NAME opencv)
set_target_properties(pixvet PROPERTIES EXPORT_NAME program)
set(exported pixvet_shared pixvet_headers pixvet_opencv pixvet)

set(package ${PROJECT_BINARY_DIR}/lib/cmake/pixvet)
set(package_files ${package}/pixvet-config-version.cmake)
write_basic_package_version_file(${package_files} COMPATIBILITY AnyNewerVersion)
foreach(file pixvet-config.cmake check.cmake plugin.cmake suite.cmake embed.cmake plugin_entry.cpp plugin.map)
    configure_file(${CMAKE_CURRENT_LIST_DIR}/${file} ${package}/${file} COPYONLY)
    list(APPEND package_files ${package}/${file})
endforeach()
export(TARGETS ${exported} NAMESPACE pixvet:: FILE ${package}/pixvet-targets.cmake)

if(NOT PIXVET_INSTALL)
    return()
endif()

# LLVM, for one, may lie where the system's loader does not look.
set_target_properties(pixvet_shared pixvet pixvet-helper pixvet-builder PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${exported} EXPORT pixvet-targets)
install(TARGETS pixvet-helper pixvet-builder)
get_target_property(codecs pixvet-codecs MANUALLY_ADDED_DEPENDENCIES)
if(codecs)
    set_target_properties(${codecs} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${codecs} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pixvet)
endif()
install(TARGETS pixvet-layer DESTINATION ${CMAKE_INSTALL_LIBDIR}/pixvet)
install(EXPORT pixvet-targets NAMESPACE pixvet:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/pixvet)
install(FILES ${package_files} DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/pixvet)
install(DIRECTORY framework/include/pixvet TYPE INCLUDE)
# pixvet has these built in. They are for editors, and for a kernel that another host builds too.
install(DIRECTORY kernels/pixvet TYPE INCLUDE FILES_MATCHING PATTERN *.h)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md TYPE DOC)
foreach(pair man=${CMAKE_INSTALL_MANDIR}/man1/pixvet.1 bash=${CMAKE_INSTALL_DATADIR}/bash-completion/completions/pixvet
        zsh=${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions/_pixvet
        fish=${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/pixvet.fish)
    string(REGEX MATCH "^([a-z]+)=(.*)/(.*)$" pair ${pair})
    set(file ${PROJECT_BINARY_DIR}/generated/${CMAKE_MATCH_3})
    add_custom_command(OUTPUT ${file} DEPENDS pixvet VERBATIM
        COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/generated
        COMMAND pixvet --generate ${CMAKE_MATCH_1} > ${file})
    install(FILES ${file} DESTINATION ${CMAKE_MATCH_2})
    list(APPEND generated_files ${file})
endforeach()
# All that `cmake --install` copies.
add_custom_target(pixvet-installable ALL DEPENDS ${generated_files})
add_dependencies(pixvet-installable pixvet pixvet_shared)
install(DIRECTORY docs examples images TYPE DOC PATTERN build EXCLUDE)
# The pages link to these.
install(DIRECTORY framework/include DESTINATION ${CMAKE_INSTALL_DOCDIR}/framework)
install(DIRECTORY kernels/pixvet DESTINATION ${CMAKE_INSTALL_DOCDIR}/kernels)

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/pixvet.pc.in pixvet.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/pixvet.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The pixvet developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Runs chains of OpenCL image filters, and proves each launch safe first.
It has the pixvet program, the C++ library, and what building a plugin needs.")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# dpkg-shlibdeps finds the libraries. It cannot see the driver, or what a plugin or a program is built with.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS
    "pocl-opencl-icd | opencl-icd" "cmake (>= 3.22)" make g++ libopencv-core-dev libopencv-imgproc-dev
    opencl-clhpp-headers "ocl-icd-opencl-dev | opencl-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS pkg-config)
include(CPack)
