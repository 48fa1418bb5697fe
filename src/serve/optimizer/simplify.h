#pragma once

#include <optional>

#include "serve/optimizer/dataflow.h"

// Rewrites that look at one node and at what it takes, as the node is made.
namespace tenrill::optimizer {

/// Adds a pure node, or something simpler that gives the same.
Values simplified(Dataflow& flow, Node node);

/// As above, for a node with one output.
Value simplified(Dataflow& flow, const std::string& name, const std::string& op, Values inputs,
                 Attributes attributes = {});

/// Whether one constant can tell Reshape to make this shape.
bool is_reshape_target(const Shape& shape);

/// `value` in such a shape, by no more than one Reshape.
Value reshaped(Dataflow& flow, const std::string& name, Value value, const Shape& shape);

/// Each gives a node's replacement, if it knows one.
std::optional<Values> simplify_sizes(Dataflow& flow, Node& node);
std::optional<Values> simplify_layout(Dataflow& flow, Node& node);
std::optional<Values> simplify_lists(Dataflow& flow, Node& node);

}  // namespace tenrill::optimizer
