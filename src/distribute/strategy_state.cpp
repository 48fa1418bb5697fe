#include "distribute/strategy_state.h"

#include <tenrill/core/device.h>
#include <tenrill/ops/creation.h>
#include <tenrill/ops/logic.h>
#include <tenrill/ops/operators.h>

#include <algorithm>
#include <set>

#include "core/config.h"
#include "core/thread_state.h"
#include "distribute/agreement.h"
#include "distribute/collectives.h"
#include "distribute/server.h"
#include "ops/along.h"
#include "state/access.h"

namespace tenrill::distribute {
namespace {

// Every worker must have the same keys, whatever local strategies it has had. Python's count
// from 1.
constexpr int first_team_key = 1 << 20;
constexpr int first_python_instance = 100;

int fresh_local_keys() {
  static std::atomic<int> next = 2 * first_team_key;
  return next.fetch_add(Group::key_count);
}

std::vector<std::string> replica_devices(const std::vector<std::string>& given) {
  const HostScope eagerly;
  std::vector<std::string> chosen;
  for (const std::string& name : given) {
    const DeviceScope must_exist(name);
    const std::string device = canonical_device(name);
    if (!device.starts_with("/device:")) fail("\"{}\" is not a device of this process", name);
    if (std::ranges::count(chosen, device) > 0) fail("the device \"{}\" is given twice", name);
    chosen.push_back(device);
  }
  for (const char* type : {"/device:GPU:", "/device:CPU:"}) {
    if (!chosen.empty()) break;
    std::ranges::copy_if(devices(), std::back_inserter(chosen),
                         [&](const std::string& device) { return device.starts_with(type); });
  }
  const auto type_of = [](const std::string& device) {
    return device.substr(0, device.rfind(':'));
  };
  if (std::ranges::count(chosen, type_of(chosen.front()), type_of) != std::ssize(chosen))
    fail("the devices {} are of several types", quoted_list(chosen));
  return chosen;
}

Variable own_variable(const Value& value, DType dtype, const char* name) {
  const HostScope host;
  return Variable(ops::scalar(value, dtype), {.trainable = false, .name = name});
}

// Workers whose optimisers differ would train on, each to a model of its own.
bool is_time_to_compare(std::int64_t updates) { return updates == 10 || updates % 1000 == 0; }

bool is_cancellation(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    return error.code() == ErrorCode::cancelled;
  } catch (...) {
    return false;
  }
}

std::string message_of(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "an exception";
  }
}

}  // namespace

class StrategyState::LocalReplica final : public Replica {
 public:
  explicit LocalReplica(StrategyState& owner) : strategy(owner) {}

  Tensor own_handle(const Tensor& handle, Effect effect) override {
    Tensor own = strategy.mirrors_.handle_for(handle, slot, serial);
    tenrill::detail::VariableInfo* variable = TensorAccess::state(handle).variable.get();
    if (variable == nullptr || effect != Effect::writes || !seen_.insert(variable).second)
      return own;
    if (variable->is_averaged) {
      changed_.push_back(VariableAccess::variable(handle));
      before_.push_back(changed_.back().read());
    }
    if (slot == 0 && variable->shared_updates && is_time_to_compare(++*variable->shared_updates))
      to_compare.push_back(VariableAccess::variable(handle));
    return own;
  }

  [[nodiscard]] Tensor index() const override { return strategy.index_.read(); }

  void begin(double share) {
    seen_.clear();
    to_compare.clear();
    changed_.clear();
    before_.clear();
    if (std::exchange(numbered_under_, serial) != serial) {
      strategy.index_.assign((strategy.worker_index() * std::ssize(strategy.devices_)) +
                             static_cast<std::int64_t>(slot));
      share_ = -1;
    }
    if (std::exchange(share_, share) != share) strategy.share_.assign(share);
  }

  // It averages the changes and not the values, so that what did not change stays exactly as it is.
  void end() {
    std::vector<Tensor> changes(changed_.size());
    for (std::size_t i = 0; i < changes.size(); ++i)
      changes[i] = where(changed_[i] == before_[i], 0, changed_[i] - before_[i]);
    changes = weighted_means(*strategy.replicas_, changes, strategy.pack_bytes());
    for (std::size_t i = 0; i < changes.size(); ++i) changed_[i].assign(before_[i] + changes[i]);
    changed_.clear();
    before_.clear();
  }

  StrategyState& strategy;
  std::vector<Variable> to_compare;  // with the other workers', after this run

 private:
  std::uint64_t numbered_under_ = 0;
  double share_ = -1;
  std::set<const tenrill::detail::VariableInfo*> seen_;
  std::vector<Variable> changed_;
  std::vector<Tensor> before_;
};

StrategyState* StrategyState::current() {
  Replica* replica = thread_state().replica;
  return replica != nullptr ? &static_cast<LocalReplica*>(replica)->strategy : nullptr;
}

StrategyState::StrategyState(const MultiWorkerOptions& options, Team* team)
    : options_(options),
      team_(team),
      devices_(replica_devices(options.devices)),
      mirrors_(devices_),
      index_(own_variable(0, DType::int64, "replica_index")),
      share_(own_variable(1, DType::float64, "replica_share")),
      threads_(devices_.size()) {
  check_timeout("timeout", options.timeout);
  for (const std::string& device : devices_) {
    locals_.push_back(std::make_unique<LocalReplica>(*this));
    locals_.back()->device = device;
    locals_.back()->slot = locals_.size() - 1;
  }
  if (replica_count() > 1)
    watchdog_.emplace(options.timeout, [this](Duration waited) { note_wait(waited); });
  workers_.emplace(
      worker_count(), first_team_key + Group::key_count, watchdog_ ? &*watchdog_ : nullptr,
      own_variable(worker_index(), DType::int64, "worker_index"),
      own_variable(1.0 / worker_count(), DType::float64, "worker_share"), "/device:CPU:0");
  start_over();
}

StrategyState::~StrategyState() = default;

int StrategyState::worker_count() const {
  return team_ != nullptr ? static_cast<int>(team_->tasks().all.size()) : 1;
}

int StrategyState::worker_index() const {
  return team_ != nullptr ? static_cast<int>(team_->tasks().own_position) : 0;
}

int StrategyState::replica_count() const {
  return worker_count() * static_cast<int>(local_count());
}

std::string StrategyState::title_of(std::size_t worker) const {
  return team_ != nullptr ? team_->tasks().all.at(worker).title() : "this process";
}

const Group& StrategyState::group() const {
  if (has_python_peers())
    fail(ErrorCode::unimplemented, "with python_peers, only all_reduce works, and outside run");
  if (current() == nullptr) return *workers_;
  if (current() != this) fail(ErrorCode::failed_precondition, "another strategy is running");
  return *replicas_;
}

Tensor StrategyState::reduce_with_python(const Tensor& x, const char* merge) {
  return workers_->reduce_with_python(x, merge, first_python_instance + python_calls_++);
}

// After a cancellation, TensorFlow may hold half of a collective under the old keys, and the copies
// of the variables may differ.
void StrategyState::start_over() {
  static std::atomic<std::uint64_t> serials = 0;
  const std::uint64_t serial = ++serials;
  const std::scoped_lock lock(cancelling_);
  cancellation_ = std::make_unique<capi::Cancellation>();
  for (const auto& replica : locals_) {
    replica->serial = serial;
    replica->cancellation = cancellation_.get();
  }
  replicas_.emplace(replica_count(), team_ != nullptr ? first_team_key : fresh_local_keys(),
                    watchdog_ ? &*watchdog_ : nullptr, index_, share_, "");
  if (watchdog_) watchdog_->reset();
  has_timed_out_ = false;
}

void StrategyState::cancel() {
  const std::scoped_lock lock(cancelling_);
  cancellation_->cancel();
}

void StrategyState::note_wait(Duration waited) {
  if (team_ != nullptr) return team_->note_wait(waited);
  if (waited >= options_.timeout * 7 / 8 && !has_timed_out_.exchange(true)) cancel();
}

void StrategyState::as_replica(std::size_t slot, const std::function<void()>& work) {
  // A lone replica computes exactly what the program would without a strategy.
  const bool is_alone = replica_count() == 1;
  const ModeScope scope(nullptr, is_alone ? &devices_.front() : nullptr,
                        is_alone ? nullptr : locals_[slot].get());
  work();
}

void StrategyState::fail_run(const std::vector<std::exception_ptr>& failures) {
  const bool has_timed_out = has_timed_out_;
  const auto cause = std::ranges::find_if_not(failures, is_cancellation);
  if (team_ == nullptr) start_over();
  if (cause == failures.end() && has_timed_out) {
    fail(ErrorCode::deadline_exceeded,
         "a replica did not come to a collective within the timeout of {}. Do all make the same "
         "calls?",
         seconds_text(options_.timeout));
  }
  std::rethrow_exception(cause != failures.end() ? *cause : failures.front());
}

void StrategyState::run(const std::vector<double>& shares,
                        const std::function<void(std::size_t)>& work) {
  if (thread_state().tracer != nullptr || current() != nullptr) {
    fail(ErrorCode::failed_precondition,
         "a strategy cannot be run in a trace, or by a replica. Pass it the jitted function.");
  }
  static_cast<void>(group());
  if (replica_count() == 1) return as_replica(0, [&] { work(0); });
  const std::scoped_lock lock(running_);
  if (team_ != nullptr) team_->require_whole();
  if (cancellation_->is_cancelled()) start_over();
  mirrors_.tidy();
  std::mutex noting;
  std::vector<std::exception_ptr> failures;
  threads_.run([&](std::size_t slot) {
    try {
      as_replica(slot, [&] {
        locals_[slot]->begin(shares[slot]);
        work(slot);
        locals_[slot]->end();
      });
    } catch (...) {
      const std::scoped_lock noted(noting);
      failures.push_back(std::current_exception());
      tell_others(failures.back());
      cancel();
    }
  });
  if (!failures.empty()) fail_run(failures);
  const std::vector<Variable> due = std::exchange(locals_.front()->to_compare, {});
  if (!due.empty()) require_in_step(*this, due);
}

void StrategyState::tell_others(const std::exception_ptr& failure) const {
  if (team_ == nullptr || is_cancellation(failure)) return;
  team_->give_up({ErrorCode::aborted,
                  fmt::format("{} failed: {}", team_->tasks().own().title(), message_of(failure))});
}

void StrategyState::run(const std::function<void(std::size_t)>& work) {
  run(std::vector(local_count(), 1.0 / replica_count()), work);
}

std::int64_t StrategyState::total_rows(std::int64_t own) const {
  const HostScope host;
  return data_is_sharded() ? group().reduce(ops::index_scalar(own)).item<std::int64_t>() : own;
}

Part StrategyState::part_of(const std::vector<Tensor>& batch, std::int64_t rows,
                            std::size_t slot) const {
  const auto locals = static_cast<std::int64_t>(local_count());
  const std::int64_t parts = data_is_sharded() ? locals : replica_count();
  const std::int64_t part =
      static_cast<std::int64_t>(slot) + (data_is_sharded() ? 0 : worker_index() * locals);
  const std::int64_t first = (part * (rows / parts)) + std::min(part, rows % parts);
  Part own{slot, {}, (rows / parts) + (part < rows % parts ? 1 : 0)};
  const HostScope host;
  for (const Tensor& x : batch) {
    // Many kernels take no empty batch, and a replica must still come to each collective.
    own.tensors.push_back(own.rows > 0 ? ops::slice_along(x, 0, first, own.rows)
                                       : ops::fit_along(x, 0, 1));
  }
  return own;
}

void StrategyState::run_on(const std::vector<Tensor>& batch, std::int64_t rows,
                           std::int64_t total_rows, const std::function<void(const Part&)>& work) {
  if (total_rows == 0) fail("the batch has no rows");
  std::vector<Part> parts;
  std::vector<double> shares;
  for (std::size_t slot = 0; slot < local_count(); ++slot) {
    parts.push_back(part_of(batch, rows, slot));
    shares.push_back(static_cast<double>(parts.back().rows) / static_cast<double>(total_rows));
  }
  run(shares, [&](std::size_t slot) { work(parts[slot]); });
}

void StrategyState::trace_on(const std::vector<Tensor>& batch,
                             const std::function<void(const Part&)>& work) {
  const Part part = part_of(batch, batch.front().shape()[0], 0);
  const std::scoped_lock lock(running_);
  as_replica(0, [&] { work(part); });
}

}  // namespace tenrill::distribute
