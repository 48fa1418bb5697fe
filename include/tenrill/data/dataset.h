#pragma once

#include <tenrill/base/export.h>
#include <tenrill/data/item.h>
#include <tenrill/data/item_function.h>
#include <tenrill/data/iterator.h>
#include <tenrill/function/jit.h>
#include <tenrill/ops/value.h>

#include <cstdint>
#include <filesystem>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tenrill::data {

/// Options of `Dataset::map`.
struct MapOptions {
  /// How many items to work on at once; 0 for one for each core. Their order stays the same. A
  /// function that changes a variable or a table takes one item at a time, unless this says more.
  int parallel = 0;
};

/// Options of `Dataset::shuffle`.
struct ShuffleOptions {
  /// By default, the seed of the Pass.
  std::optional<std::int64_t> seed = {};
  /// False gives one order in every pass, as a split by `take` and `skip` needs.
  bool reshuffle = true;
};

/// Options of `Dataset::batch`.
struct BatchOptions {
  bool drop_remainder = false;  ///< Leave out a last batch that is not full.
};

/// Options of `Dataset::padded_batch`.
struct PaddedBatchOptions {
  /// What to pad each tensor of an item to. An unknown size is the largest in the batch, and so is
  /// every size by default. A tensor that is too large is an error.
  std::vector<Shape> shapes = {};
  /// What to pad each tensor with. By default, zeros and empty strings.
  std::vector<Value> values = {};
  /// Leave out a last batch that is not full.
  bool drop_remainder = false;
};

/// A sequence of items that is read when it is iterated, like Python's `tf.data.Dataset`. It is
/// immutable and cheap to copy, and any number of threads can iterate it at once.
class TENRILL_API Dataset {
 public:
  /// Datasets are never moved, so none is left empty.
  Dataset(const Dataset&) = default;
  /// Refers to what another dataset does.
  Dataset& operator=(const Dataset&) = default;
  /// Its iterators can outlive it.
  ~Dataset() = default;

  /// The dtype, and what is known of the shape, of each tensor of an item.
  [[nodiscard]] const std::vector<TensorSpec>& spec() const;
  /// A name for each tensor of an item, or nothing if none has one.
  [[nodiscard]] const std::vector<std::string>& names() const;
  /// How many items a pass has, if that is known without reading them and they end.
  [[nodiscard]] std::optional<std::int64_t> size() const;
  /// Whether it repeats for ever.
  [[nodiscard]] bool is_endless() const;

  /// What `function` makes of each item. It is traced now, once, as by `jit`. It takes an Item or
  /// one argument for each tensor, and returns an Item, a Tensor, a TensorMap, or a vector, array,
  /// pair or tuple of tensors. Its random numbers follow from the Pass and the item's place.
  template <class F>
  [[nodiscard]] Dataset map(F function, const MapOptions& options = {}) const {
    return map_items(detail::item_function(function), options);
  }

  /// The items for which `predicate` gives true, as a bool scalar. It is traced as by `map`.
  template <class F>
  [[nodiscard]] Dataset filter(F predicate) const {
    return filter_items(detail::item_function(predicate));
  }

  /// Draws each item at random from the next `buffer_size`. With a buffer as large as the dataset,
  /// every order is equally likely.
  [[nodiscard]] Dataset shuffle(std::int64_t buffer_size, const ShuffleOptions& options = {}) const;

  /// Stacks each `batch_size` items along a new first axis.
  [[nodiscard]] Dataset batch(std::int64_t batch_size, const BatchOptions& options = {}) const;
  /// As `batch`, after padding the end of each axis so that the shapes agree.
  [[nodiscard]] Dataset padded_batch(std::int64_t batch_size,
                                     const PaddedBatchOptions& options = {}) const;
  /// The rows of each item, along its first axis.
  [[nodiscard]] Dataset unbatch() const;

  /// The items over and over, shuffled again each time if they are shuffled.
  [[nodiscard]] Dataset repeat() const;
  /// The items `count` times over.
  [[nodiscard]] Dataset repeat(std::int64_t count) const;
  /// The first `count` items, or all if there are fewer.
  [[nodiscard]] Dataset take(std::int64_t count) const;
  /// All but the first `count` items.
  [[nodiscard]] Dataset skip(std::int64_t count) const;
  /// Every `count`th item, starting with the one at `index`.
  [[nodiscard]] Dataset shard(std::int64_t count, std::int64_t index) const;

  /// Keeps the items in memory once a pass has read them all. They are those of pass 0, so shuffle
  /// and augment afterwards.
  [[nodiscard]] Dataset cache() const;
  /// As above, in a file that appears when it is complete. If it exists, it is read in place of
  /// this dataset: delete it when the data changes.
  [[nodiscard]] Dataset cache(const std::filesystem::path& file) const;
  /// Has another thread keep up to `count` items ready.
  [[nodiscard]] Dataset prefetch(std::int64_t count = 2) const;

  /// Starts a pass. The same Pass gives the same items in the same order, in any process.
  [[nodiscard]] Iterator iterate(const Pass& pass = {}) const;

  /// Starts the next pass, for a range-for. Its seed comes from the stream of `random::set_seed`.
  [[nodiscard]] Iterator::Position begin() const;
  /// The end of any pass.
  [[nodiscard]] std::default_sentinel_t end() const noexcept { return {}; }

 private:
  friend struct detail::DatasetAccess;
  explicit Dataset(std::shared_ptr<const detail::Stage> stage);

  [[nodiscard]] Dataset map_items(const detail::ItemFunction& function,
                                  const MapOptions& options) const;
  [[nodiscard]] Dataset filter_items(const detail::ItemFunction& predicate) const;

  std::shared_ptr<const detail::Stage> stage_;
};

/// Items that have the tensors of one item from each dataset, until the shortest ends. A name that
/// would repeat is dropped.
TENRILL_API Dataset zip(const std::vector<Dataset>& datasets);

}  // namespace tenrill::data
