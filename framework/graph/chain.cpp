#include "graph/chain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "graph/chain_syntax.hpp"
#include "graph/ffmpeg_names.hpp"
#include "graph/filter_call.hpp"
#include "graph/kernel_file/use.hpp"
#include "graph/links.hpp"
#include "image/names.hpp"
#include "image/rows.hpp"
#include "support/any_of.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

/// A length also has FFmpeg's short names.
std::size_t index_of_parameter(const std::vector<const ParamBase*>& params, const std::string& name) {
    auto found = std::ranges::find(params, name, &ParamBase::name);
    if (found == params.end() && is_any_of(name, "w", "h", "out_w", "out_h"))
        found = std::ranges::find(params, name.ends_with('w') ? "ow" : "oh", &ParamBase::variable);
    return found - params.begin();
}

FilterUse parse_arguments(std::string_view chain, const FilterSyntax& syntax,
                          const std::shared_ptr<const FilterEntry>& entry,
                          const std::filesystem::path& folder) {
    const std::vector<const ParamBase*>& params = members_of(*entry->filter).params;
    std::vector<std::string> names;
    std::vector<ParamValue> values;
    for (const ParamBase* param : params) {
        names.push_back(param->name);
        values.push_back(param->default_value);
    }
    std::vector<bool> given(params.size());
    bool named = false;
    for (std::size_t position = 0; position < syntax.arguments.size(); ++position) {
        const auto& [name, value] = syntax.arguments[position];
        const std::size_t i = name ? index_of_parameter(params, name->text) : position;
        if (name && name->text.empty())
            reject(chain, *name, "a parameter's name is missing here", suggest("", names, "parameters"));
        if (name && i == names.size())
            reject(chain, *name, fmt::format("'{}' has no parameter '{}'", syntax.name.text, name->text),
                   suggest(name->text, names, "parameters"));
        if (!name && named)
            reject(chain, value, "a value without a name cannot follow one with a name",
                   "write NAME=VALUE here too");
        if (i >= names.size())
            reject(chain, value, fmt::format("this is one value too many for '{}'", syntax.name.text),
                   suggest("", names, "parameters"));
        if (given[i])
            reject(chain, name.value_or(value), fmt::format("'{}' is given twice", names[i]),
                   "remove one of them");
        named = named || name;
        given[i] = true;
        values[i] = parse_value(chain, *params[i], value, folder);
    }
    return {.entry = entry, .values = values, .text = syntax.text, .given = given};
}

bool is_filter(const std::string& name, const Registry& registry) {
    return registry.find(name) != nullptr || find_file_filter(name) != nullptr;
}

std::string advise_on_name(const std::string& name, const Registry& registry) {
    if (parse_number<double>(name))
        return "a comma separates filters: write decimals with a point, put a colon between values, and put "
               "'|' between the items of a list";
    if (const std::string own = filter_in_place_of(name); !own.empty())
        return fmt::format("here that is '{0}'; see 'pixvet filters {0}' for its values", own);
    if (name.find(')') != std::string::npos && name.find('(') == std::string::npos)
        return "a comma separates filters: quote an expression that has one, as in resize='min(iw,800)'";
    const std::string first = name.substr(0, name.find_first_of(" :("));
    if (first != name && is_filter(first, registry))
        return fmt::format("put '=' between '{}' and its values, and a comma between filters", first);
    if (name.ends_with(".cl")) return fmt::format("to run a kernel from a file, write kernel=file={}", name);
    const std::vector<std::string> names = with_file_filters(registry.names());
    if (closest(name, names)) return suggest(name, names, "filters");
    return suggest(name, names, "filters") +
           ".\n  help: 'pixvet filters' says what each does. One of your own needs --plugin FILE, or "
           "plugins = [...] in a suite";
}

FilterUse read_use(std::string_view chain, const FilterSyntax& syntax, const Registry& registry,
                   const std::filesystem::path& folder) {
    if (const FileFilter* filter = find_file_filter(syntax.name.text))
        return read_file_use(chain, syntax, *filter, folder);
    try {
        reject_ffmpeg_values(chain, syntax);
        return parse_arguments(chain, syntax, registry.find(syntax.name.text), folder);
    } catch (const InputError& error) {
        const std::string difference = difference_from_ffmpeg(syntax.name.text);
        if (difference.empty()) throw;
        throw InputError(fmt::format("{}\n  note: {}", error.what(), difference));
    }
}

std::string name_of_file(const ChainText& chain) {
    return chain.file.empty() ? "" : fmt::format("'{}': ", chain.file);
}

Chain read_uses(const std::shared_ptr<const ChainText>& origin, const Registry& registry,
                const std::filesystem::path& folder) {
    const std::string& text = origin->text;
    const std::vector<FilterSyntax> syntax = read_chain_syntax(text);
    // Names come first: one that is unknown is often the rest of a list of values with commas.
    for (const FilterSyntax& filter : syntax)
        if (const std::string& name = filter.name.text; !is_filter(name, registry))
            reject(text, filter.name, fmt::format("there is no filter '{}'", name),
                   advise_on_name(name, registry));
    Chain uses;
    for (const FilterSyntax& filter : syntax) {
        FilterUse& use = uses.emplace_back(read_use(text, filter, registry, folder));
        use.origin = origin;
        use.place = filter.name;
    }
    return link_uses(text, syntax, std::move(uses));
}

}  // namespace

void FilterUse::call(std::string_view what, const std::function<void()>& work) const {
    try {
        call_filter(*entry, what, work);
    } catch (const FilterDeclined& error) {
        // A chain of one filter leaves no doubt.
        if (!origin || trim(origin->text) == text) throw;
        throw FilterDeclined(name_of_file(*origin) + marked(origin->text, place, error.what()));
    }
}

Stage FilterUse::stage(const std::vector<ImageInfo>& input_infos) const {
    std::optional<Stage> made;
    call("an output's rule", [&] { made = Inside::stage(filter(), values, given, input_infos); });
    // An image that is streamed may be larger than one in memory, and may still be turned, padded or doubled.
    std::int64_t most_pixels = max_image_pixels;
    for (const ImageInfo& input : input_infos) {
        const std::int64_t pixels = std::int64_t{input.size.width} * input.size.height;
        most_pixels = std::max({most_pixels, pixels, 4 * std::min(pixels, std::int64_t{1} << 32)});
    }
    for (const WriteOnlyImage* output : members().outputs) {
        const Size size = made->info(*output).size;
        if (size.width < 1 || size.height < 1 || std::int64_t{size.width} * size.height > most_pixels)
            throw FilterDeclined(
                fmt::format("{}: its output '{}' would be {}, but an image has 1 to {} pixels", text,
                            output->name, to_string(size), most_pixels));
    }
    return *made;
}

Chain parse_chain(std::string_view text, const Registry& registry, const std::filesystem::path& folder) {
    if (!text.starts_with('@'))
        return read_uses(std::make_shared<ChainText>(ChainText{without_comments(text)}), registry, folder);
    const std::filesystem::path file = folder / text.substr(1);
    const auto origin = std::make_shared<ChainText>(
        ChainText{without_comments(text_of_file(read_file(file, most_chain_bytes))), file.string()});
    try {
        return read_uses(origin, registry, file.parent_path());
    } catch (const InputError& error) {
        throw InputError(name_of_file(*origin) + error.what());
    }
}

FilterUse linked_use(const std::string& text, std::vector<std::string> inputs,
                     std::vector<std::string> outputs) {
    FilterUse use = parse_chain(text).at(0);
    use.inputs = std::move(inputs);
    use.outputs = std::move(outputs);
    return use;
}

std::ptrdiff_t count_readers(const Chain& chain, const std::string& label) {
    return std::ranges::count_if(
        chain, [&](const FilterUse& use) { return std::ranges::count(use.inputs, label) > 0; });
}

void reject_label(const Chain& chain, const std::string& label, std::string_view message,
                  std::string_view help) {
    const FilterUse& use = *std::ranges::find_if(chain, [&](const FilterUse& one) {
        return std::ranges::count(one.inputs, label) + std::ranges::count(one.outputs, label) > 0;
    });
    Word place = use.place;
    for (const FilterSyntax& filter : read_chain_syntax(use.origin->text))
        for (const std::vector<Word>* labels : {&filter.inputs, &filter.outputs})
            if (const auto at = std::ranges::find(*labels, label, &Word::text); at != labels->end())
                place = *at;
    throw InputError(fmt::format("{}{}\n  help: {}", name_of_file(*use.origin),
                                 marked(use.origin->text, place, message), help));
}

}  // namespace pixvet
