#include "graph/links.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace pixvet {
namespace {

/// A port of the use with that index.
struct End {
    std::size_t use = 0;
    std::size_t port = 0;
};

/// It is declared as a copy with one output, and here gets as many as its parameter says.
bool is_split(const FilterUse& use) {
    return use.entry->name == "split";
}

std::size_t output_count(const FilterUse& use) {
    return is_split(use) ? static_cast<std::size_t>(std::get<double>(use.values.at(0)))
                         : use.members().outputs.size();
}

bool is_value(const FilterUse& use, std::size_t port) {
    return !is_split(use) && use.members().outputs[port]->as_array != nullptr;
}

bool has_picture(const FilterUse& use) {
    return std::ranges::count(use.members().outputs, nullptr, &WriteOnlyImage::as_array) > 0;
}

/// Those who read an output of a split read its input instead. Only an end of the chain needs a copy.
Chain without_splits(Chain chain) {
    std::set<std::string> read;
    for (const FilterUse& use : chain) read.insert(use.inputs.begin(), use.inputs.end());
    std::map<std::string, std::string> originals;
    Chain result;
    for (FilterUse& use : chain) {
        for (std::string& label : use.inputs)
            if (const auto original = originals.find(label); original != originals.end())
                label = original->second;
        if (!is_split(use)) {
            result.push_back(std::move(use));
            continue;
        }
        for (const std::string& label : use.outputs) {
            if (read.contains(label))
                originals[label] = use.inputs[0];
            else
                result.emplace_back(use).outputs = {label};
        }
    }
    return result;
}

class Linker {
public:
    Linker(std::string_view text, const std::vector<FilterSyntax>& syntax, Chain uses)
        : text_(text), syntax_(syntax), uses_(std::move(uses)) {}

    Chain link() {
        for (std::size_t i = 0; i < uses_.size(); ++i) {
            const FilterMembers& members = uses_[i].members();
            uses_[i].inputs.resize(members.inputs.size());
            uses_[i].outputs.resize(output_count(uses_[i]));
            require_ports(i, syntax_[i].inputs, members.inputs.size(), "input");
            require_ports(i, syntax_[i].outputs, uses_[i].outputs.size(), "output");
            follow_labels(i);
            if (syntax_[i].follows_comma) follow_comma(i);
        }
        name_open_ports();
        return without_splits(sorted());
    }

private:
    std::string new_label() { return fmt::format("#{}", ++labels_made_); }

    void require_ports(std::size_t i, const std::vector<Word>& labels, std::size_t ports,
                       const char* kind) const {
        if (labels.size() > ports)
            reject(text_, labels[ports],
                   fmt::format("'{}' has {} {}{}, so this label is one too many", syntax_[i].name.text, ports,
                               kind, ports == 1 ? "" : "s"),
                   is_split(uses_[i]) && ports != 1 ? fmt::format("write split={}", labels.size())
                                                    : "remove it. Several filters may read one label");
    }

    /// A label that has been read may be written again, and then means the newer image.
    void follow_labels(std::size_t i) {
        for (std::size_t port = 0; port < syntax_[i].inputs.size(); ++port) {
            const std::string& label = uses_[i].inputs[port] = syntax_[i].inputs[port].text;
            readers_[label].push_back({i, port});
        }
        for (std::size_t port = 0; port < syntax_[i].outputs.size(); ++port) {
            const Word& label = syntax_[i].outputs[port];
            if (const auto older = writers_.find(label.text); older != writers_.end()) {
                const std::vector<End> readers = std::exchange(readers_[label.text], {});
                if (readers.empty())
                    reject(text_, label, fmt::format("[{}] is written twice before it is read", label.text),
                           "give one of the two another label");
                const std::string& renamed = uses_[older->second.use].outputs[older->second.port] =
                    new_label();
                for (const End reader : readers) uses_[reader.use].inputs[reader.port] = renamed;
            }
            uses_[i].outputs[port] = label.text;
            writers_[label.text] = {i, port};
        }
    }

    /// As in FFmpeg, the labels take the first ports, and the comma joins those that are left. It passes on
    /// values only if the filter makes no picture.
    void follow_comma(std::size_t i) {
        std::size_t from = syntax_[i - 1].outputs.size();
        std::size_t to = syntax_[i].inputs.size();
        for (; from < uses_[i - 1].outputs.size() && to < uses_[i].inputs.size(); ++from)
            if (!is_value(uses_[i - 1], from) || !has_picture(uses_[i - 1]))
                uses_[i - 1].outputs[from] = uses_[i].inputs[to++] = new_label();
    }

    /// Takes `usual` if it is free, else the port's name.
    std::string name_for(std::size_t i, const Port& port, const std::string& usual) {
        for (const std::string& label : {usual, port.name})
            if (!label.empty() && !writers_.contains(label) && readers_.emplace(label, 0).second)
                return label;
        reject(text_, syntax_[i].name,
               fmt::format("nothing is linked to the port '{}' of '{}'", port.name, syntax_[i].name.text),
               "give it a label, as in [a][b]filter[c]");
    }

    void name_open_ports() {
        for (std::size_t i = 0; i < uses_.size(); ++i) {
            const FilterMembers& members = uses_[i].members();
            for (std::size_t port = 0; port < members.inputs.size(); ++port)
                if (std::string& label = uses_[i].inputs[port]; label.empty())
                    label = name_for(i, *members.inputs[port], "in");
            for (std::size_t port = 0; port < uses_[i].outputs.size(); ++port)
                if (std::string& label = uses_[i].outputs[port]; label.empty())
                    label = is_value(uses_[i], port)
                                ? new_label()
                                : name_for(i, *members.outputs[is_split(uses_[i]) ? 0 : port],
                                           i + 1 == uses_.size() ? "out" : "");
        }
        if (outputs_of(uses_).empty() && is_value(uses_.back(), 0) && syntax_.back().outputs.empty())
            uses_.back().outputs[0] = name_for(uses_.size() - 1, *uses_.back().members().outputs[0], "out");
    }

    /// In the order of the text, as far as the links allow.
    Chain sorted() {
        std::map<std::string, std::size_t> writer;
        for (std::size_t i = 0; i < uses_.size(); ++i)
            for (const std::string& label : uses_[i].outputs) writer[label] = i;
        std::vector<int> awaited(uses_.size());
        std::vector<std::vector<std::size_t>> waiting(uses_.size());
        std::set<std::size_t> ready;
        for (std::size_t i = 0; i < uses_.size(); ++i) {
            for (const std::string& label : uses_[i].inputs) {
                if (!writer.contains(label)) continue;
                waiting[writer[label]].push_back(i);
                ++awaited[i];
            }
            if (awaited[i] == 0) ready.insert(i);
        }
        Chain chain;
        while (!ready.empty()) {
            const std::size_t i = ready.extract(ready.begin()).value();
            chain.push_back(std::move(uses_[i]));
            for (const std::size_t next : waiting[i])
                if (--awaited[next] == 0) ready.insert(next);
        }
        if (chain.size() == uses_.size()) return chain;
        const Word& stuck = syntax_[std::ranges::find_if(awaited, std::identity()) - awaited.begin()].name;
        reject(text_, stuck, fmt::format("'{}' waits for an image that is part of a cycle", stuck.text),
               "no filter can read its own output, directly or through others");
    }

    std::string_view text_;
    const std::vector<FilterSyntax>& syntax_;
    Chain uses_;
    std::map<std::string, End> writers_;
    std::map<std::string, std::vector<End>> readers_;
    int labels_made_ = 0;
};

std::vector<std::string> open_labels(const Chain& chain, std::vector<std::string> FilterUse::*side,
                                     std::vector<std::string> FilterUse::*other, const std::string& usual) {
    std::set<std::string> closed;
    for (const FilterUse& use : chain) closed.insert((use.*other).begin(), (use.*other).end());
    std::vector<std::string> open;
    for (const FilterUse& use : chain)
        for (const std::string& label : use.*side)
            if (!is_hidden(label) && closed.insert(label).second)
                open.insert(label == usual ? open.begin() : open.end(), label);
    return open;
}

}  // namespace

Chain link_uses(std::string_view text, const std::vector<FilterSyntax>& syntax, Chain uses) {
    return Linker(text, syntax, std::move(uses)).link();
}

std::vector<std::string> inputs_of(const Chain& chain) {
    return open_labels(chain, &FilterUse::inputs, &FilterUse::outputs, "in");
}

std::vector<std::string> outputs_of(const Chain& chain) {
    return open_labels(chain, &FilterUse::outputs, &FilterUse::inputs, "out");
}

}  // namespace pixvet
