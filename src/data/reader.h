#pragma once

#include <tenrill/graph/function.h>

#include "data/stage.h"

// Sources whose items come from C++.
namespace tenrill::data {

/// Gives one item at each call, and then nothing. Its calls never overlap.
using Reader = std::function<std::optional<Item>()>;

/// Why a source is being opened.
struct Opening {
  Pass pass;
  std::uint64_t seed = 0;   ///< The source's own, if its stage needs one.
  std::uint64_t round = 0;  ///< How often a `repeat` has opened it before in this pass.
};

using Opener = std::function<Reader(const Opening&)>;

/// The dataset of a stage that has all but its `build`. `open` is called for each time through.
Dataset read_items(Stage stage, Opener open);

/// As above, where the reader gives many items at once, stacked. A call into C++ costs as much as
/// several small items.
Dataset read_rows(Stage stage, Opener open);

/// About how many items, and how many bytes, such a reader should give at once.
inline constexpr std::size_t chunk_rows = 1024;
inline constexpr std::size_t chunk_bytes = std::size_t{1} << 18;

/// The items of another pass. Unlike TensorFlow's iterators, it does not go on after an error.
Reader reader_of(const Dataset& dataset, const Pass& pass);

/// A function of an int64 scalar and an id from `PassState::host_call`, which makes that call.
Function host_function(std::span<const TensorSpec> spec);

}  // namespace tenrill::data
