#pragma once

#include <tenrill/autodiff/gradient.h>
#include <tenrill/base/export.h>
#include <tenrill/core/attribute.h>

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenrill {

namespace detail {
struct Call;
struct RecordedOpAccess;
}  // namespace detail

/// One call of an op, as its rule sees it. Lists of inputs and outputs are flattened. It is valid
/// only while the rule runs.
class TENRILL_API RecordedOp {
 public:
  RecordedOp(const RecordedOp&) = delete;
  RecordedOp& operator=(const RecordedOp&) = delete;
  /// It owns nothing.
  ~RecordedOp() = default;

  /// The op's name, such as "MatMul".
  [[nodiscard]] std::string_view type() const;
  /// What it took.
  [[nodiscard]] const std::vector<Tensor>& inputs() const;
  /// What it gave.
  [[nodiscard]] const std::vector<Tensor>& outputs() const;
  /// One of `inputs`. Throws if there is no such input.
  [[nodiscard]] const Tensor& input(std::size_t index = 0) const;
  /// One of `outputs`. Throws if there is no such output.
  [[nodiscard]] const Tensor& output(std::size_t index = 0) const;
  /// An attribute as it was given, or its default. The dtypes and lengths that follow from the
  /// inputs are not among them.
  [[nodiscard]] Attribute attribute(std::string_view name) const;

  /// Whether the gradient of an input is wanted. The rule can leave the others out.
  [[nodiscard]] bool needs(std::size_t input) const;
  /// The gradient of the target with respect to an output, with zeros if it has none.
  [[nodiscard]] Tensor grad(std::size_t output = 0) const;
  /// As `grad`, but as it arrived: sparse, dense or undefined.
  [[nodiscard]] const Gradient& sparse_grad(std::size_t output = 0) const;

 private:
  friend struct detail::RecordedOpAccess;
  RecordedOp(const detail::Call& call, std::span<Gradient> grads, std::span<const char> needs)
      : call_(call), grads_(grads), needs_(needs) {}

  const detail::Call& call_;
  std::span<Gradient> grads_;
  std::span<const char> needs_;
};

/// Gives a gradient for each of an op's inputs. One that is undefined, or left off the end, says
/// that the outputs do not change with that input. Written in ops, it also serves traces and higher
/// derivatives.
using GradientRule = std::function<std::vector<Gradient>(const RecordedOp&)>;

/// Gives an op a rule, in place of any that it has, for the whole process.
TENRILL_API void register_gradient(std::string_view op, GradientRule rule);

/// What happens to a gradient that reaches an op.
enum class GradientSupport {
  missing,  ///< It is an error.
  stops,    ///< It goes no further, as at `Floor`, `ZerosLike` or `StopGradient`.
  rule,     ///< A rule takes it on.
};

/// What happens to a gradient that reaches the op of that name.
TENRILL_API GradientSupport gradient_support(std::string_view op);

}  // namespace tenrill
