#pragma once

#include "nn/training/tally.h"

namespace tenrill::nn {

/// The batches of one call of `fit`, `evaluate` or `predict`, and the steps over them.
class Feed {
 public:
  /// What it is for.
  struct Use {
    const Model& model;  ///< Not a copy, which would lack a hand-written model's overrides.
    Task task = Task::predict;
    /// Of the first pass. Without one, a dataset starts its next, as in a range-for.
    std::optional<data::Pass> pass = {};
    std::map<std::int64_t, double> class_weight = {};
    /// Whether it comes so often that workers compare their models only the first time.
    bool is_brief = false;
  };

  /// How tensors are cut into batches.
  struct Cutting {
    std::optional<std::int64_t> batch_size = {};
    bool shuffle = false;
    double from = 0;  ///< The part of the samples that comes before those to take.
    double to = 1;    ///< The part that comes before their end.
  };

  /// Either one checks the first batch and traces its step.
  Feed(Use use, const data::Item& x, const data::Item& y, const data::Item& sample_weight,
       const Cutting& cutting);
  Feed(Use use, const data::Dataset& batches);
  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;
  ~Feed() = default;

  /// How many batches a pass has, if that is known.
  [[nodiscard]] std::optional<std::int64_t> size() const { return size_; }
  /// Throws if the batches never end and `steps`, which has that name, does not end them.
  [[nodiscard]] std::optional<std::int64_t> steps(const char* name,
                                                  std::optional<std::int64_t> steps) const;
  [[nodiscard]] const Plan& plan() const { return *plan_; }

  /// Goes to that batch of that pass.
  void seek(const data::Pass& pass, std::int64_t index = 0);
  /// The next batch of the pass, checked; nothing at its end.
  std::optional<Batch> next();
  /// The task's step, in this process alone.
  [[nodiscard]] std::vector<Report> run(const Batch& batch) const;
  /// The step for the batch that `next` gave, shared among any replicas, and counted.
  void run(const Batch& batch, Tally& tally) const;
  /// The workers that take part; null if this process is alone in it.
  [[nodiscard]] const distribute::StrategyState* team() const;

 private:
  using Reader = std::function<std::optional<Batch>()>;

  void begin(Reader reader);
  void begin_with(distribute::StrategyState& strategy);
  [[nodiscard]] Assumed assumed_of(const Batch& batch) const;

  Use use_;
  std::shared_ptr<Training> training_;
  std::shared_ptr<const Plan> plan_;
  std::optional<std::int64_t> size_;
  bool is_endless_ = false;
  Assumed promised_;  // by a dataset
  std::function<Reader(const data::Pass&, std::int64_t index)> open_;
  Reader reader_;
  std::optional<Batch> ahead_;  // the first batch, until it is taken
  Batch stand_in_;              // for a worker whose own data has ended before the others'
  std::int64_t own_rows_ = 0;   // of the last batch
  std::int64_t total_rows_ = 0;
};

}  // namespace tenrill::nn
