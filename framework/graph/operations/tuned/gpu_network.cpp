#include "graph/operations/tuned/gpu_network.hpp"

#include <algorithm>
#include <map>
#include <vector>

namespace pixvet::operations {
namespace {

/// The index of a node. Each comes after its operands.
using Value = int;
using Values = std::vector<Value>;

struct Node {
    enum Kind { input, least, greatest, middle };

    Kind kind = input;
    Values
        operands;  ///< an input has its x and y instead; a middle has three values, their least and greatest
    auto operator<=>(const Node&) const = default;
};

/// Asking twice for the same value gives the same node, and that is how neighbouring squares share their
/// work.
class TileNetwork {
public:
    const std::vector<Node>& nodes() const { return nodes_; }
    Value find(const Node& node) const { return known_.contains(node) ? known_.at(node) : -1; }

    Value input(int x, int y) { return add({Node::input, {x, y}}); }
    Value least(Value a, Value b) { return add({Node::least, {std::min(a, b), std::max(a, b)}}); }
    Value greatest(Value a, Value b) { return add({Node::greatest, {std::min(a, b), std::max(a, b)}}); }

    Values sort_three(Value a, Value b, Value c) {
        const Value low = least(least(a, b), c);
        const Value high = greatest(greatest(a, b), c);
        return {low, add({Node::middle, {a, b, c, low, high}}), high};
    }

    /// Batcher's odd-even merge of two sorted lists of any lengths.
    Values merge(const Values& a, const Values& b) {  // NOLINT(misc-no-recursion)
        if (a.empty() || b.empty()) return a.empty() ? b : a;
        if (a.size() == 1 && b.size() == 1) return {least(a[0], b[0]), greatest(a[0], b[0])};
        const Values evens = merge(every_other(a, 0), every_other(b, 0));
        const Values odds = merge(every_other(a, 1), every_other(b, 1));
        Values merged{evens[0]};
        for (std::size_t i = 0; i < odds.size() || i + 1 < evens.size(); ++i) {
            if (i < odds.size() && i + 1 < evens.size())
                merged.insert(merged.end(), {least(odds[i], evens[i + 1]), greatest(odds[i], evens[i + 1])});
            else
                merged.push_back(i < odds.size() ? odds[i] : evens[i + 1]);
        }
        return merged;
    }

    /// Merges an even count of sorted lists, two by two first.
    Values merge_all(const std::vector<Values>& lists) {
        Values merged;
        for (std::size_t i = 0; i < lists.size(); i += 2)
            merged = merge(merged, merge(lists[i], lists[i + 1]));
        return merged;
    }

    /// The value with `rank` values below it in two sorted lists is the least that the greatest of rank + 1
    /// of them can be. `many` has more than `rank` values, and `few` at most that.
    Value select(std::size_t rank, const Values& many, const Values& few) {
        Value result = many[rank];
        for (std::size_t i = 0; i < few.size(); ++i)
            result = least(result, greatest(few[i], many[rank - 1 - i]));
        return result;
    }

    Value clamp(Value value, Value low, Value high) { return greatest(low, least(high, value)); }

private:
    static Values every_other(const Values& values, std::size_t first) {
        Values some;
        for (std::size_t i = first; i < values.size(); i += 2) some.push_back(values[i]);
        return some;
    }

    Value add(const Node& node) {
        const auto [place, is_new] = known_.try_emplace(node, static_cast<Value>(nodes_.size()));
        if (is_new) nodes_.push_back(node);
        return place->second;
    }

    std::vector<Node> nodes_;
    std::map<Node, Value> known_;
};

/// Squares are partners if they start at an even place and at the next. Along that axis they share all places
/// but one each.
struct Span {
    Span(int first, int side) : own(first % 2 == 0 ? first : first + side - 1) {
        for (int i = 0; i < side - 1; ++i) shared.push_back((first | 1) + i);
    }

    /// Merges the sorted lists that `list` gives for the shared places.
    template <class List>
    Values merged(TileNetwork& network, const List& list) const {
        std::vector<Values> lists(shared.size());
        std::ranges::transform(shared, lists.begin(), list);
        return network.merge_all(lists);
    }

    std::vector<int> shared;
    int own;
};

/// Drops the values that cannot be the median, once `more` have joined them. As many go from either end.
Values candidates(const Values& sorted, int more) {
    const auto surplus = std::max<std::ptrdiff_t>((std::ssize(sorted) - more - 1) / 2, 0);
    return {sorted.begin() + surplus, sorted.end() - surplus};
}

/// Four squares share a core and two share an edge of it. Each then adds another edge and a corner.
template <class At>
Value median_of_square(TileNetwork& network, int side, int line, int place, const At& at) {
    const Span lines(line, side);
    const Span places(place, side);
    const auto along = [&](int i) { return places.merged(network, [&](int j) { return Values{at(i, j)}; }); };
    const Values core = candidates(lines.merged(network, along), 2 * side - 1);
    const Values edge = lines.merged(network, [&](int i) { return Values{at(i, places.own)}; });
    const Values most = candidates(network.merge(core, edge), side);
    const Values rest = along(lines.own);
    return network.clamp(at(lines.own, places.own), network.select(side - 1, most, rest),
                         network.select(side, most, rest));
}

/// With each line sorted, the median is the middle of the greatest low, the middle middle and the least high.
template <class At>
Value median_of_nine(TileNetwork& network, int line, int place, const At& at) {
    const auto sorted = [&](int i) {
        return network.sort_three(at(i, place), at(i, place + 1), at(i, place + 2));
    };
    const Span lines(line, 3);
    const Values own = sorted(lines.own);
    const Values a = sorted(lines.shared[0]);
    const Values b = sorted(lines.shared[1]);
    const Value low = network.greatest(network.greatest(own[0], a[0]), b[0]);
    const Value high = network.least(network.least(own[2], a[2]), b[2]);
    const Values middles = network.merge({a[1]}, {b[1]});
    return network.sort_three(low, network.clamp(own[1], middles[0], middles[1]), high)[1];
}

/// The nodes that use each node, of those that the results need. A result uses itself.
std::vector<Values> users_of(const std::vector<Node>& nodes, const Values& results) {
    std::vector<Values> users(nodes.size());
    for (const Value result : results) users[result].push_back(result);
    for (auto value = static_cast<Value>(nodes.size()); value-- > 0;)
        if (!users[value].empty() && nodes[value].kind != Node::input)
            for (const Value operand : nodes[value].operands) users[operand].push_back(value);
    return users;
}

std::string name_of(Value value) {
    return "v" + std::to_string(value);
}

std::string call(const std::string& macro, const Values& operands, const std::string& prefix = "v") {
    std::string text = macro;
    for (std::size_t i = 0; i < operands.size(); ++i)
        text += (i == 0 ? "(" : ",") + prefix + std::to_string(operands[i]);
    return text + ")";
}

/// A statement for each node that the results need.
std::string statements(const TileNetwork& network, const Values& results, int percent_by_sum) {
    const std::vector<Node>& nodes = network.nodes();
    const std::vector<Values> users = users_of(nodes, results);
    // A comparison that only feeds one of its own kind is part of an instruction with three operands.
    const auto has_own_instruction = [&](Value value) {
        const Values& own = users[value];
        return own.size() > 1 || (own.size() == 1 && nodes[own[0]].kind != nodes[value].kind);
    };
    int owed = 0;
    const auto takes_turn = [&] {
        owed = owed % 100 + percent_by_sum;
        return owed >= 100;
    };
    const auto expression = [&](Value value) {
        const auto& [kind, operands] = nodes[value];
        if (kind == Node::input) return call("IN", operands, "");
        if (kind == Node::middle) return call(takes_turn() ? "MIDDLE_BY_SUM" : "MIDDLE", operands);
        const Value twin = network.find({kind == Node::least ? Node::greatest : Node::least, operands});
        if (twin >= 0 && twin < value && has_own_instruction(twin) && has_own_instruction(value) &&
            takes_turn())
            return call("OTHER_BY_SUM", {operands[0], operands[1], twin});
        return call(kind == Node::least ? "LEAST" : "GREATEST", operands);
    };
    std::string text;
    for (Value value = 0; value < std::ssize(nodes); ++value)
        if (!users[value].empty()) text += "uint " + name_of(value) + "=" + expression(value) + ";";
    return text;
}

}  // namespace

std::string median_network(int side, Size tile, int percent_by_sum) {
    // The lines beyond a tile's ends are sorted for nothing else, so they are counted along its longer side.
    const bool lines_are_rows = tile.height > tile.width;
    TileNetwork network;
    const auto at = [&](int line, int place) {
        return lines_are_rows ? network.input(place, line) : network.input(line, place);
    };
    const int lines = std::max(tile.width, tile.height);
    const int places = std::min(tile.width, tile.height);
    Values results;
    std::string outputs;
    // Two places at a time, which keeps few values alive.
    for (int pair = 0; pair < places; pair += 2) {
        for (int line = 0; line < lines; ++line) {
            for (int place = pair; place < std::min(pair + 2, places); ++place) {
                results.push_back(side == 3 ? median_of_nine(network, line, place, at)
                                            : median_of_square(network, side, line, place, at));
                outputs += call("OUT", lines_are_rows ? Values{place, line} : Values{line, place}, "") + "=" +
                           name_of(results.back()) + ";";
            }
        }
    }
    return statements(network, results, percent_by_sum) + outputs;
}

}  // namespace pixvet::operations
