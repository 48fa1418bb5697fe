#pragma once

#include <tenrill/core/dispatch.h>
#include <tenrill/data/dataset.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <span>

// A Dataset is a recipe. Each pass builds TensorFlow's datasets from it afresh, with its own seeds.
namespace tenrill::detail {

/// What the range-fors over a random dataset, and over all that are made from it, share.
struct PassCounter {
  std::atomic<std::int64_t> next{0};
  std::once_flag drawn;
  std::int64_t seed = 0;
};

/// A source or a transformation, with all that comes before it.
struct Stage {
  std::vector<TensorSpec> spec;
  std::vector<std::string> names;
  std::optional<std::int64_t> size;
  bool is_endless = false;
  std::size_t count = 1;                ///< Of stages, with itself.
  std::shared_ptr<PassCounter> passes;  ///< Null if every pass is the same.
  bool needs_seed = false;              ///< Whether it uses the seed of the Pass.
  bool repeats_randomly = false;        ///< Whether it has a `repeat` of something random.
  /// Gives TensorFlow's dataset, as a variant.
  std::function<Tensor(const Stage& self, PassState& pass)> build;
};

/// The inside of a Dataset and of an Iterator.
struct DatasetAccess {
  static const Stage& stage(const data::Dataset& dataset) { return *dataset.stage_; }
  /// Throws if it has too many stages.
  static data::Dataset make(Stage stage);
  static data::Iterator iterator(std::shared_ptr<PassState> state) {
    return data::Iterator(std::move(state));
  }
};

}  // namespace tenrill::detail

namespace tenrill::data {

using detail::DatasetAccess;
using detail::PassState;
using detail::Stage;

inline const Stage& stage_of(const Dataset& dataset) { return DatasetAccess::stage(dataset); }

/// A stage that follows `input` and so far is like it in every way. It has no `build`.
Stage stage_after(const Dataset& input);

/// Notes that a stage differs from pass to pass.
void make_random(Stage& stage, bool needs_seed);

/// TensorFlow's dataset for one pass.
inline Tensor build(const Dataset& dataset, PassState& pass) {
  return stage_of(dataset).build(stage_of(dataset), pass);
}

std::vector<DType> dtypes_in(std::span<const TensorSpec> spec);
std::vector<Shape> shapes_in(std::span<const TensorSpec> spec);

/// Runs a dataset op whose items have that spec.
Tensor dataset_op(std::string_view op, std::initializer_list<Operand> inputs,
                  std::span<const TensorSpec> spec, Attributes attributes = {});

/// The spec with a new first axis of that size.
std::vector<TensorSpec> stacked(std::vector<TensorSpec> spec, std::int64_t size);

/// A shape of rank 1 or more, without its first axis.
Shape row_shape(const Shape& shape);

/// A spec as messages show it: `float32[28,28], int32[]`.
std::string spec_text(std::span<const TensorSpec> spec);

/// Throws unless the item's tensors hold values, and fit the spec.
void require_fit(const Item& item, std::span<const TensorSpec> spec);

/// Throws unless a buffer of `count` items is within the limit. `what` names the argument.
void require_buffer_size(std::string_view what, std::int64_t count);

/// A number that changes beyond recognition with either of two others.
std::uint64_t mix_seeds(std::uint64_t a, std::uint64_t b);

}  // namespace tenrill::data
