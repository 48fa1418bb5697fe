#pragma once

#include <tenrill/distribute/strategy.h>

#include <mutex>

#include "core/replica.h"
#include "distribute/group.h"
#include "distribute/mirrors.h"
#include "distribute/team.h"
#include "distribute/threads.h"

namespace tenrill::distribute {

/// What a replica is given of a batch.
struct Part {
  std::size_t slot = 0;
  std::vector<Tensor> tensors;
  std::int64_t rows = 0;  ///< 0 if the tensors have only a stand-in.
};

using detail::StrategyState;

/// What the copies of a Strategy share.
class detail::StrategyState {
 public:
  static StrategyState& of(const Strategy& strategy) { return *strategy.state_; }
  /// That of this thread's replica; null if the thread is none, or the only one.
  static StrategyState* current();

  /// `team` is null in a lone process.
  StrategyState(const MultiWorkerOptions& options, Team* team);
  StrategyState(const StrategyState&) = delete;
  StrategyState& operator=(const StrategyState&) = delete;
  ~StrategyState();

  [[nodiscard]] std::size_t local_count() const { return devices_.size(); }
  [[nodiscard]] int worker_count() const;
  [[nodiscard]] int worker_index() const;
  [[nodiscard]] int replica_count() const;
  /// As messages name a worker.
  [[nodiscard]] std::string title_of(std::size_t worker) const;
  [[nodiscard]] std::size_t pack_bytes() const { return options_.pack_bytes; }
  [[nodiscard]] bool data_is_sharded() const {
    return team_ != nullptr && options_.data_is_sharded;
  }
  [[nodiscard]] bool has_python_peers() const { return team_ != nullptr && options_.python_peers; }

  /// The replicas on one of their threads, and else the workers.
  [[nodiscard]] const Group& group() const;
  [[nodiscard]] Tensor reduce_with_python(const Tensor& x, const char* merge);

  /// Runs the replicas with equal shares. Rethrows the first failure.
  void run(const std::function<void(std::size_t slot)>& work);
  /// The rows of the whole batch, given those of this worker's.
  [[nodiscard]] std::int64_t total_rows(std::int64_t own) const;
  /// Runs the replicas on their parts of the first `rows` rows of a batch.
  void run_on(const std::vector<Tensor>& batch, std::int64_t rows, std::int64_t total_rows,
              const std::function<void(const Part&)>& work);
  /// Calls `work` as the first replica, on its part and alone. It can trace, but run no collective.
  void trace_on(const std::vector<Tensor>& batch, const std::function<void(const Part&)>& work);
  /// Fails the other workers' collectives with this one's error, so that none waits for it.
  void tell_others(const std::exception_ptr& failure) const;

 private:
  class LocalReplica;

  [[nodiscard]] Part part_of(const std::vector<Tensor>& batch, std::int64_t rows,
                             std::size_t slot) const;
  void run(const std::vector<double>& shares, const std::function<void(std::size_t)>& work);
  void as_replica(std::size_t slot, const std::function<void()>& work);
  [[noreturn]] void fail_run(const std::vector<std::exception_ptr>& failures);
  void cancel();
  void start_over();
  void note_wait(Duration waited);

  MultiWorkerOptions options_;
  Team* team_;
  std::vector<std::string> devices_;
  Mirrors mirrors_;
  Variable index_;
  Variable share_;
  std::vector<std::unique_ptr<LocalReplica>> locals_;
  std::mutex running_;
  std::mutex cancelling_;
  std::unique_ptr<capi::Cancellation> cancellation_;
  std::atomic<bool> has_timed_out_ = false;
  int python_calls_ = 0;
  std::optional<Group> replicas_;
  std::optional<Group> workers_;
  ReplicaThreads threads_;
  std::optional<Watchdog> watchdog_;  // last, so that its thread stops first
};

}  // namespace tenrill::distribute
