#include "nn/training/feed.h"

#include <algorithm>
#include <numeric>

#include "distribute/agreement.h"
#include "nn/training/distributed.h"
#include "nn/training/rows.h"

namespace tenrill::nn {
namespace {

constexpr std::int64_t usual_batch_size = 32;

Batch rows_in(const Batch& all, std::span<const std::int64_t> rows) {
  Tensors tensors = all.flat();
  for (Tensor& tensor : tensors) tensor = rows_of(tensor, rows);
  return all.with(tensors);
}

std::vector<std::int64_t> rows_between(std::int64_t first, std::int64_t last) {
  std::vector<std::int64_t> rows(static_cast<std::size_t>(last - first));
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

// The samples from `first` up to `last`, as batches.
struct Slices {
  Batch all;
  std::int64_t first;
  std::int64_t last;
  std::int64_t batch_size;

  // No samples are one empty batch, of which `predict` can tell the outputs' shapes.
  [[nodiscard]] std::int64_t count() const {
    return (std::max<std::int64_t>(last - first - 1, 0) / batch_size) + 1;
  }

  // `order` is empty for the samples' own.
  [[nodiscard]] Batch at(std::int64_t index, std::span<const std::int64_t> order) const {
    const std::int64_t start = index * batch_size;
    const std::int64_t size = std::min(batch_size, last - first - start);
    if (!order.empty())
      return rows_in(
          all, order.subspan(static_cast<std::size_t>(start), static_cast<std::size_t>(size)));
    return size == all.size() ? all
                              : rows_in(all, rows_between(first + start, first + start + size));
  }
};

std::function<std::optional<data::Item>()> items_of(const data::Dataset& dataset,
                                                    const std::optional<data::Pass>& pass) {
  if (pass)
    return [iterator = std::make_shared<data::Iterator>(dataset.iterate(*pass))] {
      return iterator->next();
    };
  return [position = dataset.begin(), is_fresh = true]() mutable -> std::optional<data::Item> {
    if (!std::exchange(is_fresh, false) && position != std::default_sentinel) ++position;
    return position == std::default_sentinel ? std::nullopt : std::optional(*position);
  };
}

}  // namespace

Feed::Feed(Use use, const data::Item& x, const data::Item& y, const data::Item& sample_weight,
           const Cutting& cutting)
    : use_(std::move(use)), training_(Training::of(use_.model)) {
  const std::int64_t batch_size = cutting.batch_size.value_or(usual_batch_size);
  if (batch_size < 1) fail("batch_size is {}; expected 1 or more", batch_size);
  const Batch inputs{inputs_in(use_.model, x)};
  const auto samples = static_cast<double>(inputs.size());
  Slices slices{inputs, static_cast<std::int64_t>(samples * cutting.from),
                static_cast<std::int64_t>(samples * cutting.to), batch_size};
  if (slices.first == slices.last && use_.task != Task::predict) {
    fail("there are no samples{}", inputs.size() > 0 ? " on one side of the validation_split" : "");
  }
  plan_ = training_->plan(use_.task, use_.model, slices.at(0, {}).inputs, {});
  slices.all = labelled(inputs.inputs, use_.model, *plan_, y, sample_weight);
  static_cast<void>(slices.all.size());
  weigh_classes(slices.all, *plan_, use_.class_weight);
  size_ = slices.count();
  open_ = [slices, shuffle = cutting.shuffle](const data::Pass& pass,
                                              std::int64_t index) -> Reader {
    return
        [slices, index,
         order = shuffle ? shuffled_rows(slices.first, slices.last, pass) : ops::Ints()]() mutable {
          return index < slices.count() ? std::optional(slices.at(index++, order)) : std::nullopt;
        };
  };
  begin(open_(use_.pass.value_or(data::Pass()), 0));
  check_labels(slices.all, *plan_);
}

Feed::Feed(Use use, const data::Dataset& batches)
    : use_(std::move(use)),
      training_(Training::of(use_.model)),
      size_(batches.size()),
      is_endless_(batches.is_endless()) {
  auto items = items_of(batches, use_.pass);
  const std::optional<data::Item> item = items();
  if (!item) fail("the dataset has no batches");
  BatchLayout layout = input_layout(use_.model, *item);
  const auto promise = [&] {
    promised_.clear();
    for (const auto* part : {&layout.inputs, &layout.labels, &layout.weights}) {
      for (const std::size_t position : *part) promised_.push_back(batches.spec()[position].shape);
    }
  };
  promise();
  const Batch inputs = layout.batch_of(*item);
  try {
    static_cast<void>(inputs.size());
    plan_ = training_->plan(use_.task, use_.model, inputs.inputs, assumed_of(inputs));
  } catch (const Error& error) {
    const std::span<const std::int64_t> sizes = promised_.front().dims();
    if (!sizes.empty() && sizes.front() == Shape::unknown) throw;
    fail(error.code(), "{} (does the dataset lack a call of batch?)", error.what());
  }
  if (use_.task != Task::predict) find_labels(layout, use_.model, *plan_, *item);
  promise();
  const auto batch_of = [this, layout](const data::Item& each) {
    Batch batch = layout.batch_of(each);
    static_cast<void>(batch.size());
    weigh_classes(batch, *plan_, use_.class_weight);
    return batch;
  };
  const auto reader_of = [this, batch_of](const auto& source) -> Reader {
    return [this, batch_of, source]() -> std::optional<Batch> {
      const std::optional<data::Item> each = source();
      if (!each) return std::nullopt;
      Batch batch = batch_of(*each);
      check_labels(batch, *plan_);
      return batch;
    };
  };
  open_ = [batches, reader_of](const data::Pass& pass, std::int64_t index) {
    return reader_of(items_of(index == 0 ? batches : batches.skip(index), pass));
  };
  ahead_ = batch_of(*item);
  begin(reader_of(items));
  check_labels(*ahead_, *plan_);
}

// Labels of the wrong shape are often out of range too, so the trace comes before that check.
void Feed::begin(Reader reader) {
  reader_ = std::move(reader);
  if (!ahead_) ahead_ = reader_();
  if (use_.task != Task::predict && training_->strategy() != nullptr)
    return begin_with(*training_->strategy());
  training_->prepare(use_.task, {use_.model, *plan_, ahead_.value()}, assumed_of(ahead_.value()));
}

void Feed::begin_with(distribute::StrategyState& strategy) {
  const Batch& first = ahead_.value();
  check_distributable(use_.model, *training_);
  if (!use_.is_brief || !training_->has_agreed) {
    agree_on_model(use_.model, *training_, *plan_, first);
    agree_on_data(*training_, first, size_);
    if (use_.is_brief && team() != nullptr) take_chiefs_optimizer(use_.model, strategy);
    training_->has_agreed = use_.is_brief;
  }
  if (strategy.data_is_sharded()) {
    stand_in_ = first;
    const std::vector<double> sizes =
        distribute::gather_numbers(strategy, {static_cast<double>(size_.value_or(-1))});
    const auto [least, most] = std::ranges::minmax(sizes);
    size_ = least < 0 ? std::nullopt : std::optional(static_cast<std::int64_t>(most));
  }
  strategy.trace_on(first.flat(), [&](const distribute::Part& part) {
    const Batch own = first.with(part.tensors);
    training_->prepare(use_.task, {use_.model, *plan_, own}, assumed_of(own));
  });
}

const distribute::StrategyState* Feed::team() const {
  return use_.task != Task::predict ? training_->team() : nullptr;
}

// A trace knows the size of the batch, which makes it faster. Lengths that vary stay unknown.
Assumed Feed::assumed_of(const Batch& batch) const {
  if (promised_.empty()) return {};
  Assumed assumed;
  for (const Tensor& tensor : batch.flat()) {
    // Weights of classes are like their labels.
    const Shape& promise = promised_[std::min(assumed.size(), promised_.size() - 1)];
    ops::Ints sizes(tensor.shape().begin(), tensor.shape().end());
    for (std::size_t axis = 1; promise.has_rank() && axis < sizes.size(); ++axis) {
      sizes[axis] = promise.dims()[axis];
    }
    assumed.emplace_back(sizes);
  }
  return assumed;
}

std::optional<std::int64_t> Feed::steps(const char* name, std::optional<std::int64_t> steps) const {
  if (steps && *steps < 1) fail("{} is {}; expected 1 or more", name, *steps);
  if (!steps && is_endless_) fail("the dataset repeats for ever, so it needs {}", name);
  return steps ? steps : size_;
}

void Feed::seek(const data::Pass& pass, std::int64_t index) {
  ahead_.reset();
  reader_ = {};
  reader_ = open_(pass, index);
}

std::optional<Batch> Feed::next() {
  std::optional<Batch> batch = ahead_ ? std::exchange(ahead_, std::nullopt) : reader_();
  total_rows_ = own_rows_ = batch ? batch->size() : 0;
  if (team() == nullptr) return batch;
  total_rows_ = team()->total_rows(own_rows_);
  return !batch && total_rows_ > 0 ? stand_in_ : batch;
}

std::vector<Report> Feed::run(const Batch& batch) const {
  return training_->run(use_.task, {use_.model, *plan_, batch}, assumed_of(batch));
}

void Feed::run(const Batch& batch, Tally& tally) const {
  distribute::StrategyState* strategy = training_->strategy();
  if (strategy == nullptr) return tally.add(run(batch), batch.size(), *plan_);
  std::vector<std::pair<std::vector<Report>, std::int64_t>> parts(strategy->local_count());
  strategy->run_on(batch.flat(), own_rows_, total_rows_, [&](const distribute::Part& part) {
    parts[part.slot] = {run(batch.with(part.tensors)), part.rows};
  });
  for (const auto& [reports, rows] : parts) tally.add(reports, rows, *plan_);
}

}  // namespace tenrill::nn
