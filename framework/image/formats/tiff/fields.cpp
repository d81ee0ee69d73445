#include "image/formats/tiff/fields.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <utility>

#include "support/any_of.hpp"

namespace pixvet {
namespace {

bool is_fraction(TIFFDataType type) {
    return is_any_of(type, TIFF_RATIONAL, TIFF_SRATIONAL);
}

SampleType type_in_memory(TIFFDataType type) {
    const char kind = is_fraction(type) || is_any_of(type, TIFF_FLOAT, TIFF_DOUBLE)       ? 'f'
                      : is_any_of(type, TIFF_SBYTE, TIFF_SSHORT, TIFF_SLONG, TIFF_SLONG8) ? 'i'
                                                                                          : 'u';
    return find_sample_type(kind, TIFFDataWidth(type)).value_or(SampleType::u8);
}

/// libtiff holds most fractions as floats.
TIFFDataType type_in_libtiff(const TIFFField* known) {
    const TIFFDataType type = TIFFFieldDataType(known);
    return is_fraction(type) && TIFFFieldSetGetSize(known) == sizeof(float) ? TIFF_FLOAT : type;
}

TiffField converted(const TiffField& field, TIFFDataType type) {
    if (type_in_memory(type) == type_in_memory(field.type)) return {field.tag, type, field.values};
    return TiffField::of_numbers(field.tag, type, field.numbers());
}

TiffField custom_field(TIFF* tiff, std::uint32_t tag) {
    const TIFFField* known = TIFFFieldWithTag(tiff, tag);
    TiffField field{tag, type_in_libtiff(known)};
    const char* values = nullptr;
    std::uint32_t count = 0;
    std::uint64_t one_value = 0;
    if (TIFFFieldSetGetCountSize(known) == 4) {
        TIFFGetField(tiff, tag, &count, &values);
    } else if (TIFFFieldSetGetCountSize(known) == 2) {
        std::uint16_t short_count = 0;
        TIFFGetField(tiff, tag, &short_count, &values);
        count = short_count;
    } else if (field.type == TIFF_ASCII) {
        TIFFGetField(tiff, tag, &values);
        count = values == nullptr ? 0 : std::strlen(values) + 1;
    } else if (TIFFFieldReadCount(known) == 1) {
        count = TIFFGetField(tiff, tag, &one_value);
        values = reinterpret_cast<const char*>(&one_value);
    } else if (TIFFFieldReadCount(known) > 1 && tag != TIFFTAG_DOTRANGE) {
        TIFFGetField(tiff, tag, &values);
        count = TIFFFieldReadCount(known);
    }
    if (values != nullptr) field.values.assign(values, std::size_t{count} * TIFFDataWidth(field.type));
    return converted(field, TIFFFieldDataType(known));
}

bool is_pair_of_shorts(std::uint32_t tag) {
    return tag == TIFFTAG_PAGENUMBER || tag == TIFFTAG_HALFTONEHINTS;
}

}  // namespace

TiffField TiffField::from(const Annotations::Block& block) {
    return {static_cast<std::uint32_t>(std::stoul(block.name)), static_cast<TIFFDataType>(block.bytes.at(0)),
            block.bytes.substr(1)};
}

Annotations::Block TiffField::block() const {
    return {std::to_string(tag), static_cast<char>(type) + values};
}

TiffField TiffField::of_numbers(std::uint32_t tag, TIFFDataType type,
                                const std::vector<long double>& numbers) {
    TiffField field{tag, type};
    with_sample_type(type_in_memory(type), [&]<class T>(T) {
        for (long double number : numbers) {
            if constexpr (std::is_integral_v<T>)
                number = number == number ? std::clamp<long double>(number, std::numeric_limits<T>::min(),
                                                                    std::numeric_limits<T>::max())
                                          : 0;
            const auto value = static_cast<T>(number);
            field.values.append(reinterpret_cast<const char*>(&value), sizeof value);
        }
    });
    return field;
}

std::size_t TiffField::count() const {
    return values.size() / sample_bytes(type_in_memory(type));
}

std::vector<long double> TiffField::numbers() const {
    std::vector<long double> all(count());
    with_sample_type(type_in_memory(type), [&](auto value) {
        for (std::size_t i = 0; i < all.size(); ++i) {
            std::memcpy(&value, &values[i * sizeof value], sizeof value);
            all[i] = value;
        }
    });
    return all;
}

std::vector<TiffField> descriptive_fields(const TiffFile& file) {
    TIFF* const tiff = file.get();
    std::vector<TiffField> fields;
    fields.reserve(TIFFGetTagListCount(tiff));
    for (int i = 0; i < TIFFGetTagListCount(tiff); ++i)
        fields.push_back(custom_field(tiff, TIFFGetTagListEntry(tiff, i)));
    if (TIFFFindField(tiff, TIFFTAG_IMAGEWIDTH, TIFF_LONG) == nullptr ||
        TIFFFieldIsAnonymous(TIFFFieldWithTag(tiff, TIFFTAG_IMAGEWIDTH)) != 0)
        return fields;

    // A picture's directory has a few that are not on libtiff's list.
    for (const std::uint32_t tag : {TIFFTAG_PAGENUMBER, TIFFTAG_HALFTONEHINTS})
        if (std::uint16_t first = 0, second = 0; TIFFGetField(tiff, tag, &first, &second) == 1)
            fields.push_back(TiffField::of_numbers(tag, TIFF_SHORT, {first + 0.0L, second + 0.0L}));
    for (const std::uint32_t tag :
         {TIFFTAG_XPOSITION, TIFFTAG_YPOSITION, TIFFTAG_XRESOLUTION, TIFFTAG_YRESOLUTION})
        if (float value = 0; TIFFGetField(tiff, tag, &value) == 1)
            fields.push_back(TiffField::of_numbers(tag, TIFF_RATIONAL, {value}));
    if (std::uint16_t unit = 0; TIFFGetField(tiff, TIFFTAG_RESOLUTIONUNIT, &unit) == 1)
        fields.push_back(TiffField::of_numbers(TIFFTAG_RESOLUTIONUNIT, TIFF_SHORT, {unit + 0.0L}));
    std::array<std::uint16_t*, 3> curves{};
    if (TIFFGetField(tiff, TIFFTAG_TRANSFERFUNCTION, curves.data(), &curves[1], &curves[2]) == 1)
        fields.push_back({TIFFTAG_TRANSFERFUNCTION});
    return fields;
}

void set_tiff_field(TiffFile& file, TiffField field) {
    const std::uint32_t tag = field.tag;
    if (TIFFFindField(file.get(), tag, TIFF_ANY) == nullptr) {
        static std::string name = "a private field";
        const TIFFFieldInfo info{tag, TIFF_VARIABLE2, TIFF_VARIABLE2, field.type, FIELD_CUSTOM, 1,
                                 1,   name.data()};
        file.run([&] { return TIFFMergeFieldInfo(file.get(), &info, 1) == 0; });
    }
    const TIFFField* known = TIFFFieldWithTag(file.get(), tag);
    if (TIFFFieldDataType(known) == TIFF_RATIONAL && field.type != TIFF_RATIONAL &&
        std::ranges::any_of(field.numbers(), [](long double number) { return !(number >= 0); }))
        return;
    field = converted(field, type_in_libtiff(known));
    const std::size_t count = field.count();
    if (count == 0 || (TIFFFieldSetGetCountSize(known) == 2 && count > 0xFFFF)) return;
    if (TIFFFieldPassCount(known) != 0)
        return file.set(tag, static_cast<std::uint32_t>(count), field.values.data());
    if (field.type == TIFF_ASCII) return file.set(tag, field.values.c_str());
    if (std::cmp_not_equal(count, TIFFFieldWriteCount(known))) return;
    const std::vector<long double> numbers = field.numbers();
    if (is_pair_of_shorts(tag))
        return file.set(tag, static_cast<int>(numbers[0]), static_cast<int>(numbers[1]));
    if (count > 1) return file.set(tag, field.values.data());
    with_sample_type(type_in_memory(field.type), [&]<class T>(T) {
        file.set(tag, static_cast<std::conditional_t<std::is_integral_v<T>, T, double>>(numbers[0]));
    });
}

}  // namespace pixvet
