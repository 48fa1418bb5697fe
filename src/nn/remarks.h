#pragma once

#include "core/tensor_state.h"

namespace tenrill::nn {

using tenrill::detail::Remarks;

/// What layers have said of a tensor.
Remarks remarks_of(const Tensor& x);
/// The same values with other remarks.
Tensor with_remarks(const Tensor& x, Remarks remarks);

}  // namespace tenrill::nn
