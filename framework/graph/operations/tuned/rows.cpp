#include "graph/operations/tuned/rows.hpp"

#include "graph/inside.hpp"

namespace pixvet::operations {

Pass& Rows::with_radius(Pass& pass, Size radius, int ring_rows) const {
    return Inside::with_halo(pass, {radius, border == Border::wrap, ring_rows});
}

}  // namespace pixvet::operations
