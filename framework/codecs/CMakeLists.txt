# The codecs whose libraries take milliseconds to load. Each is a module that image/formats/modules.cpp loads for the
# first file of its format.
pixvet_output_folder(LIBRARY ${PROJECT_BINARY_DIR}/lib/pixvet)
add_custom_target(pixvet-codecs)
foreach(codec exr heif jxl)
    if(NOT pixvet_${codec}_FOUND)
        continue()
    endif()
    file(GLOB sources CONFIGURE_DEPENDS ${codec}/*.cpp)
    add_library(pixvet-${codec} MODULE)
    pixvet_sources(pixvet-${codec} ${sources})
    target_link_libraries(pixvet-${codec} PRIVATE pixvet_image PkgConfig::pixvet_${codec})
    target_link_options(pixvet-${codec} PRIVATE
        "LINKER:--as-needed,--gc-sections,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
    set_target_properties(pixvet-${codec} PROPERTIES PREFIX "")
    add_dependencies(pixvet-codecs pixvet-${codec})
endforeach()
