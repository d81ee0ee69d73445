#include "checking/baseline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/cache.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

constexpr int baseline_version = 1;

}  // namespace

Baseline::Baseline(std::optional<std::filesystem::path> file, bool is_updated)
    : file_(std::move(file)), is_updated_(is_updated) {
    if (is_updated && !file_)
        throw InputError("--update-baseline needs --baseline FILE, or a 'baseline' in pixvet.toml");
    if (is_updated) {
        make_folders_for(*file_);
        require_writable(*file_);
    }
    if (std::error_code ignored; !file_ || !std::filesystem::exists(*file_, ignored)) {
        if (!file_ || is_updated) return;
        throw InputError(
            fmt::format("there is no baseline '{}': --update-baseline makes it", file_->string()));
    }
    const std::string text = text_of_file(read_file(*file_, std::size_t{64} << 20));
    if (trim(text).empty()) return;
    try {
        const Json json = Json::parse(text);
        if (json.at("version") != baseline_version)
            throw InputError(fmt::format("'{}' is a baseline of version {}, and this pixvet reads version {}",
                                         file_->string(), json["version"].dump(), baseline_version));
        for (const Json& entry : json.at("findings")) {
            stored_.push_back({entry.at("file"), entry.at("kernel"), entry.at("rule"), entry.at("text"),
                               entry.at("fingerprint")});
            accepted_.insert({stored_.back().file, stored_.back().fingerprint});
        }
    } catch (const Json::exception& error) {
        throw InputError(fmt::format("'{}' is no baseline: {}", file_->string(), error.what()));
    }
}

void Baseline::mark(const std::string& source, const std::string& kernel, Diagnostic& finding) {
    const std::filesystem::path path = source;
    std::string code = finding.where.text;
    std::erase_if(code, [](char c) { return c == ' ' || c == '\t' || c == '\r'; });
    // The line of a kernel's name says nothing of its requirements, or of which argument is meant.
    const bool counts_words = finding.rule == Rule::unused_argument || code.empty();
    const std::string identity =
        fmt::format("{}\n{}\n{}\n{}\n{}", to_string(finding.rule), to_string(finding.severity()),
                    path.filename().string(), kernel,
                    finding.rule == Rule::missing_contract ? fmt::format("{}", fmt::join(finding.notes, "\n"))
                    : counts_words                         ? finding.message
                                                           : code);
    std::vector<std::string>& places = places_[{source, identity}];
    const std::string place =
        fmt::format("{}:{}:{}", finding.where.file, finding.where.line, finding.where.column);
    const auto index = std::ranges::find(places, place) - places.begin();
    if (index == std::ssize(places)) places.push_back(place);
    finding.fingerprint = fmt::format("{}:{}", hash_of(identity).substr(0, 16), index + 1);

    if (finding.severity() == Severity::note || !file_) return;
    const std::string file =
        source.empty() ? ""
                       : identity_of(path).lexically_proximate(identity_of(*file_).parent_path()).string();
    if (!is_updated_ && !accepted_.contains({file, finding.fingerprint})) return;
    finding.is_in_baseline = true;
    finding.level = Severity::note;
    marked_.insert({file, kernel, std::string(to_string(finding.rule)), std::string(trim(finding.where.text)),
                    finding.fingerprint});
}

void Baseline::save(
    const std::function<bool(const std::filesystem::path&, const std::string&)>& was_examined) const {
    if (!is_updated_) return;
    std::set<Entry> entries = marked_;
    for (const Entry& entry : stored_)
        if (!was_examined(
                entry.file.empty() ? "" : identity_of(identity_of(*file_).parent_path() / entry.file),
                entry.kernel))
            entries.insert(entry);
    Json json{{"version", baseline_version}, {"findings", Json::array()}};
    for (const auto& [file, kernel, rule, text, fingerprint] : entries)
        json["findings"].push_back({{"file", file},
                                    {"kernel", kernel},
                                    {"rule", rule},
                                    {"text", text},
                                    {"fingerprint", fingerprint}});
    write_file(*file_, text_of(json));
}

}  // namespace pixvet
