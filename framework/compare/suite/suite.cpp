#include "compare/suite/suite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <pixvet/error.hpp>
#include <pixvet/plugin.hpp>
#include <set>

#include "compare/metrics/thresholds.hpp"
#include "graph/chain.hpp"
#include "project/document.hpp"
#include "support/files.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

constexpr int format_version = 1;
constexpr std::string_view device_prefix = "device:";
constexpr std::string_view chain_prefix = "chain:";

std::vector<std::string> default_keys() {
    std::vector<std::string> keys{"input",  "with", "chain", "optimize", "reference", "output",
                                  "ignore", "mask", "page",  "bands",    "range",     "to_srgb"};
    for (const ThresholdDescription& limit : all_thresholds()) keys.emplace_back(limit.name);
    return keys;
}

/// Reads one [[case]].
class CaseReader {
public:
    CaseReader(const Document& document, const fs::path& folder, const toml::table& own,
               const toml::table& defaults)
        : document_(document), folder_(folder), own_(own), defaults_(defaults) {}

    /// One for each of its inputs.
    std::vector<Case> read() const {
        Case common{.group = document_.text(required("name"), "name")};
        if (const toml::node* value = find("optimize")) common.optimize = document_.flag(*value, "optimize");
        if (const toml::node* value = find("output")) common.output = document_.text(*value, "output");
        common.read = read_options();
        common.thresholds = thresholds();
        common.inherits_max_diff = !own_.contains("max_diff");
        if (const toml::node* launch = own_.get("launch")) return {for_launch(common, *launch)};

        common.chain = document_.text(required("chain"), "chain");
        if (find("input") == nullptr && may_be_source(common.chain)) return {for_input(common, {}, false)};
        const toml::node& input = required("input");
        const std::vector<std::string> patterns = document_.texts(input, "input");
        if (patterns.empty()) document_.reject(input.source(), "'input' lists no file");
        std::vector<Case> cases;
        for (const std::string& pattern : patterns) {
            std::vector<fs::path> files = files_matching(folder_, pattern);
            const bool is_one_of_many = input.is_array() || (!files.empty() && files[0] != folder_ / pattern);
            if (files.empty()) files.push_back(folder_ / pattern);
            for (const fs::path& file : files) cases.push_back(for_input(common, file, is_one_of_many));
        }
        // A pattern may match the references that lie beside its inputs.
        std::set<fs::path> references;
        for (const Case& test : cases)
            if (test.has_reference_file() && identity_of(test.reference) != identity_of(test.input))
                references.insert(identity_of(test.reference));
        std::erase_if(cases, [&](const Case& test) { return references.contains(identity_of(test.input)); });
        if (cases.empty())
            document_.reject(input.source(), "each of these inputs is the reference of another");
        return cases;
    }

    Thresholds thresholds() const {
        Thresholds found;
        for (const ThresholdDescription& limit : all_thresholds()) {
            const toml::node* value = find(limit.name);
            if (value == nullptr || value->value_exact<bool>() == false) continue;
            const double number = document_.number(*value, limit.name);
            if (const std::string why = limit.complaint(number); !why.empty())
                document_.reject(value->source(), fmt::format("'{}' {}", limit.name, why));
            found.*limit.value = number;
        }
        const toml::node* ignore = find("ignore");
        if (ignore == nullptr) return found;
        const toml::array* list = ignore->as_array();
        if (list != nullptr && (list->empty() || list->front().is_array()))
            for (const toml::node& region : *list) found.ignore.push_back(region_of(region));
        else
            found.ignore.push_back(region_of(*ignore));
        return found;
    }

    /// The files that the reference names for any stem, if it depends on the input.
    std::vector<fs::path> possible_references(const Case& test) const {
        if (!test.has_reference_file() || test.name == test.group) return {};
        const std::string text = document_.text(required("reference"), "reference");
        const std::string name = test.group.find("{stem}") != std::string::npos
                                     ? replace_all(test.group, "{stem}", "*")
                                     : test.group + "/*";
        const std::string pattern = fill_placeholders(text, {{"stem", "*"}, {"name", name}});
        return pattern == text ? std::vector<fs::path>() : files_matching(folder_, pattern);
    }

private:
    const toml::node* find(std::string_view key) const {
        return own_.contains(key) ? own_.get(key) : defaults_.get(key);
    }

    ReadOptions read_options() const {
        ReadOptions options;
        const auto parse = [&](std::string_view key, auto parser, auto& target) {
            const toml::node* value = find(key);
            if (value == nullptr) return;
            const std::string text = document_.text(*value, key);
            try {
                target = parser(text);
            } catch (const InputError& error) {
                document_.reject(value->source(), error.what());
            }
        };
        parse("bands", parse_bands, options.bands);
        parse("range", parse_range, options.range);
        if (const toml::node* value = find("to_srgb")) options.to_srgb = document_.flag(*value, "to_srgb");
        if (const toml::node* value = find("page")) {
            const std::int64_t page = value->value_exact<std::int64_t>().value_or(0);
            if (page < 1 || page > INT_MAX)
                document_.reject(value->source(), "'page' takes a whole number from 1");
            options.page = static_cast<int>(page - 1);
        }
        return options;
    }

    /// A faulty chain is reported when its case runs.
    bool may_be_source(const std::string& chain) const {
        try {
            return inputs_of(parse_chain(chain, Registry::global(), folder_)).empty();
        } catch (const Error&) {
            return true;
        }
    }

    const toml::node& required(std::string_view key) const {
        if (find(key) == nullptr)
            document_.reject(
                own_.source(), fmt::format("this case has no '{}'", key),
                "a case needs name, chain and reference, and input unless its chain begins with a source");
        return *find(key);
    }

    Region region_of(const toml::node& value) const {
        const toml::array* list = value.as_array();
        if (list == nullptr || list->size() != 4 || !list->is_homogeneous(toml::node_type::integer))
            document_.reject(value.source(), "'ignore' takes regions of four whole numbers",
                             "write ignore = [[x, y, width, height], ...]");
        const auto at = [&](int i) {
            return static_cast<int>(std::clamp<std::int64_t>((*list)[i].as_integer()->get(), -1, INT_MAX));
        };
        const Region region{at(0), at(1), at(2), at(3)};
        if (const std::string why = complaint_about(region); !why.empty())
            document_.reject(value.source(), why);
        return region;
    }

    /// The text, with its placeholders filled in.
    std::string filled(const toml::node& value, std::string_view key, const Case& test) const {
        const std::string text = document_.text(value, key);
        try {
            return fill_placeholders(text, {{"stem", test.input.stem().string()}, {"name", test.name}});
        } catch (const InputError& error) {
            document_.reject(value.source(), error.what());
        }
    }

    fs::path mask_of(const Case& test) const {
        const toml::node* mask = find("mask");
        return mask != nullptr && mask->value_exact<bool>() != false ? folder_ / filled(*mask, "mask", test)
                                                                     : "";
    }

    Case for_launch(Case test, const toml::node& launch) const {
        for (const char* key : {"chain", "input", "with", "reference"})
            if (own_.contains(key))
                document_.reject(own_.get(key)->source(),
                                 fmt::format("a case with a 'launch' has no '{}'", key));
        test.name = test.group;
        test.against = Case::recording;
        test.reference = (folder_ / document_.text(launch, "launch")).string();
        test.mask = mask_of(test);
        return test;
    }

    Case for_input(Case test, const fs::path& file, bool is_one_of_many) const {
        test.input = file;
        test.name = replace_all(test.group, "{stem}", file.stem().string());
        if (is_one_of_many && test.name == test.group) test.name += "/" + file.stem().string();
        test.mask = mask_of(test);
        if (const toml::node* with = find("with"))
            for (const auto& [label, value] : document_.table(*with, "with"))
                test.with[std::string(label.str())] = folder_ / filled(value, label.str(), test);

        const toml::node& reference = required("reference");
        const std::string text = document_.text(reference, "reference");
        if (lower_case(text) == "opencv") {
            test.against = Case::opencv;
        } else if (text.starts_with(device_prefix) && text != device_prefix) {
            test.against = Case::device;
            test.reference = trim(text.substr(device_prefix.size()));
        } else if (text.starts_with(chain_prefix)) {
            test.against = Case::other_chain;
            test.reference = trim(text.substr(chain_prefix.size()));
        } else {
            test.reference = (folder_ / filled(reference, "reference", test)).string();
            if (lower_case(text).ends_with(".json")) test.against = Case::values;
            if (!fs::path(text).has_extension())
                document_.reject(
                    reference.source(), fmt::format("'{}' is no reference", text),
                    R"(write an image file with its extension, "opencv", "device:" and a device, or "chain:" and a chain)");
            if (text.find("{name}") != std::string::npos && !stays_below(test.name))
                document_.reject(
                    own_.source(),
                    fmt::format("the name '{}' would lead its reference out of its folder", test.name));
        }
        return test;
    }

    const Document& document_;
    const fs::path& folder_;
    const toml::table& own_;
    const toml::table& defaults_;
};

/// An update must not change what another case reads, or what an earlier one is held to. Returns the identity
/// of every file that the cases use.
std::map<fs::path, std::string> protect_references(std::vector<Case>& cases) {
    std::map<fs::path, std::string> claims;
    for (const Case& test : cases) {
        std::vector<fs::path> read;
        if (!test.input.empty()) read.push_back(test.input);
        if (!test.mask.empty()) read.push_back(test.mask);
        for (const auto& [label, file] : test.with) read.push_back(file);
        for (const fs::path& file : read)
            claims.emplace(identity_of(file), fmt::format("'{}' reads it", test.name));
    }
    for (Case& test : cases) {
        if (!test.has_reference_file()) continue;
        const auto [claim, is_new] =
            claims.emplace(identity_of(test.reference), fmt::format("it belongs to '{}'", test.name));
        if (!is_new) test.keeps_reference = claim->second;
    }
    return claims;
}

void check_top_level(const Document& document) {
    const toml::table& root = document.root();
    if (const toml::node* version = root.get("version");
        version != nullptr && document.number(*version, "version") != format_version)
        document.reject(version->source(),
                        fmt::format("this pixvet reads suites of version {}", format_version),
                        "update pixvet");
    const std::vector<std::string> keys = default_keys();
    for (const auto& [key, value] : root)
        if (key == "name" || std::ranges::count(keys, key.str()) > 0)
            document.reject(key.source(), fmt::format("'{}' is outside any case", key.str()),
                            "put it below [[case]], or below [defaults] for all cases");
    document.allow_only(root, {"version", "plugins", "defaults", "case"});
    if (const toml::node* cases = root.get("case"); cases != nullptr && !cases->is_array())
        document.reject(cases->source(), "'case' takes a list of tables",
                        "begin each case with [[case]], in double brackets");
}

}  // namespace

void require_own_limit(const Case& test, const Thresholds& limits, SampleType type) {
    if (test.inherits_max_diff && allows_any_float(limits, type))
        throw InputError(float_limit_warning(limits) + "\n  help: give this case a max_diff of its own");
}

Suite load_suite(const fs::path& file) {
    const Document document(file);
    check_top_level(document);
    const toml::table& root = document.root();
    Suite suite{file.parent_path()};
    if (const toml::node* plugins = root.get("plugins"))
        for (const std::string& plugin : document.texts(*plugins, "plugins"))
            load_plugin(suite.folder / plugin);

    const toml::table none;
    const toml::table& defaults =
        root.contains("defaults") ? document.table(*root.get("defaults"), "defaults") : none;
    std::vector<std::string> keys = default_keys();
    document.allow_only(defaults, keys);
    CaseReader(document, suite.folder, defaults, none).thresholds();  // also those that no case takes
    keys.insert(keys.end(), {"name", "launch"});
    if (!root.contains("case")) return suite;

    std::map<std::string, unsigned> lines;
    std::set<fs::path> references;
    for (const toml::node& node : *root.get("case")->as_array()) {
        const toml::table& own = document.table(node, "case");
        document.allow_only(own, keys);
        const CaseReader reader(document, suite.folder, own, defaults);
        std::vector<Case> cases = reader.read();
        std::ranges::copy(reader.possible_references(cases[0]), std::inserter(references, references.end()));
        for (Case& test : cases) {
            if (const auto [other, is_new] = lines.emplace(test.name, own.source().begin.line); !is_new)
                document.reject(own.source(), fmt::format("two cases are named '{}'", test.name),
                                other->second == own.source().begin.line
                                    ? "two of its inputs have one stem: give each a case"
                                    : fmt::format("the other is on line {}", other->second));
            suite.cases.push_back(std::move(test));
        }
    }
    const auto used = protect_references(suite.cases);
    std::ranges::copy_if(references, std::back_inserter(suite.orphans),
                         [&](const fs::path& stored) { return !used.contains(identity_of(stored)); });
    return suite;
}

}  // namespace pixvet
