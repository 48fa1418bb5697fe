// The transformations that choose which items come, and when.

#include <algorithm>
#include <array>
#include <limits>

#include "data/pass_state.h"
#include "data/reader.h"
#include "ops/common.h"

namespace tenrill::data {
namespace {

// A stage of an op that takes a dataset and one number.
Dataset with_count(Stage stage, const char* op, const Dataset& input, std::int64_t count) {
  stage.build = [op, input, count](const Stage& self, PassState& pass) {
    return dataset_op(op, {build(input, pass), ops::index_scalar(count)}, self.spec);
  };
  return DatasetAccess::make(std::move(stage));
}

void require_count(const char* call, std::int64_t count) {
  if (count < 0) fail("Dataset::{}: the count is {}; expected 0 or more", call, count);
}

// A shuffle takes its next order each time that a `repeat` starts it, and how often that was
// depends on how far a prefetch had got. So within a second `repeat`, each round is a pass of its
// own.
Dataset in_passes_of_its_own(const Dataset& input) {
  return read_items(stage_after(input), [input](const Opening& opening) {
    const std::uint64_t number =
        mix_seeds(static_cast<std::uint64_t>(opening.pass.number), opening.round);
    return reader_of(input,
                     {static_cast<std::int64_t>(number), static_cast<std::int64_t>(opening.seed)});
  });
}

Dataset repeated(const Dataset& input, std::optional<std::int64_t> count) {
  if (count == 1 || (count != 0 && (input.is_endless() || input.size() == 0))) return input;
  Stage stage = stage_after(input);
  stage.is_endless = !count;
  stage.repeats_randomly = stage.passes != nullptr;
  if (count == 0) {
    stage.size = 0;
  } else if (stage.size && (!count || __builtin_mul_overflow(*stage.size, *count, &*stage.size))) {
    stage.size.reset();
  }
  return with_count(std::move(stage), "RepeatDataset",
                    stage_of(input).repeats_randomly ? in_passes_of_its_own(input) : input,
                    count.value_or(-1));
}

// Pass 0 has the seeds that Python makes of the same `seed`.
std::array<std::uint64_t, 2> shuffle_seeds(const ShuffleOptions& options, PassState& pass) {
  constexpr std::uint64_t pythons_graph_seed = 87654321;
  const auto number = static_cast<std::uint64_t>(options.reshuffle ? pass.pass().number : 0);
  const bool takes_passes_seed = !options.seed && options.reshuffle;
  return {
      number == 0 ? pythons_graph_seed : mix_seeds(number, 0) | 1,
      takes_passes_seed ? pass.stage_seed() : static_cast<std::uint64_t>(options.seed.value_or(0))};
}

}  // namespace

Dataset Dataset::shuffle(std::int64_t buffer_size, const ShuffleOptions& options) const {
  if (const auto all = size()) buffer_size = std::min(buffer_size, std::max<std::int64_t>(*all, 1));
  require_buffer_size("Dataset::shuffle: buffer_size", buffer_size);
  Stage stage = stage_after(*this);
  if (options.reshuffle) make_random(stage, !options.seed);
  stage.build = [input = *this, buffer_size, options](const Stage& self, PassState& pass) {
    const Tensor items = build(input, pass);
    const auto [first, second] = shuffle_seeds(options, pass);
    return dataset_op(
        "ShuffleDatasetV3",
        {items, ops::index_scalar(buffer_size), ops::index_scalar(static_cast<std::int64_t>(first)),
         ops::index_scalar(static_cast<std::int64_t>(second)), ops::run("DummySeedGenerator", {})},
        self.spec, {{"reshuffle_each_iteration", options.reshuffle}});
  };
  return DatasetAccess::make(std::move(stage));
}

Dataset Dataset::repeat() const { return repeated(*this, std::nullopt); }

Dataset Dataset::repeat(std::int64_t count) const {
  require_count("repeat", count);
  return repeated(*this, count);
}

Dataset Dataset::take(std::int64_t count) const {
  require_count("take", count);
  Stage stage = stage_after(*this);
  if (stage.size || stage.is_endless || count == 0) {
    stage.size = std::min(stage.size.value_or(count), count);
  }
  stage.is_endless = false;
  return with_count(std::move(stage), "TakeDataset", *this, count);
}

Dataset Dataset::skip(std::int64_t count) const {
  require_count("skip", count);
  Stage stage = stage_after(*this);
  if (stage.size) *stage.size -= std::min(*stage.size, count);
  if (stage.size == 0) return take(0);
  // TensorFlow counts what it skips in an int.
  constexpr std::int64_t most = std::numeric_limits<int>::max();
  if (count > most) fail("Dataset::skip: the count is {}; expected at most {}", count, most);
  return with_count(std::move(stage), "SkipDataset", *this, count);
}

Dataset Dataset::shard(std::int64_t count, std::int64_t index) const {
  if (index < 0 || index >= count || count > std::numeric_limits<int>::max()) {
    fail("Dataset::shard: got index {} of {} shards; expected 0 <= index < count < 2^31", index,
         count);
  }
  Stage stage = stage_after(*this);
  if (stage.size) stage.size = *stage.size / count + (index < *stage.size % count ? 1 : 0);
  stage.build = [input = *this, count, index](const Stage& self, PassState& pass) {
    return dataset_op("ShardDataset",
                      {build(input, pass), ops::index_scalar(count), ops::index_scalar(index)},
                      self.spec);
  };
  return DatasetAccess::make(std::move(stage));
}

Dataset Dataset::prefetch(std::int64_t count) const {
  require_buffer_size("Dataset::prefetch: the count", count);
  return with_count(stage_after(*this), "PrefetchDataset", *this, count);
}

}  // namespace tenrill::data
