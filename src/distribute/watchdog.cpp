#include "distribute/watchdog.h"

#include <tenrill/graph/scope.h>

#include <condition_variable>
#include <optional>

#include "core/thread_state.h"
#include "ops/common.h"

namespace tenrill::distribute {

Watchdog::Watchdog(Duration timeout, std::function<void(Duration)> on_look)
    : on_look_(std::move(on_look)) {
  const HostScope host;
  counts_ = ops::run("VarHandleOp", {}, {{"dtype", DType::int64}, {"shape", Shape{2}}});
  entering_ = ops::index_vector(ops::Ints{1, 0});
  leaving_ = ops::index_vector(ops::Ints{0, 1});
  reset();
  const Duration pause = std::min(timeout / 32, Duration(250));
  thread_ = std::jthread([this, pause](const std::stop_token& stop) { watch(stop, pause); });
}

void Watchdog::enter(const Tensor& input) const {
  // Computing the input is no wait.
  std::optional<ControlDependencies> after;
  if (input.is_symbolic()) after.emplace(std::vector{producer(input)});
  dispatch("AssignAddVariableOp", {counts_, entering_});
}

void Watchdog::leave() const { dispatch("AssignAddVariableOp", {counts_, leaving_}); }

void Watchdog::reset() const {
  const HostScope host;
  dispatch("AssignVariableOp", {counts_, ops::index_vector(ops::Ints{0, 0})});
}

void Watchdog::watch(const std::stop_token& stop, Duration pause) const {
  const HostScope host;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  ops::Ints seen;
  Duration waited{0};
  while (!std::condition_variable_any().wait_for(lock, stop, pause,
                                                 [&] { return stop.stop_requested(); })) {
    const ops::Ints counts =
        ops::run("ReadVariableOp", {counts_}, {{"dtype", DType::int64}}).to_vector<std::int64_t>();
    // By looks and not by the clock, so that a job that is suspended as a whole can go on.
    waited = counts[0] != counts[1] && counts == seen ? waited + pause : Duration(0);
    seen = counts;
    on_look_(waited);
  }
}

}  // namespace tenrill::distribute
