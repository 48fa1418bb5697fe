// The queue of a Service, and the threads that empty it.

#include <tenrill/base/limits.h>
#include <tenrill/serve/service.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <functional>
#include <thread>

#include "base/fail.h"
#include "serve/batch.h"

namespace tenrill {
namespace {

ServiceOptions checked(const ServiceOptions& options) {
  if (options.max_batch == 0 || options.max_queue == 0) {
    fail("Service: max_batch is {} and max_queue {}; expected 1 or more", options.max_batch,
         options.max_queue);
  }
  if (options.max_wait.count() < 0 || options.max_wait > std::chrono::hours(1)) {
    fail("Service: max_wait is {} us; expected 0 to an hour", options.max_wait.count());
  }
  if (options.threads < 0 || options.threads > limits::max_threads) {
    fail("Service: threads is {}; expected 0 to {}", options.threads, limits::max_threads);
  }
  return options;
}

// What the current model's clients send has to fit the next, and what they read has to be there.
void require_same_clients(const Signature& next, const Signature& current) {
  const auto text = [](const TensorInfo& end) {
    return fmt::format("{}: {}", end.name, describe(end.dtype, end.shape));
  };
  const auto is_alike = [](const TensorInfo& now, const TensorInfo& was) {
    return now.name == was.name && now.dtype == was.dtype && (now.optional || !was.optional);
  };
  const auto fits = [&](const TensorInfo& now, const TensorInfo& was) {
    return is_alike(now, was) && now.shape.is_compatible_with(was.shape);
  };
  if (!std::ranges::equal(next.inputs(), current.inputs(), fits)) {
    fail("Service::swap_model: the new model takes {}; expected {}, and the same to be optional",
         quoted_list(next.inputs(), text), quoted_list(current.inputs(), text));
  }
  for (const TensorInfo& was : current.outputs()) {
    if (std::ranges::none_of(next.outputs(), [&](const auto& now) { return is_alike(now, was); })) {
      fail("Service::swap_model: the new model gives {}; expected \"{}\" among them",
           quoted_list(next.outputs(), text), text(was));
    }
  }
}

}  // namespace

class Service::State {
 public:
  State(const Signature& signature, const ServiceOptions& options)
      : options_(checked(options)),
        batcher_(std::make_shared<Batcher>(signature, options.max_batch > 1)) {}

  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    std::unique_lock lock(mutex_);
    is_closing_ = true;
    lock.unlock();
    has_work_.notify_all();
    is_full_.notify_all();
    for (std::thread& worker : workers_) worker.join();
  }

  // Apart from the constructor, so that the destructor joins those that started if one cannot.
  void start() {
    const auto cores = std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
    while (std::ssize(workers_) < (options_.threads != 0 ? options_.threads : cores))
      workers_.emplace_back([this] { work(); });
  }

  std::future<TensorMap> submit(const TensorMap& inputs) {
    capi::require_threads();
    Request request = batcher()->request_for(inputs);
    std::future<TensorMap> answer = request.promise.get_future();
    request.arrived = std::chrono::steady_clock::now();
    std::unique_lock lock(mutex_);
    if (queue_.size() >= options_.max_queue) {
      ++stats_.refused;
      fail(ErrorCode::resource_exhausted,
           "Service: the queue is full, with {} requests. Try again later, or raise max_queue.",
           queue_.size());
    }
    queued_rows_ += weight_of(request);
    queue_.push_back(std::move(request));
    const bool wakes_gatherer = is_gathering_ && has_enough();
    const bool wakes_worker = !is_gathering_;
    lock.unlock();
    if (wakes_gatherer) is_full_.notify_one();
    if (wakes_worker) has_work_.notify_one();
    return answer;
  }

  void serve(const Signature& signature) {
    require_same_clients(signature, batcher()->signature());
    auto next = std::make_shared<Batcher>(signature, options_.max_batch > 1);
    const detail::BoundSignature& bound = detail::SignatureAccess::bound(signature);
    bound.runner().prepare(bound.index());
    const std::scoped_lock lock(mutex_);
    batcher_.swap(next);  // the old model is freed after the lock
  }

  std::shared_ptr<Batcher> batcher() const {
    const std::scoped_lock lock(mutex_);
    return batcher_;
  }

  ServiceStats stats() const {
    const std::scoped_lock lock(mutex_);
    ServiceStats stats = stats_;
    stats.waiting = queue_.size();
    stats.why_batching_stopped = batcher_->why_stopped();
    return stats;
  }

 private:
  // One that runs alone ends the wait, as a full batch does.
  [[nodiscard]] std::size_t weight_of(const Request& request) const {
    return request.rows == 0 ? options_.max_batch : std::min(request.rows, options_.max_batch);
  }

  [[nodiscard]] bool has_enough() const {
    return is_closing_ || queued_rows_ >= options_.max_batch || queue_.size() >= options_.max_queue;
  }

  [[nodiscard]] bool can_start() const {
    return !queue_.empty() && !is_gathering_ && !(queue_[0].batcher->is_stateful() && running_ > 0);
  }

  // The oldest request, and those that fit in with it.
  std::vector<Request> take_batch() {
    std::vector<Request> batch;
    std::size_t rows = 0;
    for (auto next = queue_.begin(); next != queue_.end() && rows < options_.max_batch;) {
      const std::size_t weight = weight_of(*next);
      if (batch.empty() || (weight <= options_.max_batch - rows && batch[0].can_join(*next))) {
        rows += weight;
        batch.push_back(std::move(*next));
        next = queue_.erase(next);
      } else {
        ++next;
      }
    }
    queued_rows_ -= rows;
    return batch;
  }

  // Empty once the service has closed. One worker at a time waits for a batch to fill.
  std::vector<Request> next_batch() {
    std::unique_lock lock(mutex_);
    has_work_.wait(lock, [&] { return can_start() || (is_closing_ && queue_.empty()); });
    if (queue_.empty()) return {};
    is_gathering_ = true;
    is_full_.wait_until(lock, queue_[0].arrived + options_.max_wait, [&] { return has_enough(); });
    is_gathering_ = false;
    std::vector<Request> batch = take_batch();
    ++running_;
    if (can_start()) has_work_.notify_one();
    if (is_closing_) has_work_.notify_all();
    return batch;
  }

  void work() {
    while (true) {
      std::vector<Request> batch = next_batch();
      if (batch.empty()) return;
      batch[0].batcher->answer(batch, [&] {
        const std::scoped_lock lock(mutex_);
        --running_;
        ++stats_.batches;
        stats_.requests += batch.size();
      });
    }
  }

  ServiceOptions options_;
  mutable std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable is_full_;
  std::shared_ptr<Batcher> batcher_;
  std::deque<Request> queue_;
  std::size_t queued_rows_ = 0;
  std::size_t running_ = 0;
  bool is_gathering_ = false;
  bool is_closing_ = false;
  ServiceStats stats_;
  std::vector<std::thread> workers_;
};

Service::Service(const Signature& signature, const ServiceOptions& options)
    : state_(std::make_unique<State>(signature, options)) {
  state_->start();
}

Service::~Service() = default;

std::future<TensorMap> Service::submit(const TensorMap& inputs) const {
  return state_->submit(inputs);
}

void Service::swap_model(const Signature& signature) { state_->serve(signature); }

void Service::swap_model(const Model& model) {
  swap_model(model.signature(state_->batcher()->signature().name()));
}

ServiceStats Service::stats() const { return state_->stats(); }

}  // namespace tenrill
