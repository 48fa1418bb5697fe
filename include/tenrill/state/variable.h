#pragma once

#include <tenrill/base/export.h>
#include <tenrill/core/index.h>
#include <tenrill/core/tensor.h>
#include <tenrill/graph/operation.h>
#include <tenrill/ops/value.h>

#include <concepts>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tenrill {

/// Options of a Variable.
struct VariableOptions {
  /// Whether tapes watch it without being asked. One of integers, bools or strings never is.
  bool trainable = true;
  /// What messages and graphs call it. It need not be unique.
  std::string name = "Variable";
  /// The shape that its values must fit, which can have unknown parts. By default, the first one's.
  std::optional<Shape> shape = {};
};

class VariableSelection;

namespace detail {
struct VariableAccess;
}  // namespace detail

/// A tensor that can be replaced. It converts to a Tensor wherever one is wanted, and that Tensor
/// keeps the value that was read. Copies refer to the same variable, which is freed with the last
/// of them. Any number of threads can use it at once.
class TENRILL_API Variable {
 public:
  /// No variable: a place to assign one later. Using it throws.
  Variable() = default;
  /// A new variable. Borrowed memory is copied. Under a GraphScope it becomes part of that graph;
  /// inside `jit` it is refused, unless an EagerScope is open.
  explicit Variable(const Tensor& initial_value, const VariableOptions& options = {});

  /// False for a variable that was default-constructed or moved from.
  [[nodiscard]] bool defined() const noexcept { return handle_.defined(); }
  /// The type of its elements.
  [[nodiscard]] DType dtype() const;
  /// The shape that its values fit.
  [[nodiscard]] Shape shape() const;
  /// The name that it was given.
  [[nodiscard]] std::string name() const;
  /// Whether tapes watch it without being asked.
  [[nodiscard]] bool trainable() const;
  /// Changes that for every copy. Throws if it is to be true and the dtype has no gradients.
  void set_trainable(bool trainable) const;
  /// The resource tensor that the `raw::` ops on variables take.
  [[nodiscard]] const Tensor& handle() const noexcept { return handle_; }
  /// What a Session must run before a graph's variable is used. Throws for an eager one.
  [[nodiscard]] Operation initializer() const;

  /// Its value now. Nothing is copied, except after a `gather` or a scatter update.
  [[nodiscard]] Tensor read() const;
  /// `read()`.
  operator Tensor() const { return read(); }
  /// The slices of its first axis at `indices`, without reading the rest. The gradient is sparse.
  [[nodiscard]] Tensor gather(const Tensor& indices) const;
  /// `read()(indices...)`.
  template <std::convertible_to<Index>... Indices>
  [[nodiscard]] Tensor operator()(const Indices&... indices) const {
    return read()(indices...);
  }

  /// Replaces the value. A tensor must fit the shape; a C++ number is given to every element.
  void assign(const Value& value) const;
  /// Adds a number, or a tensor of the same shape, as one step that no other update splits.
  void assign_add(const Value& value) const;
  /// As `assign_add`, subtracting.
  void assign_sub(const Value& value) const;

  /// Replaces the slices of the first axis at `indices`, which count from 0. `updates` has a slice
  /// for each, or is a scalar. Where an index repeats, any of its updates may win.
  void scatter_update(const Tensor& indices, const Value& updates) const;
  /// As `scatter_update`, adding once for each repeat.
  void scatter_add(const Tensor& indices, const Value& updates) const;
  /// As `scatter_add`, subtracting.
  void scatter_sub(const Tensor& indices, const Value& updates) const;
  /// As `scatter_add`, multiplying.
  void scatter_mul(const Tensor& indices, const Value& updates) const;
  /// As `scatter_add`, dividing.
  void scatter_div(const Tensor& indices, const Value& updates) const;
  /// As `scatter_add`, keeping the smaller.
  void scatter_min(const Tensor& indices, const Value& updates) const;
  /// As `scatter_add`, keeping the larger.
  void scatter_max(const Tensor& indices, const Value& updates) const;

  /// Replaces the slices that the last axis of `indices` gives the positions of.
  void scatter_nd_update(const Tensor& indices, const Tensor& updates) const;
  /// As `scatter_nd_update`, adding once for each repeat.
  void scatter_nd_add(const Tensor& indices, const Tensor& updates) const;
  /// As `scatter_nd_add`, subtracting.
  void scatter_nd_sub(const Tensor& indices, const Tensor& updates) const;

  /// Names elements to change, by NumPy's rules: `v.at(Slice{0, 2}).assign(0.0)`.
  template <std::convertible_to<Index>... Indices>
  [[nodiscard]] VariableSelection at(const Indices&... indices) const;
  /// As above, for indices that are put together at run time.
  [[nodiscard]] VariableSelection at(const std::vector<Index>& indices) const;

  /// Whether two refer to the same variable. `==` compares their elements.
  [[nodiscard]] bool is(const Variable& other) const;

 private:
  friend struct detail::VariableAccess;

  Tensor handle_;
};

/// The elements that `Variable::at` names. Values broadcast to their shape. An update is a read and
/// then a write, so threads that update one variable this way must take turns.
class TENRILL_API VariableSelection {
 public:
  /// Replaces them. Where an index repeats, the last value wins.
  void assign(const Value& values) const;
  /// Adds to them, once for each repeat.
  void assign_add(const Value& values) const;

 private:
  friend class Variable;
  VariableSelection(Variable variable, std::vector<Index> indices)
      : variable_(std::move(variable)), indices_(std::move(indices)) {}

  Variable variable_;
  std::vector<Index> indices_;
};

template <std::convertible_to<Index>... Indices>
VariableSelection Variable::at(const Indices&... indices) const {
  return at(std::vector<Index>{Index(indices)...});
}

}  // namespace tenrill
