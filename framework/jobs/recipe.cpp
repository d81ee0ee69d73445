#include "jobs/recipe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "compiler/client/analyser.hpp"
#include "graph/filter_call.hpp"
#include "graph/kernel_file/call.hpp"
#include "image/names.hpp"
#include "support/cache_folder.hpp"
#include "support/files.hpp"

namespace pixvet {
namespace {

/// What cannot be read again, such as a pipe, matches nothing.
std::string hash_of_contents(const std::string& file) {
    try {
        if (stamp_of(file)) return hash_of(read_file(file, std::size_t{1} << 31));
    } catch (const InputError&) {
        return "unreadable";
    }
    std::random_device random;
    return fmt::format("{} {}", random(), random());
}

void add_use(const FilterUse& use, std::vector<std::string>& parts) {
    parts.push_back(
        fmt::format("[{}]{}[{}]", fmt::join(use.inputs, "]["), use.text, fmt::join(use.outputs, "][")));
    if (!use.entry->plugin.empty()) parts.push_back(hash_of_contents(use.entry->plugin));
    if (use.entry->source) {
        const std::shared_ptr<const Program> program = Analyser().analyse(*use.entry->source);
        parts.push_back(use.entry->source->text);
        for (const Dependency& include : program->dependencies) parts.push_back(include.hash);
    }
    if (const KernelCall* call = call_of(use.filter())) {
        const auto add_table = [&](const detail::HostData* data) {
            if (data != nullptr)
                parts.emplace_back(reinterpret_cast<const char*>(data->bytes.data()), data->bytes.size());
        };
        for (const auto& [name, argument] : call->arguments)
            add_table(std::get_if<detail::HostData>(std::get_if<PassValue>(&argument)));
        for (const FilePort& port : call->ports) add_table(port.initial ? &*port.initial : nullptr);
    }
    const std::vector<const ParamBase*>& params = use.members().params;
    for (std::size_t i = 0; i < params.size(); ++i)
        if (params[i]->kind == ParamBase::file && use.values[i] != ParamValue(""))
            parts.push_back(hash_of_contents(std::get<std::string>(use.values[i])));
}

}  // namespace

std::unique_ptr<Journal> journal_for(const RunTask& task) {
    const RunOptions& options = task.options;
    const WriteOptions& write = options.write;
    std::vector<std::string> parts{fmt::format(
        "{} {} {} {} {} {} {}", PIXVET_VERSION, !options.engine.optimize, options.verify,
        write.quality.value_or(0), to_string(write.compression), write.level.value_or(0), write.format)};
    for (const FilterUse& use : task.chain) add_use(use, parts);
    const ReadOptions& read = options.read;
    const auto [black, brightest] = read.range.value_or(std::pair(0.0, 0.0));
    parts.push_back(fmt::format("{} {} {} {} {} {}", fmt::join(read.bands, ","), black, brightest,
                                read.to_srgb, read.page.value_or(-1), options.keep_metadata));
    for (const std::shared_ptr<const LoadedImage>& side : task.sides) {
        if (!side) {
            parts.emplace_back("INPUT");
            continue;
        }
        const std::span<const std::byte> bytes = side->image.bytes();
        const ImageInfo& info = side->image.info();
        parts.push_back(fmt::format("{} {} {} {}", to_string(info), static_cast<int>(info.alpha),
                                    hash_of({reinterpret_cast<const char*>(bytes.data()), bytes.size()}),
                                    profile_for(side->metadata.colour, info.layout)));
    }
    if (std::ranges::any_of(task.side_files, is_pattern)) parts.push_back(task.main_label);
    std::string recipe;
    for (const std::string& part : parts) recipe += hash_of(part);

    // No built-in filter takes the frame's index, so for those a new input moves nothing.
    const bool counts_frames =
        !std::ranges::all_of(task.chain, [](const FilterUse& use) { return is_built_in(*use.entry); });
    const std::filesystem::path cache = user_cache_folder();
    const bool is_usable = secure_cache_folder(cache).empty() && make_cache_folder(cache);
    return std::make_unique<Journal>(is_usable ? cache / journals_name : "", recipe, counts_frames);
}

}  // namespace pixvet
