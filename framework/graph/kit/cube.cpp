#include <fmt/core.h>

#include <cmath>
#include <pixvet/error.hpp>
#include <pixvet/kit/cube.hpp>

#include "support/files.hpp"
#include "support/text.hpp"

namespace pixvet {

namespace {

constexpr std::size_t most_bytes = 128 << 20;
constexpr int most_1d_size = 65536;
constexpr int most_3d_size = 129;

std::vector<std::string_view> words_of(std::string_view line) {
    std::vector<std::string_view> words;
    // No line that counts has more than four, and a fifth shows that there are too many.
    for (line = trim(line); !line.empty() && words.size() < 5; line = trim(line.substr(words.back().size())))
        words.push_back(line.substr(0, line.find_first_of(" \t")));
    return words;
}

/// Those after the keyword, if there is one.
template <std::size_t Count>
std::array<double, Count> numbers_in(const std::vector<std::string_view>& words, std::size_t first) {
    if (words.size() != first + Count)
        throw InputError(fmt::format("it must have {} number{}", Count, Count == 1 ? "" : "s"));
    std::array<double, Count> numbers{};
    for (std::size_t i = 0; i < Count; ++i) {
        const std::optional<double> number = parse_number<double>(words[first + i]);
        if (!number || !(std::abs(*number) <= 1e30))
            throw InputError(fmt::format("'{:.40}' is not a number from -1e30 to 1e30", words[first + i]));
        numbers[i] = *number;
    }
    return numbers;
}

/// 0 until its size is read.
std::size_t entries_of(const Cube& cube) {
    const std::size_t size = cube.size;
    return cube.dimensions == 1 ? size : size * size * size;
}

class CubeReader {
public:
    void read_line(const std::vector<std::string_view>& words) {
        const std::string key = lower_case(words[0]);
        Cube& named = key.starts_with("lut_1d") ? curves_ : cube_;
        if (key == "lut_1d_size" || key == "lut_3d_size") {
            read_size(named, numbers_in<1>(words, 1)[0]);
        } else if (key == "domain_min" || key == "domain_max") {
            (key == "domain_min" ? range_.least : range_.most) = numbers_in<3>(words, 1);
            has_domain_ = has_domain_ ||
                          (key == "domain_min" ? range_.least != Cube().least : range_.most != Cube().most);
        } else if (key == "lut_1d_input_range" || key == "lut_3d_input_range") {
            const auto [least, most] = numbers_in<2>(words, 1);
            named.least.fill(least);
            named.most.fill(most);
            range_ = {.least = named.least, .most = named.most};
        } else if (key != "title" && !key.starts_with("lut_")) {  // other programs add keywords of their own
            add_entry(numbers_in<3>(words, 0));
        }
    }

    CubeFile finish() {
        if (wanted() == 0) throw InputError("it has neither LUT_3D_SIZE nor LUT_1D_SIZE");
        if (found() != wanted())
            throw InputError(fmt::format("it ends after {} of its {} entries", found(), wanted()));
        if (curves_.size == 0 || cube_.size == 0) {
            Cube& only = curves_.size != 0 ? curves_ : cube_;
            only.least = range_.least;
            only.most = range_.most;
        } else if (has_domain_) {
            throw InputError(
                "DOMAIN_MIN and DOMAIN_MAX do not say which of its two tables they are for; use "
                "LUT_1D_INPUT_RANGE and LUT_3D_INPUT_RANGE");
        }
        return {finished(std::move(curves_)), finished(std::move(cube_))};
    }

private:
    std::size_t wanted() const { return entries_of(curves_) + entries_of(cube_); }
    std::size_t found() const { return (curves_.values.size() + cube_.values.size()) / 3; }

    void read_size(Cube& table, double size) const {
        const int most = table.dimensions == 1 ? most_1d_size : most_3d_size;
        if (table.size != 0)
            throw InputError(fmt::format("a second {}D table begins here, and a file may have only one",
                                         table.dimensions));
        if (!cube_.values.empty()) throw InputError("a 1D table must come before the 3D one");
        if (size < 2 || size > most || size != std::floor(size))
            throw InputError(fmt::format("the size must be a whole number from 2 to {}", most));
        table.size = static_cast<int>(size);
    }

    void add_entry(const std::array<double, 3>& entry) {
        if (wanted() == 0) throw InputError("an entry comes before LUT_3D_SIZE or LUT_1D_SIZE");
        if (found() == wanted())
            throw InputError(fmt::format("this is one more than the {} entries that it declares", wanted()));
        std::vector<double>& values = (found() < entries_of(curves_) ? curves_ : cube_).values;
        values.insert(values.end(), entry.begin(), entry.end());
    }

    static std::optional<Cube> finished(Cube table) {
        if (table.size == 0) return std::nullopt;
        for (int c = 0; c < 3; ++c)
            if (!(table.most[c] - table.least[c] >= 1e-30))
                throw InputError("its domain's maximum must be above its minimum");
        return table;
    }

    Cube curves_{.dimensions = 1};
    Cube cube_;
    Cube range_;  // has only the last range, which is that of a file's only table
    bool has_domain_ = false;
};

}  // namespace

CubeFile parse_cube(std::string_view text) {
    CubeReader reader;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(line.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
        try {
            if (const auto words = words_of(line.substr(0, line.find('#'))); !words.empty())
                reader.read_line(words);
        } catch (const InputError& error) {
            throw InputError(fmt::format("line {}: {}", number, error.what()));
        }
    }
    return reader.finish();
}

CubeFile load_cube(const std::filesystem::path& file, int dimensions) {
    const std::string text = text_of_file(read_file(file, most_bytes));
    try {
        CubeFile tables = parse_cube(text);
        if (dimensions == 3 && !tables.cube) throw InputError("it is a 1D table, which lut takes");
        if (dimensions == 1 && tables.cube)
            throw InputError(fmt::format("it is a 3D table{}, which lut3d takes",
                                         tables.curves ? " with a 1D shaper" : ""));
        return tables;
    } catch (const InputError& error) {
        throw InputError(fmt::format("'{}': {}", file.string(), error.what()));
    }
}

}  // namespace pixvet
