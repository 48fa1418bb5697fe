#include <tenrill/distribute/strategy.h>

#include "core/thread_state.h"
#include "distribute/agreement.h"
#include "distribute/collectives.h"
#include "ops/common.h"

namespace tenrill::distribute {
namespace {

// As in Python, an evaluator is no part of the training.
Tasks workers_of(Cluster cluster) {
  cluster.jobs.erase("evaluator");
  for (const auto& [job, addresses] : cluster.jobs) {
    if (job != "chief" && job != "worker" && !addresses.empty()) {
      fail(ErrorCode::unimplemented,
           R"(the cluster has the job "{}"; expected "chief" and "worker")", job);
    }
    if (job == "chief" && addresses.size() > 1)
      fail("the cluster has {} chiefs; expected at most 1", addresses.size());
  }
  return Tasks(cluster);
}

std::shared_ptr<StrategyState> join_workers(const MultiWorkerOptions& options) {
  const std::optional<Cluster> cluster =
      options.cluster ? options.cluster : cluster_from_environment();
  if (!cluster || cluster->job == "evaluator" || workers_of(*cluster).all.size() == 1)
    return std::make_shared<StrategyState>(options, nullptr);
  Team& team = Team::join(workers_of(*cluster),
                          {cluster, options.timeout, options.join_timeout, options.listen_on});
  // Traces can outlive the Strategy, and their collectives must still time out.
  static std::shared_ptr<StrategyState>* kept = nullptr;
  kept = new std::shared_ptr(std::make_shared<StrategyState>(options, &team));
  const StrategyState& state = **kept;
  if (options.python_peers) return *kept;
  require_same(state, "options",
               {fmt::format("{} devices", state.local_count()),
                fmt::format("pack_bytes {}", options.pack_bytes),
                fmt::format("data_is_sharded {}", options.data_is_sharded)});
  share_random_stream(state);
  return *kept;
}

std::int64_t rows_in(const std::vector<Tensor>& batch) {
  if (batch.empty()) fail("the batch has no tensors");
  for (const Tensor& x : batch) {
    ops::require(x.rank() > 0, x, "a row for each sample");
    ops::require(x.shape()[0] == batch.front().shape()[0], x,
                 fmt::format("{} rows, as the first tensor has", batch.front().shape()[0]));
  }
  return batch.front().shape()[0];
}

}  // namespace

MirroredStrategy::MirroredStrategy(const MirroredOptions& options)
    : Strategy(with_context("MirroredStrategy", [&] {
        return std::make_shared<StrategyState>(MultiWorkerOptions{.timeout = options.timeout,
                                                                  .devices = options.devices,
                                                                  .pack_bytes = options.pack_bytes},
                                               nullptr);
      })) {}

MultiWorkerMirroredStrategy::MultiWorkerMirroredStrategy(const MultiWorkerOptions& options)
    : Strategy(with_context("MultiWorkerMirroredStrategy", [&] { return join_workers(options); })) {
}

int Strategy::replica_count() const { return state_->replica_count(); }

int Strategy::worker_count() const { return state_->worker_count(); }

int Strategy::worker_index() const { return state_->worker_index(); }

std::size_t Strategy::local_count() const { return state_->local_count(); }

Tensor Strategy::replica_index() const { return state_->group().index(); }

Tensor Strategy::share() const { return state_->group().share(DType::float64); }

void Strategy::run_each(const std::function<void(std::size_t)>& work) const { state_->run(work); }

std::vector<Tensor> Strategy::run_parts(const std::vector<Tensor>& batch,
                                        const PartFunction& step) const {
  return with_context("run_batch", [&] {
    const std::int64_t rows = rows_in(batch);
    std::vector<Tensor> first;
    state_->run_on(batch, rows, state_->total_rows(rows), [&](const Part& part) {
      std::vector<Tensor> means =
          weighted_means(state_->group(), step(part.slot, part.tensors), state_->pack_bytes());
      if (part.slot == 0) first = std::move(means);
    });
    return first;
  });
}

std::vector<Gradient> Strategy::average_gradients(const std::vector<Gradient>& gradients) const {
  return with_context("average_gradients", [&] {
    return mean_gradients(state_->group(), gradients, state_->pack_bytes());
  });
}

void Strategy::synchronize(const std::vector<Variable>& variables) const {
  with_context("synchronize", [&] {
    if (thread_state().tracer != nullptr || StrategyState::current() != nullptr)
      fail(ErrorCode::failed_precondition, "it belongs outside run and outside traces");
    if (worker_count() == 1) return;
    require_same(*state_, "models", lines_of(variables));
    TensorMap values;
    for (const Variable& variable : variables)
      values.emplace(std::to_string(values.size()), variable.read());
    values = from_chief(*state_, values);
    for (std::size_t i = 0; i < variables.size(); ++i)
      variables[i].assign(values.at(std::to_string(i)));
  });
}

}  // namespace tenrill::distribute
