// struct-layout (C 6.3.5), and argument-mismatch for the elements of a buffer.

#include "check/rules/host_types.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pixvet {
namespace {

using detail::HostType;

void add_members(const HostType& type, const FlatMember& owner, std::vector<FlatMember>& members) {
    for (const auto& [name, offset, member] : type.members) {
        FlatMember flat{owner.path + name, member.spelling, member.members.empty() ? member.element : "",
                        owner.offset + static_cast<std::int64_t>(offset),
                        static_cast<std::int64_t>(member.bytes)};
        members.push_back(flat);
        flat.path += '.';
        add_members(member, flat, members);
    }
}

/// Text is char on one side and uchar on the other often enough, and C++ keeps a half in a ushort.
bool is_same_scalar(std::string_view host, std::string_view kernel) {
    return host == kernel || (host == "char" && kernel == "uchar") || (host == "ushort" && kernel == "half");
}

const FlatMember* find(const FlatLayout& layout, const std::string& path) {
    const auto at = std::ranges::find(layout.members, path, &FlatMember::path);
    return at == layout.members.end() ? nullptr : &*at;
}

/// Whether the member shares a byte with a number of `layout` that `also` has too.
bool overlaps(const FlatMember& member, const FlatLayout& layout, const FlatLayout& also) {
    return std::ranges::any_of(layout.members, [&](const FlatMember& other) {
        return !other.scalar.empty() && find(also, other.path) != nullptr &&
               other.offset < member.offset + member.bytes && member.offset < other.offset + other.bytes;
    });
}

struct Side {
    const FlatLayout& layout;
    std::string name;
    std::string place;  ///< such as "on the host"
};

/// Empty if there is none. `one` may leave out a union's other members, and may name padding.
std::string difference_at(const std::string& path, const Side& one, const Side& other) {
    const FlatMember* mine = find(one.layout, path);
    const FlatMember* theirs = find(other.layout, path);
    if (mine == nullptr)
        return overlaps(*theirs, other.layout, one.layout)
                   ? ""
                   : fmt::format("'{}' is missing {}", path, one.place);
    if (theirs == nullptr)
        return overlaps(*mine, other.layout, other.layout)
                   ? fmt::format("'{}' is missing {}", path, other.place)
                   : "";
    if (mine->offset != theirs->offset)
        return fmt::format("'{}' is at offset {} {}, and at {} {}", path, mine->offset, one.place,
                           theirs->offset, other.place);
    if (!is_same_scalar(mine->scalar, theirs->scalar))
        return fmt::format("'{}' is {} {}, and {} {}", path, mine->spelling, one.place, theirs->spelling,
                           other.place);
    if (mine->bytes != theirs->bytes)
        return fmt::format("'{}' takes {} bytes {}, and {} {}", path, mine->bytes, one.place, theirs->bytes,
                           other.place);
    return {};
}

std::string cells(const FlatMember* member) {
    return member == nullptr ? fmt::format("{:>6}", "-")
                             : fmt::format("{:6} {:6}  {}", member->offset, member->bytes, member->spelling);
}

/// With both layouts side by side, and a mark at each difference.
std::optional<Diagnostic> compare(const Parameter& parameter, const Side& one, const Side& other) {
    std::vector<std::string> paths;
    paths.reserve(other.layout.members.size());
    for (const FlatMember& member : other.layout.members) paths.push_back(member.path);
    for (const FlatMember& member : one.layout.members)
        if (find(other.layout, member.path) == nullptr) paths.push_back(member.path);

    std::vector<std::array<std::string, 4>> rows{
        {"", "", one.name, other.name}, {"", "member", "offset  bytes  type", "offset  bytes  type"}};
    std::string first;
    const auto add_row = [&](const std::string& path, const FlatMember* left, const FlatMember* right,
                             const std::string& difference) {
        if (first.empty()) first = difference;
        rows.push_back({difference.empty() ? "" : "*", path, cells(left), cells(right)});
    };
    for (const std::string& path : paths)
        add_row(path, find(one.layout, path), find(other.layout, path), difference_at(path, one, other));
    const FlatMember left{.spelling = one.layout.name, .bytes = one.layout.bytes};
    const FlatMember right{.spelling = other.layout.name, .bytes = other.layout.bytes};
    add_row("(all)", &left, &right,
            left.bytes == right.bytes ? ""
                                      : fmt::format("it takes {} bytes {}, and {} {}", left.bytes, one.place,
                                                    right.bytes, other.place));
    if (first.empty()) return std::nullopt;

    std::array<std::size_t, 4> widths{};
    for (const auto& row : rows)
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    std::string table = "the two layouts:";
    for (const auto& row : rows)
        table += fmt::format("\n    {:1} {:{}}  {:{}}  | {}", row[0], row[1], widths[1], row[2], widths[2],
                             row[3]);
    return Diagnostic{.rule = Rule::struct_layout,
                      .where = parameter.where,
                      .message = fmt::format("the struct of '{}' has two layouts: {}", parameter.name, first),
                      .notes = {table}};
}

/// The first member that is no struct, and that the host lacks or has as another type.
const FlatMember* first_mistyped(const FlatLayout& host, const FlatLayout& kernel) {
    for (const FlatMember& member : kernel.members) {
        const FlatMember* twin = find(host, member.path);
        if (member.scalar.empty() || (twin == nullptr && overlaps(member, kernel, host))) continue;
        if (twin == nullptr || twin->bytes != member.bytes || !is_same_scalar(twin->scalar, member.scalar))
            return &member;
    }
    return nullptr;
}

std::string advise_host(const FlatLayout& host, const FlatLayout& kernel, const std::string& file) {
    const std::string paste =
        fmt::format("copy the declaration that 'pixvet check {} --layout' prints", file);
    const FlatMember* member = first_mistyped(host, kernel);
    if (member == nullptr)
        return "give the members the kernel's order, and each vector its alignment with pixvet::Vec; or " +
               paste;
    if (find(host, member->path) == nullptr)
        return fmt::format("add '{}' to the C++ struct and to its PIXVET_STRUCT; or {}", member->path, paste);
    const std::string type = member->spelling.substr(0, member->spelling.find('['));
    const bool is_vector = type.starts_with(member->scalar) && type != member->scalar;
    const std::string lanes = is_vector ? type.substr(member->scalar.size()) : "";
    const std::string scalar = member->scalar == "float" ? "float" : "cl_" + member->scalar;
    return fmt::format("in C++, make '{}' a {}{}{}; or {}", member->path,
                       is_vector ? fmt::format("pixvet::Vec<{}, {}>", scalar, lanes) : scalar,
                       member->spelling.substr(type.size()),
                       lanes == "3" ? ", which takes the room of four lanes" : "", paste);
}

std::string advise_on_driver(const KernelStruct& kernel) {
    const FlatMember* member = first_mistyped(kernel.reported, kernel.specified);
    const bool is_three = member != nullptr && member->spelling.starts_with(member->scalar + "3");
    return "this driver departs from the specification, which the proof relies on: " +
           (is_three ? fmt::format("make '{}' a {}4 in the kernel and in C++", member->path, member->scalar)
                     : "order the members from the largest to the smallest, and spell out the padding");
}

Diagnostic wrong_elements(const Parameter& parameter, const HostType& host, std::string help) {
    return {
        Rule::argument_mismatch, parameter.where,
        fmt::format("'{}' has type {}, but the host passes {}{}", parameter.name, parameter.spelling,
                    parameter.kind == Parameter::buffer ? "a buffer of " : "a value of type ", host.spelling),
        std::move(help)};
}

}  // namespace

std::optional<Diagnostic> check_struct(const Parameter& parameter, const HostType& host,
                                       const KernelStruct& kernel) {
    if (host.members.empty() || (host.count != 1 && parameter.kind != Parameter::buffer))
        return wrong_elements(parameter, host, "pass a struct that PIXVET_STRUCT describes");
    FlatLayout layout{host.element, static_cast<std::int64_t>(host.bytes / host.count)};
    add_members(host, {}, layout.members);

    const Side device{kernel.reported, kernel.device, "on the device"};
    const std::optional<Diagnostic> departure =
        compare(parameter, {kernel.specified, "the specification", "by the specification"}, device);
    std::optional<Diagnostic> fault = compare(parameter, {layout, "C++", "on the host"}, device);
    if (!fault) fault = departure;
    if (fault)
        fault->help =
            departure ? advise_on_driver(kernel) : advise_host(layout, kernel.reported, parameter.where.file);
    return fault;
}

std::optional<Diagnostic> check_elements(const Parameter& parameter, const HostType& host) {
    if (!parameter.element) return std::nullopt;  // void
    const NumberType& element = *parameter.element;
    if (!host.members.empty() ||
        !is_same_scalar(host.element, to_string(NumberType{element.element, element.is_signed})))
        return wrong_elements(parameter, host, "give the elements one type on both sides");
    // Other vectors lie as their lanes would, one after the other.
    const bool is_padded = host.bytes != host.count * element.element.bits / 8;
    const bool holds_whole_vectors = host.bytes % element.bytes() == 0;
    if (element.lanes != 3 && !is_padded && host.count > 1 && !holds_whole_vectors)
        return wrong_elements(
            parameter, host,
            fmt::format("a {} takes {} bytes, and each of the host's elements {}: pass a pixvet::Vec of {}, "
                        "or take a pointer to {} and read it with vloadn",
                        to_string(element), element.bytes(), host.bytes, element.lanes, host.element));
    if (element.lanes == 3 ? holds_whole_vectors : !is_padded || element.lanes == 4) return std::nullopt;
    return wrong_elements(
        parameter, host,
        "a vector of three lanes takes the room of four: pair it with a pixvet::Vec of 3, or "
        "read packed values with vload3");
}

std::optional<NumberType> number_type_of(const HostType& host) {
    if (!host.members.empty() || host.count > 16) return std::nullopt;
    for (const bool is_float : {false, true})
        for (const std::uint8_t bits : {8, 16, 32, 64})
            for (const bool is_signed : {true, false}) {
                NumberType type{{bits, is_float}, is_signed};
                if ((is_float && bits < 16) || to_string(type) != host.element) continue;
                type.lanes = static_cast<int>(host.count);
                return type;
            }
    return std::nullopt;
}

}  // namespace pixvet
