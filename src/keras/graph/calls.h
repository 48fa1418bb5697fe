#pragma once

#include "keras/config/json.h"

// The calls in a functional model's config.
namespace tenrill::keras {

/// Where a tensor comes from.
struct Origin {
  std::string layer;
  std::int64_t call = 0;
  std::int64_t output = 0;
};

/// Of `["dense", 0, 0]`; nothing for any other value.
std::optional<Origin> origin_in_list(const Json& value);
/// Of a serialized KerasTensor; nothing for any other value.
std::optional<Origin> origin_of(const Json& value);
/// The tensors within a value, in Keras's order.
std::vector<Origin> origins_in(const Json& value);

/// One of "inbound_nodes" in the form that Keras 3 has: {"args": [...], "kwargs": {...}}.
Json as_keras_3_call(const Json& node);

}  // namespace tenrill::keras
