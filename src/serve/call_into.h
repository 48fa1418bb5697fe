#pragma once

#include <tenrill/serve/signature.h>

#include <span>
#include <string_view>
#include <utility>

namespace tenrill::detail {

using NamedInput = std::pair<std::string_view, Tensor>;

/// A call that makes no maps, for the C ABI. `results` has a place for each output, in order.
TENRILL_API void call_into(const Signature& signature, std::span<const NamedInput> inputs,
                           std::span<Tensor> results);

/// The input that a call with one unnamed tensor means. Throws if there is none.
TENRILL_API const TensorInfo& only_input(const Signature& signature);

}  // namespace tenrill::detail
