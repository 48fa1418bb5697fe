#pragma once

/// @file
/// Datasets of tensors, of numbers, and of what a C++ function gives.

#include <tenrill/base/export.h>
#include <tenrill/data/dataset.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace tenrill::data {

/// The rows of tensors that have a first axis of one size. Only borrowed memory is copied.
TENRILL_API Dataset from_tensor_slices(const Item& tensors);

/// A dataset of this one item.
TENRILL_API Dataset from_tensors(const Item& item);

/// The int64 scalars from 0 up to `stop`, without it.
TENRILL_API Dataset range(std::int64_t stop);
/// The int64 scalars from `start` towards `stop`, without it.
TENRILL_API Dataset range(std::int64_t start, std::int64_t stop, std::int64_t step = 1);

/// Gives an item at each call, and nothing at the end. Its calls never overlap, but can come from
/// any thread. What it throws, the iterator throws.
using ItemGenerator = std::function<std::optional<Item>()>;

/// Options of `from_generator`.
struct GeneratorOptions {
  /// A name for each tensor. An item that has names must have these, in any order.
  std::vector<std::string> names = {};
  /// How many items there are, for `Dataset::size`. Giving more or fewer is then an error.
  std::optional<std::int64_t> size = {};
};

/// What a generator gives, which must fit `spec`. Each time through calls a new copy of it, so
/// what it has captured by value starts again.
TENRILL_API Dataset from_generator(std::vector<TensorSpec> spec, ItemGenerator generator,
                                   const GeneratorOptions& options = {});

/// As above, where `start` makes the generator for each time through: one that opens a file, or
/// draws random numbers. The seed that it is given differs for each pass and round of a `repeat`.
TENRILL_API Dataset from_generator(std::vector<TensorSpec> spec,
                                   std::function<ItemGenerator(const Pass&)> start,
                                   const GeneratorOptions& options = {});

}  // namespace tenrill::data
