#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <pixvet/export.hpp>
#include <string_view>
#include <vector>

namespace pixvet {

/// A lookup table as a .cube file holds it.
struct Cube {
    int dimensions = 3;  ///< or 1
    int size = 0;        ///< the entries along each axis
    std::array<double, 3> least{0, 0, 0};
    std::array<double, 3> most{1, 1, 1};
    std::vector<double> values;  ///< R, G and B of each entry; red changes fastest
};

/// It has at least one table. With both, the curves are a shaper, whose results go into the cube.
struct CubeFile {
    std::optional<Cube> curves;
    std::optional<Cube> cube;
};

/// Takes Adobe's format, and Resolve's. Throws InputError, which names the line.
PIXVET_API CubeFile parse_cube(std::string_view text);

/// Throws InputError, which names the file, also unless its last table has those `dimensions`.
PIXVET_API CubeFile load_cube(const std::filesystem::path& file, int dimensions);

}  // namespace pixvet
