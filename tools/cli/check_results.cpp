#include "check_results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "check/host_declaration.hpp"
#include "check/palette.hpp"
#include "jobs/json.hpp"
#include "support/text.hpp"

namespace pixvet::cli {
namespace {

/// The struct arguments of the kernels that were checked, by layout. The structs that those hold are there
/// too.
std::map<int, std::vector<StructArgument>> structs_of(const CheckedFile& file) {
    std::map<int, std::vector<StructArgument>> used;
    if (!file.program) return used;
    for (const StructArgument& argument : file.program->struct_arguments)
        if (std::ranges::count(file.reports, argument.kernel, &Report::kernel) > 0)
            used[argument.layout].push_back(argument);
    for (auto i = static_cast<int>(file.program->structs.size()) - 1; i >= 0; --i)
        for (const StructMember& member : file.program->structs[i].members)
            if (used.contains(i) && member.layout >= 0) used.try_emplace(member.layout);
    return used;
}

void print_layout(const StructLayout& layout, const std::vector<StructArgument>& arguments) {
    fmt::print("\n{} {}: {} bytes, aligned to {}\n", layout.is_union ? "union" : "struct", layout.name,
               layout.bytes, layout.alignment);
    for (const StructArgument& argument : arguments)
        fmt::print("  '{}' of {} {} one\n", argument.parameter, argument.kernel,
                   argument.by_value ? "is" : "points to");
    std::multimap<std::int64_t, std::pair<std::int64_t, std::string>> rows;
    for (const StructMember& member : layout.members)
        rows.insert(
            {member.offset,
             {member.bytes, fmt::format("{} {}{}", member.spelling, member.name, extents_of(member))}});
    for (const auto& [offset, bytes] : padding_of(layout)) rows.insert({offset, {bytes, "(padding)"}});
    fmt::print("  offset  bytes\n");
    for (const auto& [offset, row] : rows) fmt::print("  {:6} {:6}  {}\n", offset, row.first, row.second);
    for (const std::string& note : notes_on(layout)) fmt::print("  note: {}\n", note);
}

void print_layouts(const CheckedFile& file) {
    const auto used = structs_of(file);
    if (used.empty()) return fmt::print("{}: no argument is a struct or points to one\n", file.name);
    const std::vector<StructLayout>& all = file.program->structs;
    for (const auto& [index, arguments] : used) print_layout(all[index], arguments);
    fmt::print("\n// For the host of {}, in C or C++\n{}", file.name, host_includes);
    for (const auto& [index, arguments] : used) fmt::print("\n{}", host_declaration(all[index], all));
}

Json json_of_struct(const CheckedFile& file, int index, const std::vector<StructArgument>& arguments) {
    const std::vector<StructLayout>& all = file.program->structs;
    const StructLayout& layout = all[index];
    Json json{{"name", layout.name},
              {"file", file.name},
              {"kind", layout.is_union ? "union" : "struct"},
              {"bytes", layout.bytes},
              {"alignment", layout.alignment},
              {"arguments", Json::array()},
              {"members", Json::array()},
              {"padding", Json::array()},
              {"notes", notes_on(layout)},
              {"host_declaration", host_declaration(layout, all)}};
    for (const StructArgument& argument : arguments)
        json["arguments"].push_back(
            {{"kernel", argument.kernel}, {"name", argument.parameter}, {"by_value", argument.by_value}});
    for (const StructMember& member : layout.members)
        json["members"].push_back({{"name", member.name},
                                   {"type", member.spelling + extents_of(member)},
                                   {"offset", member.offset},
                                   {"bytes", member.bytes}});
    for (const auto& [offset, bytes] : padding_of(layout))
        json["padding"].push_back({{"offset", offset}, {"bytes", bytes}});
    return json;
}

void print_verdict(const Report& report, const std::string& prefix, const Palette& palette) {
    fmt::print("{}{}: {}\n", prefix, report.kernel, palette.show(report.verdict()));
    if (report.needs == RangeNeed::exact_size) fmt::print("  needs: a range of exactly the image's size\n");
    if (report.needs == RangeNeed::any_rounded_up)
        fmt::print("  needs: a range of the image's size, which may be rounded up\n");
    for (const std::string& assumption : report.assumptions) fmt::print("  assumes: {}\n", assumption);
}

}  // namespace

void print_as_text(const CheckResults& results, bool with_layouts) {
    const Palette palette(stdout);
    std::set<std::string> shown;  // a compile error is every kernel's, and a helper's warning that of several
    for (const CheckedFile& file : results) {
        for (const Report& report : file.reports) {
            for (const Diagnostic& diagnostic : report.diagnostics)
                if (const auto [text, is_new] = shown.insert(palette.show(diagnostic)); is_new)
                    fmt::print("{}", *text);
            if (!report.kernel.empty())
                print_verdict(report, results.size() > 1 ? file.name + ": " : "", palette);
        }
        if (with_layouts && !file.reports.empty()) print_layouts(file);
    }
}

void print_as_json(const CheckResults& results, bool with_layouts, bool passed) {
    Json json{{"passed", passed}, {"kernels", Json::array()}};
    if (with_layouts) json["structs"] = Json::array();
    for (const CheckedFile& file : results) {
        for (const Report& report : file.reports)
            json["kernels"].emplace_back(json_of(report))["file"] = file.name;
        if (!file.error.empty()) json["errors"].push_back({{"file", file.name}, {"message", file.error}});
        if (!with_layouts) continue;
        for (const auto& [index, arguments] : structs_of(file))
            json["structs"].push_back(json_of_struct(file, index, arguments));
    }
    print_json(json);
}

}  // namespace pixvet::cli
