#pragma once

#include <optional>
#include <span>
#include <vector>

#include "serve/optimizer/dataflow.h"

// Computing constants while a model loads.
namespace tenrill::optimizer {

/// What a pure node gives for these inputs. Nothing if it fails, which is left for a call to
/// report.
std::optional<std::vector<Tensor>> evaluate(const Node& node, std::span<const Tensor> inputs);

/// Frees the kernels that `evaluate` has made.
void forget_kernels() noexcept;

/// The elements of an int32 or int64 tensor.
std::optional<Ints> ints_of(const Tensor& tensor);

}  // namespace tenrill::optimizer
