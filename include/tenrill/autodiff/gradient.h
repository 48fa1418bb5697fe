#pragma once

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>
#include <tenrill/state/variable.h>

#include <concepts>
#include <initializer_list>
#include <utility>
#include <vector>

namespace tenrill {

/// A gradient that may be sparse, as that of a look-up is: some slices of the first axis, and zero
/// everywhere else. It is Python's `IndexedSlices`, a dense tensor, or `None`.
class TENRILL_API Gradient {
 public:
  /// No gradient: the target does not depend on the source.
  Gradient() = default;
  /// A dense one.
  Gradient(Tensor dense) : values_(std::move(dense)) {}
  /// A sparse one, with a slice of `values` for each element of the integer vector `indices`.
  /// Repeats add up. The integer scalar `rows` is the size of the dense form's first axis.
  Gradient(Tensor values, const Tensor& indices, const Tensor& rows);

  /// False if there is no gradient.
  [[nodiscard]] bool defined() const noexcept { return values_.defined(); }
  /// Whether it has indices.
  [[nodiscard]] bool is_sparse() const noexcept { return indices_.defined(); }
  /// The slices, or the whole of a dense one.
  [[nodiscard]] const Tensor& values() const noexcept { return values_; }
  /// Where the slices go, as int64; undefined unless it is sparse.
  [[nodiscard]] const Tensor& indices() const noexcept { return indices_; }
  /// The size of the dense form's first axis, as int64; undefined unless it is sparse.
  [[nodiscard]] const Tensor& rows() const noexcept { return rows_; }

  /// It as one tensor, which is undefined if there is no gradient.
  [[nodiscard]] Tensor dense() const;
  /// The same gradient, with each index once.
  [[nodiscard]] Gradient coalesced() const;

 private:
  Tensor values_;
  Tensor indices_;
  Tensor rows_;
};

/// What a gradient is taken with respect to: a tensor or a variable.
class GradientSource {
 public:
  /// That very tensor, or a copy of it; not another with the same values.
  GradientSource(Tensor tensor) : tensor_(std::move(tensor)) {}
  /// Every read of the variable.
  GradientSource(const Variable& variable) : tensor_(variable.handle()) {}

  /// The tensor, or the variable's resource.
  [[nodiscard]] const Tensor& tensor() const noexcept { return tensor_; }

 private:
  Tensor tensor_;
};

/// Several sources: `{w, b}`, or a vector of tensors or of variables.
class GradientSources {
 public:
  /// Tensors and variables in braces.
  GradientSources(std::initializer_list<GradientSource> sources) { add(sources); }
  /// The elements of a vector.
  template <std::convertible_to<GradientSource> T>
  GradientSources(const std::vector<T>& sources) {
    add(sources);
  }

  /// The tensors, and the variables' resources.
  [[nodiscard]] const std::vector<Tensor>& tensors() const noexcept { return tensors_; }

 private:
  void add(const auto& sources) {
    for (const auto& source : sources) tensors_.push_back(GradientSource(source).tensor());
  }

  std::vector<Tensor> tensors_;
};

/// What is differentiated: one tensor, or the sum of several.
class GradientTargets {
 public:
  /// One tensor, or a variable's value.
  template <TensorLike T>
  GradientTargets(const T& target) : tensors_{Tensor(target)} {}
  /// Tensors in braces.
  GradientTargets(std::initializer_list<Tensor> targets) : tensors_(targets) {}
  /// The elements of a vector.
  GradientTargets(std::vector<Tensor> targets) : tensors_(std::move(targets)) {}

  /// The tensors.
  [[nodiscard]] const std::vector<Tensor>& tensors() const noexcept { return tensors_; }

 private:
  std::vector<Tensor> tensors_;
};

/// What a source gets if the target does not depend on it.
enum class Unconnected {
  undefined,  ///< A tensor whose `defined()` is false, as Python gives `None`.
  zero,       ///< Zeros.
};

/// Options of `GradientTape::gradient` and `gradients`.
struct GradientOptions {
  /// For each target, the weight of each of its elements in the sum. By default, ones.
  std::vector<Tensor> output_gradients = {};
  /// What an unconnected source gets.
  Unconnected unconnected = Unconnected::undefined;
};

/// Options of `grad`, `jacobian` and the other derivatives of a function.
struct DerivativeOptions {
  /// What an unconnected source gets.
  Unconnected unconnected = Unconnected::undefined;
};

}  // namespace tenrill
