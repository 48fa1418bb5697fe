#pragma once

#include <tenrill/base/error.h>

#include <atomic>
#include <exception>
#include <list>

#include "capi/host_op.h"
#include "data/stage.h"

namespace tenrill::detail {

/// One pass: TensorFlow's iterator, and the C++ functions that it calls.
class PassState {
 public:
  using HostFunction = std::function<data::Item(std::int64_t argument)>;

  /// Thrown by a host function that has no more items.
  struct End {};

  PassState(const data::Dataset& dataset, const data::Pass& pass);

  std::optional<data::Item> next();

  // For the stages, while they build.

  [[nodiscard]] const data::Pass& pass() const { return pass_; }
  /// A seed that follows from the pass's seed and differs for each stage that asks. Stages ask
  /// after their inputs have, so what comes later in a pipeline changes nothing before it.
  std::uint64_t stage_seed() {
    return data::mix_seeds(static_cast<std::uint64_t>(pass_.seed), ++seeds_given_);
  }
  /// The id by which `capi::host_op` calls a function. What that throws, `next` throws.
  Tensor host_call(HostFunction function);
  /// For host functions that run in parallel. The ops in them could otherwise wait for ever for
  /// the threads that they occupy.
  void use_own_threads() { has_own_threads_ = true; }

 private:
  struct Thrown {
    std::mutex mutex;
    std::vector<std::exception_ptr> exceptions;
  };

  [[nodiscard]] std::exception_ptr cause_of(const Error& error) const;
  void finish();

  data::Dataset dataset_;
  data::Pass pass_;
  std::uint64_t seeds_given_ = 0;
  bool has_own_threads_ = false;
  std::shared_ptr<Thrown> thrown_ = std::make_shared<Thrown>();
  // Restates, where TSan can see it, that an item is read after a host function has written it.
  std::shared_ptr<std::atomic<unsigned>> handed_over_ = std::make_shared<std::atomic<unsigned>>();
  std::exception_ptr failure_;
  Attributes typed_;
  std::list<capi::HostCall> host_calls_;
  Tensor iterator_;  // last, so that its threads stop first
};

}  // namespace tenrill::detail

namespace tenrill::data {

/// How many threads work in parallel by default.
int core_count();

}  // namespace tenrill::data
