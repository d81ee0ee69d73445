#include "tuned/rows.hpp"

#include "graph/inside.hpp"

namespace pixvet::filters {

Pass& Rows::with_radius(Pass& pass, Size radius) const {
    return Inside::with_halo(pass, {radius, border == Border::wrap});
}

}  // namespace pixvet::filters
