#pragma once

#include <tenrill/autodiff/gradient.h>

#include <atomic>
#include <span>
#include <unordered_map>
#include <vector>

#include "autodiff/call.h"
#include "core/tensor_state.h"

namespace tenrill {

namespace detail {
class Tape;
}  // namespace detail

/// The calls that depend on some watched tensors, and the backward pass over them.
class detail::Tape {
 public:
  /// What a backward pass does with the record.
  enum class Afterwards : std::uint8_t { keep, discard };

  explicit Tape(bool watches_variables) : watches_variables_(watches_variables) {}

  void watch(const Tensor& tensor);
  /// Whether the tensor is watched, or depends on one that is.
  [[nodiscard]] bool tracks(const Tensor& tensor) const;
  /// As `tracks`, after watching it if it is a variable that is watched on sight.
  bool notices(const Tensor& tensor);
  [[nodiscard]] bool watches_variables() const { return watches_variables_; }
  [[nodiscard]] const std::vector<Tensor>& watched() const { return watched_; }

  /// Adds a call, if it tracks one of its inputs.
  void record(const SharedCall& call);

  /// The gradient for each source, given that of each target. Targets and sources that it does not
  /// track, and seeds that are undefined, count as unconnected.
  std::vector<Gradient> gradients(std::span<const Tensor> targets, std::span<const Gradient> seeds,
                                  std::span<const Tensor> sources, Afterwards afterwards);
  /// Frees the record.
  void discard();

  [[nodiscard]] bool is_recording() const { return !is_stopped && pauses == 0; }

  std::atomic<bool> is_stopped{false};
  int pauses = 0;
  bool is_intercepting =
      false;  ///< Paused while the tapes before it take a call of its own making.
  bool is_persistent = false;
  bool is_discarded = false;

 private:
  static constexpr std::size_t untracked = ~std::size_t{0};

  // Tracked tensors are numbered as they come. A node's outputs have consecutive numbers.
  struct Node {
    SharedCall call;
    std::vector<std::size_t> inputs;
    std::size_t first_output;
  };

  [[nodiscard]] std::size_t number_of(const Tensor& tensor) const;
  [[nodiscard]] std::vector<char> dependents_of(std::span<const Tensor> sources) const;

  bool watches_variables_;
  std::vector<Tensor> watched_;
  std::vector<Node> nodes_;
  std::unordered_map<TensorKey, std::size_t, TensorKey::Hash> numbers_;
  std::size_t count_ = 0;
};

using detail::Tape;

}  // namespace tenrill
