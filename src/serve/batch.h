#pragma once

#include <tenrill/core/tensor_map.h>
#include <tenrill/serve/signature.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "serve/bound_signature.h"

// Answering several requests with one call.
namespace tenrill {

class Batcher;

struct Request {
  std::shared_ptr<Batcher> batcher;
  std::vector<Tensor> inputs;  ///< In the signature's order; undefined where one is left out.
  std::size_t rows = 0;        ///< 0 if it has to run alone.
  std::chrono::steady_clock::time_point arrived = {};
  std::promise<TensorMap> promise = {};

  /// Whether one call can take both.
  [[nodiscard]] bool can_join(const Request& other) const;
};

/// One version of a served model.
class Batcher : public std::enable_shared_from_this<Batcher> {
 public:
  /// Throws if it `joins` requests and the signature does not allow that.
  Batcher(const Signature& signature, bool joins);

  /// Throws if the inputs do not fit.
  [[nodiscard]] Request request_for(const TensorMap& inputs);

  /// Computes the answers, calls `then` and fulfils each promise. The requests can join.
  void answer(std::span<Request> requests, const std::function<void()>& then);

  [[nodiscard]] const Signature& signature() const { return signature_; }
  [[nodiscard]] bool is_stateful() const { return is_stateful_; }
  [[nodiscard]] std::string why_stopped() const;

 private:
  struct Answer {
    std::vector<Tensor> outputs;
    std::exception_ptr error = {};
  };

  [[nodiscard]] std::vector<Tensor> call(std::span<const Tensor> inputs) const;
  [[nodiscard]] std::vector<Answer> each_alone(std::span<const Request> requests) const;
  std::vector<Answer> together(std::span<const Request> requests);
  std::vector<Answer> checked(std::span<const Request> requests, std::vector<Answer> joined);
  void stop(const std::string& reason);

  Signature signature_;
  const detail::BoundSignature& bound_;
  bool is_stateful_;
  std::atomic<bool> joins_;
  std::atomic<int> varied_checks_{0};
  std::atomic<bool> has_checked_equal_{false};
  mutable std::mutex mutex_;
  std::string why_stopped_;
};

}  // namespace tenrill
