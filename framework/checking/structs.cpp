#include "checking/structs.hpp"

#include <algorithm>
#include <map>

#include "check/host_declaration.hpp"

namespace pixvet {

std::vector<StructDescription> describe_structs(const Program& program,
                                                std::span<const KernelResult> kernels) {
    std::map<int, std::vector<StructDescription::Argument>> used;  // by layout
    for (const StructArgument& argument : program.struct_arguments)
        if (std::ranges::count(kernels, argument.kernel, &KernelResult::name) > 0)
            used[argument.layout].push_back({argument.kernel, argument.parameter, argument.by_value});
    for (auto i = static_cast<int>(program.structs.size()) - 1; i >= 0; --i)
        for (const StructMember& member : program.structs[i].members)
            if (used.contains(i) && member.layout >= 0) used.try_emplace(member.layout);

    std::vector<StructDescription> described;
    for (const auto& [index, arguments] : used) {
        const StructLayout& layout = program.structs[index];
        described.push_back({.name = layout.name,
                             .file = kernels.front().file,
                             .kind = layout.is_union ? "union" : "struct",
                             .bytes = layout.bytes,
                             .alignment = layout.alignment,
                             .arguments = arguments,
                             .notes = notes_on(layout),
                             .host_declaration = host_declaration(layout, program.structs)});
        for (const StructMember& member : layout.members)
            described.back().members.push_back(
                {member.name, member.spelling, extents_of(member), member.offset, member.bytes});
        for (const auto& [offset, bytes] : padding_of(layout))
            described.back().padding.push_back({offset, bytes});
    }
    return described;
}

}  // namespace pixvet
