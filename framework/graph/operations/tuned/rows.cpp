#include "graph/operations/tuned/rows.hpp"

#include "graph/inside.hpp"

namespace pixvet::operations {

Pass& Rows::with_radius(Pass& pass, Size radius, bool suits_rings) const {
    return Inside::with_halo(pass, {radius, border == Border::wrap, suits_rings});
}

}  // namespace pixvet::operations
