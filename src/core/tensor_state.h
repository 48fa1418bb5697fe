#pragma once

#include <tenrill/core/attribute.h>
#include <tenrill/core/tensor.h>

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "capi/eager.h"
#include "capi/host_tensor.h"
#include "capi/operation.h"
#include "core/foreign_memory.h"

namespace tenrill {

/// The foreign memory that a tensor aliases. Only a variant, such as a tensor list, has several.
using ForeignRoots = std::vector<std::shared_ptr<const ForeignMemory>>;

namespace detail {

class GraphState;

/// An output of a node in a graph, which it keeps alive.
struct Symbol {
  std::shared_ptr<GraphState> graph;
  capi::Output output;
};

/// What is known of the variable that a resource tensor refers to.
struct VariableInfo {
  DType dtype;
  Shape shape;
  std::string name;
  std::atomic<bool> trainable;
  Attributes typed;                                 ///< The "dtype" that the ops on it take.
  capi::Operation initializer = nullptr;            ///< In a Graph.
  std::function<Tensor(const Tensor&)> constraint;  ///< What an optimiser applies after a step.
  /// The serial of the replicas whose copies of it are up to date; 0 for none.
  std::atomic<std::uint64_t> mirrored_by{0};
  /// Whether each replica changes it by its own rows, as a moving mean, and those are averaged.
  bool is_averaged = false;
  /// The runs in which several workers have written it, from when an optimiser took it on.
  std::optional<std::int64_t> shared_updates;
};

/// What the lookup table that a resource tensor refers to holds.
struct TableInfo {
  DType key_dtype;
  DType value_dtype;
  Shape value_shape;
};

/// What a layer tells later layers and losses of its output. Either can be undefined.
struct Remarks {
  Tensor mask;
  Tensor logits;  ///< What it is the softmax or sigmoid of.
  bool is_softmax = false;
};

/// What the copies of a Tensor share. Sessions speak host tensors and eager ops speak handles; a
/// tensor starts as one of them, and gets the other, over the same memory, when it is first asked.
/// A symbolic tensor has neither, and throws when asked.
class TensorState {
 public:
  TensorState(capi::HostTensor host, ForeignRoots roots);
  TensorState(capi::EagerHandle handle, ForeignRoots roots);
  TensorState(Symbol symbol, DType dtype, Shape shape);

  [[nodiscard]] DType dtype() const noexcept { return dtype_; }
  [[nodiscard]] const Shape& shape() const noexcept { return shape_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] const ForeignRoots& roots() const noexcept { return roots_; }

  /// Null unless it is symbolic.
  [[nodiscard]] const Symbol* symbol() const noexcept { return symbol_.graph ? &symbol_ : nullptr; }

  const capi::HostTensor& host();
  const capi::EagerHandle& handle();

  /// Keeps the host tensor alone. Only for a state that nothing else refers to.
  void drop_handle();

  /// Whether the program made it during that trace, so that no tape outside can know it.
  [[nodiscard]] bool is_constant_in(std::uint64_t trace) const noexcept {
    return made_in_ == trace || made_in_ == everywhere;
  }
  [[nodiscard]] bool is_constant_everywhere() const noexcept { return made_in_ == everywhere; }
  [[nodiscard]] bool is_from_a_trace() const noexcept {
    return made_in_ != 0 && made_in_ != everywhere;
  }
  /// For a tensor that only tenrill has, and no tape will watch.
  void make_constant_everywhere() noexcept { made_in_ = everywhere; }

  std::shared_ptr<VariableInfo> variable;  ///< Set before the tensor is shared, or never.
  std::unique_ptr<const TableInfo> table;  ///< Likewise.
  std::unique_ptr<const Remarks> remarks;  ///< Likewise.
  bool is_asset = false;  ///< Likewise. It is the path of a file that exports take along.

 private:
  static constexpr std::uint64_t everywhere = ~std::uint64_t{0};

  void make_both();

  DType dtype_;
  Shape shape_;
  std::size_t size_;
  ForeignRoots roots_;  // outlives `host_` and `handle_`, which refer to its memory
  capi::HostTensor host_;
  capi::EagerHandle handle_;
  Symbol symbol_{};
  std::uint64_t made_in_ = 0;
  bool started_on_host_;
  std::atomic<bool> has_both_{false};
  std::mutex mutex_;
};

/// The inside of a Tensor, for the layers that hand it to TensorFlow.
struct TensorAccess {
  /// Throws if the tensor is undefined.
  static TensorState& state(const Tensor& tensor);

  static std::weak_ptr<TensorState> weak(const Tensor& tensor) { return tensor.state_; }
  /// Undefined once the tensor has gone.
  static Tensor lock(const std::weak_ptr<TensorState>& state) {
    Tensor tensor;
    tensor.state_ = state.lock();
    return tensor;
  }

  static Tensor make_symbolic(Symbol symbol, DType dtype, Shape shape) {
    Tensor tensor;
    tensor.state_ = std::make_shared<TensorState>(std::move(symbol), dtype, std::move(shape));
    return tensor;
  }

  template <class Storage>
  static Tensor make(Storage storage, ForeignRoots roots = {}) {
    Tensor tensor;
    tensor.state_ = std::make_shared<TensorState>(std::move(storage), std::move(roots));
    return tensor;
  }
};

}  // namespace detail

using detail::TensorAccess;

/// What makes two Tensors the same one, for as long as one of them lives.
struct TensorKey {
  explicit TensorKey(const Tensor& tensor) {
    const detail::TensorState& state = TensorAccess::state(tensor);
    owner = &state;
    if (const detail::Symbol* symbol = state.symbol()) {
      owner = symbol->output.oper;
      index = symbol->output.index;
    }
  }

  friend bool operator==(const TensorKey&, const TensorKey&) = default;

  struct Hash {
    std::size_t operator()(const TensorKey& key) const noexcept {
      return reinterpret_cast<std::uintptr_t>(key.owner) + static_cast<std::size_t>(key.index);
    }
  };

  const void* owner;
  int index = 0;
};

}  // namespace tenrill
