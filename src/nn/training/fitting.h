#pragma once

#include "nn/training/feed.h"
#include "nn/training/tally.h"

namespace tenrill::nn {

class Progress;

using detail::Fitting;

/// One call of `fit`: the inside of a Run.
class detail::Fitting {
 public:
  static Fitting& of(Run& run) { return *run.fitting_; }

  /// Throws if an option is out of range.
  Fitting(const Model& model, const FitOptions& options);

  /// What a feed of training or validation data is made for.
  [[nodiscard]] Feed::Use use(Task task) const;
  /// Trains. `validation` can be null.
  History train(Feed& feed, Feed* validation);

  /// Whether any epoch is validated.
  [[nodiscard]] bool has_validation() const { return validation_ != nullptr; }
  /// Whether this one is.
  [[nodiscard]] bool validates_epoch() const;
  /// Which way a value in the logs improves.
  [[nodiscard]] Direction direction_of(std::string_view name) const;
  /// Prints a line, unless `fit` is quiet.
  void say(const std::string& line) const;

 private:
  friend class nn::Run;

  // All of where a run is, but for its logs.
  struct Position {
    std::int64_t epoch = 0;
    std::int64_t step = 0;
    std::int64_t total_steps = 0;
    std::int64_t batch = 0;  // within the pass
    std::int64_t seed = 0;
    std::int64_t has_begun = 0;  // the epoch
    std::int64_t is_stopping = 0;
  };

  static std::map<const char*, std::int64_t*> fields_of(Position& position);
  [[nodiscard]] data::Pass pass() const;
  [[nodiscard]] std::vector<const Callback*> with_state() const;
  void tell(std::function<void(Run&)> Callback::* event);
  void agree_on_start();
  void follow_chief();
  void agree_on_stopping();
  void agree_on_end() const;
  std::optional<Batch> next_batch();
  void run_epoch();

  const Model& model_;
  const FitOptions& options_;
  std::shared_ptr<Training> training_;
  std::vector<Callback> callbacks_;
  Feed* feed_ = nullptr;
  Feed* validation_ = nullptr;
  Progress* progress_ = nullptr;
  Position at_;
  bool is_at_start_ = true;
  bool is_epoch_over_ = false;
  bool must_seek_ = false;
  bool has_step_callbacks_ = false;  // on any worker, which needs the others' logs at each step
  int verbose_;
  Tally tally_;
  std::optional<Logs> logs_;  // made when a callback asks
  History history_;
};

}  // namespace tenrill::nn
