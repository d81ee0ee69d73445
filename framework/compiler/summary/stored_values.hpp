#pragma once

#include "compiler/summary/data_flow.hpp"

namespace pixvet {

/// Says what each write to shared memory stores, where the launch and the work-item alone decide that. Keys
/// are taken from the terms that are `kept` anyway, where that is possible.
void describe_stored_values(Builder& build, const DataFlow& flow, const Dependence::Marks& kept,
                            Summary& summary);

}  // namespace pixvet
