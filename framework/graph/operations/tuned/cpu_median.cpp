#include "graph/operations/tuned/cpu.hpp"
#include "graph/operations/tuned/cpu_network.hpp"
#include "graph/operations/tuned/cpu_tiling.hpp"

namespace pixvet::operations {
namespace {

/// Beyond this, the networks take several seconds to build.
constexpr int most_cpu_median_side = 15;

/// Each two rows of the batch sort the values that they share once.
std::string sort_columns(int side, int batch) {
    Network network;
    const Network::Values taps = network.read(side + batch - 1);
    Network::Values results;
    Network::Values shared;
    for (int row = 0; row < batch; ++row) {
        if (row % 2 == 0) shared = network.sort({taps.begin() + row + 1, taps.begin() + row + side});
        const Network::Values column = network.merge(shared, {taps[row % 2 == 0 ? row : row + side - 1]});
        results.insert(results.end(), column.begin(), column.end());
    }
    return network.text(results);
}

std::string merge_pair(int side) {
    Network network;
    const Network::Values left = network.read(side);
    return network.text(network.merge(left, network.read(side)));
}

std::string select_from_pairs(int side) {
    Network network;
    std::vector<Network::Values> lists;
    for (int column = 0; column < side; column += 2)
        lists.push_back(network.read(column + 1 < side ? 2 * side : side));
    return network.text({network.median(lists)});
}

/// Of three sorted columns, only the greatest low value, the middle one and the least high one can be the
/// median.
std::string select_from_three_columns() {
    Network network;
    const Network::Values v = network.read(9);
    const Network::Values candidates{network.high(network.high(v[0], v[3]), v[6]),
                                     network.sort({v[1], v[4], v[7]})[1],
                                     network.low(network.low(v[2], v[5]), v[8])};
    return network.text({network.sort(candidates)[1]});
}

}  // namespace

CpuMedian::CpuMedian(Filter* owner) : kernel_(owner, "tuned/cpu_median.cl") {}

bool CpuMedian::add_to(Plan& plan, const Rows& rows, const WindowMedian& filter) const {
    const int side = filter.side;
    if (side > most_cpu_median_side) return false;
    const bool has_pairs = side > 3;
    const int batch = !has_vectors(plan.hardware()) ? 1 : has_pairs ? 2 : 4;
    const int lines = (batch + (has_pairs ? 2 : 0)) * side;
    LineNeeds needs{{side, side}, batch, lines, channel_bytes(rows.image.depth)};
    // Intel's cores compare no more bytes in a cycle with wider registers, and their unaligned loads cost
    // more.
    if (has_pairs) needs.most_vector_bytes = 32;
    // The order of comparisons counts for NaN, and larger networks are slow to build for each chain.
    needs.suits_rings = rows.image.depth != Depth::f32 && side <= 5;
    Pass& pass =
        launch_on_lines(plan, rows, kernel_, needs)
            .define("SORT_COLUMNS", sort_columns(side, batch))
            .define("SELECT_MEDIAN", side == 3 ? select_from_three_columns() : select_from_pairs(side));
    if (has_pairs) pass.define("MERGE_PAIR", merge_pair(side));
    return true;
}

}  // namespace pixvet::operations
