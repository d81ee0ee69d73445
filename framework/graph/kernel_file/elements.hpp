#pragma once

#include <map>
#include <pixvet/data.hpp>
#include <span>

#include "check/launch.hpp"
#include "check/program.hpp"

namespace pixvet {

/// The type that a kernel's parameter has, or points to: a number, a vector or a struct.
struct Element {
    detail::HostType host;
    std::vector<Member> numbers;  ///< in the order of their declaration

    /// What an array of it holds: the type of all its numbers, or bytes if they differ.
    SampleType scalar() const;
    /// How many of those it takes, with its padding.
    int step() const { return static_cast<int>(host.bytes) / sample_bytes(scalar()); }
    bool is_struct() const { return !host.members.empty(); }
};

Element element_of(const NumberType& type);

/// By the name of each parameter that is a number, a struct or a pointer; void is uchar. A union has none,
/// nor has a struct that holds one, or more than 65,536 numbers.
std::map<std::string, Element> elements_of(const Program& program, const Signature& signature);

// These give a whole number of elements, with zeros as their padding, and throw InputError.

/// `items` are as users type numbers.
detail::HostData data_of(detail::HostData::Use use, const Element& element,
                         std::span<const std::string_view> items);
/// Each number keeps its value, but is rounded to a float's precision.
detail::HostData data_of(detail::HostData::Use use, const Element& element, const Value& array);

/// Sets one of an element's numbers.
void set_number(std::span<std::byte> element, const Member& number, std::string_view text);

}  // namespace pixvet
