#pragma once

#include <tenrill/autodiff/gradient.h>
#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>
#include <tenrill/distribute/cluster.h>
#include <tenrill/function/tree.h>
#include <tenrill/state/variable.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace tenrill::distribute {

/// How `all_reduce` makes one value of several.
enum class Reduction : std::uint8_t {
  sum,   ///< Their total.
  mean,  ///< Their total over their number. It takes floats only.
  min,   ///< The least, which has no gradient.
  max,   ///< The greatest, which has no gradient.
};

namespace detail {
class StrategyState;
}  // namespace detail

/// Runs one program on several devices at once, each with its own copy of the variables. Each of
/// those is a replica, and each process is a worker. Copies of a Strategy are the same one.
///
/// The collectives, from `all_reduce` to `barrier`, join the replicas inside `run` and `run_batch`,
/// and the workers outside them. All must make the same calls in the same order, from one thread
/// each. They work eagerly and in `jit`, but not with XLA.
class TENRILL_API Strategy {
 public:
  /// How many replicas there are, in all workers.
  [[nodiscard]] int replica_count() const;
  /// How many workers there are.
  [[nodiscard]] int worker_count() const;
  /// This one's number, counted from the chief.
  [[nodiscard]] int worker_index() const;
  /// Whether this is the first worker, which prints and writes for all.
  [[nodiscard]] bool is_chief() const { return worker_index() == 0; }

  /// The replica's number, or outside `run` the worker's, as an int64 scalar.
  [[nodiscard]] Tensor replica_index() const;
  /// The part of the batch's rows that the replica has, as a float64 scalar. The shares add up
  /// to 1. Outside `run_batch` they are equal.
  [[nodiscard]] Tensor share() const;

  /// Calls `function()` once for each of this worker's replicas, side by side, and returns a vector
  /// of the results, if it has any. The replicas must leave the variables equal, as optimisers and
  /// metrics do: code outside sees the first one's.
  template <class F>
  auto run(F&& function) const {
    using Result = decltype(function());
    if constexpr (std::is_void_v<Result>) {
      run_each([&](std::size_t /*slot*/) { function(); });
    } else {
      std::vector<std::optional<tenrill::detail::TreeOf<Result>>> slots(local_count());
      run_each([&](std::size_t slot) { slots[slot].emplace(function()); });
      std::vector<tenrill::detail::TreeOf<Result>> results;
      results.reserve(slots.size());
      for (auto& slot : slots) results.push_back(*std::move(slot));
      return results;
    }
  }

  /// As `run`, calling `step(batch...)` with each replica's rows of the batch. `step` returns
  /// nothing or floats that are means over its rows, and this gives the means over all rows. Both
  /// can be nested as for `jit`. A replica with no rows gets a stand-in, and a share of 0.
  template <class F, class... Batch>
  auto run_batch(F&& step, const Batch&... batch) const {
    const std::tuple<tenrill::detail::TreeOf<Batch>...> whole(batch...);
    const auto call = [&](const auto&... part) {
      return tenrill::detail::call_for_tree(step, part...);
    };
    std::optional<decltype(std::apply(call, whole))> first;
    const std::vector<Tensor> means =
        run_parts(tenrill::detail::leaves_of(whole).tensors,
                  [&](std::size_t slot, const std::vector<Tensor>& part) {
                    const auto result = std::apply(call, tenrill::detail::rebuilt(whole, part));
                    if (slot == 0) first = result;
                    return tenrill::detail::leaves_of(result).tensors;
                  });
    return tenrill::detail::as_result(tenrill::detail::rebuilt(*std::move(first), means));
  }

  /// Combines everyone's `x`, element by element. They are real numbers, of one dtype and shape.
  [[nodiscard]] Tensor all_reduce(const Tensor& x, Reduction reduction = Reduction::sum) const;
  /// Everyone's `x` in order, joined along the first axis, whose size can differ. Scalars give a
  /// vector. It takes no strings.
  [[nodiscard]] Tensor all_gather(const Tensor& x) const;
  /// The `x` of number `root`. The others pass one of the same dtype and shape. It takes no
  /// strings.
  [[nodiscard]] Tensor broadcast(const Tensor& x, int root = 0) const;
  /// Waits until everyone has come here.
  void barrier() const;

  /// The gradients of the whole batch's mean loss, from those of each replica's mean. Sparse ones
  /// stay sparse. An optimiser does this itself.
  [[nodiscard]] std::vector<Gradient> average_gradients(
      const std::vector<Gradient>& gradients) const;
  /// Outside `run`: gives every worker the chief's values. Throws if their variables differ in
  /// number, dtype or shape.
  void synchronize(const std::vector<Variable>& variables) const;

 protected:
  /// For the built-in strategies.
  explicit Strategy(std::shared_ptr<detail::StrategyState> state) : state_(std::move(state)) {}

 private:
  friend class detail::StrategyState;

  using PartFunction =
      std::function<std::vector<Tensor>(std::size_t slot, const std::vector<Tensor>& part)>;

  [[nodiscard]] std::size_t local_count() const;
  void run_each(const std::function<void(std::size_t slot)>& work) const;
  [[nodiscard]] std::vector<Tensor> run_parts(const std::vector<Tensor>& batch,
                                              const PartFunction& step) const;

  std::shared_ptr<detail::StrategyState> state_;
};

/// Options of `MirroredStrategy`.
struct MirroredOptions {
  /// One for each replica, such as "gpu:1". By default every GPU, or without one every CPU device.
  std::vector<std::string> devices = {};
  /// A replica's wait for the others fails within this time.
  std::chrono::milliseconds timeout = std::chrono::minutes(2);
  /// Gradients are sent together, in packs of about this size.
  std::size_t pack_bytes = std::size_t{16} << 20;
};

/// Replicas on the devices of this process. It opens no port.
class TENRILL_API MirroredStrategy final : public Strategy {
 public:
  /// Throws if there is no such device.
  explicit MirroredStrategy(const MirroredOptions& options = {});
};

/// Options of `MultiWorkerMirroredStrategy`. The first four are those of `ClusterOptions`, whose
/// warning holds here too.
struct MultiWorkerOptions {
  /// The jobs "chief", which is optional, and "worker". By default, the cluster in `TF_CONFIG`.
  std::optional<Cluster> cluster = {};
  /// A wait for the others fails within this time, so it must cover the chief's longest write.
  std::chrono::milliseconds timeout = ClusterOptions().timeout;
  /// How long to wait for the other workers to start.
  std::chrono::milliseconds join_timeout = ClusterOptions().join_timeout;
  /// The host to listen on, if not that of this task's address. "0.0.0.0" is every interface.
  std::string listen_on = {};
  /// This worker's devices, as in `MirroredOptions`. Every worker has as many.
  std::vector<std::string> devices = {};
  /// Gradients are sent together, in packs of about this size.
  std::size_t pack_bytes = MirroredOptions().pack_bytes;
  /// Whether each worker has data of its own, so that a batch is the workers' batches together. By
  /// default all read the same batches, and each keeps its rows.
  bool data_is_sharded = false;
  /// Whether some workers run Python's strategy of this name. Only `all_reduce` then works, outside
  /// `run`, and nothing checks that the shapes agree.
  bool python_peers = false;
};

/// Replicas in several processes, each of which runs the same program.
class TENRILL_API MultiWorkerMirroredStrategy final : public Strategy {
 public:
  /// Starts a server and waits for the other workers, then takes over the chief's random state so
  /// that new weights are equal. It comes before the process's first op, and once. With no cluster,
  /// or one of a single worker, it is a MirroredStrategy.
  explicit MultiWorkerMirroredStrategy(const MultiWorkerOptions& options = {});
};

}  // namespace tenrill::distribute
