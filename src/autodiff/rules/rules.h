#pragma once

#include <tenrill/autodiff/rule.h>

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "ops/along.h"

// The built-in gradient rules, and what they share. A rule is written in ops, and never reads a
// float tensor's values, so that it works eagerly, in traces with unknown sizes, and at higher
// order. For complex numbers it multiplies by the conjugate of the derivative, as Python does.
namespace tenrill::rules {

using namespace ops;
using Recorded = const RecordedOp&;
using Gradients = std::vector<Gradient>;

/// The rule of one op, or of several whose names stand apart by spaces.
class Rule {
 public:
  /// Ops whose outputs count as constants.
  explicit constexpr Rule(std::string_view ops) : ops_(ops) {}

  /// `rule` has one of three forms:
  /// - `(Recorded) -> Tensor or Gradient`, for the first input. Wanting that of another is an
  /// error.
  /// - `(Recorded, size_t input) -> Tensor or Gradient`, called for each input that is wanted.
  /// - `(Recorded) -> Gradients`, for inputs that share their work.
  /// It is a function, or a lambda that captures nothing.
  template <class F>
  constexpr Rule(std::string_view ops, F rule) : ops_(ops) {
    set(+rule);
  }

  [[nodiscard]] std::vector<std::string_view> ops() const;
  /// Empty for ops that stop gradients.
  [[nodiscard]] GradientRule function() const;

 private:
  constexpr void set(Tensor (*rule)(Recorded)) { first_dense_ = rule; }
  constexpr void set(Gradient (*rule)(Recorded)) { first_ = rule; }
  constexpr void set(Tensor (*rule)(Recorded, std::size_t)) { each_dense_ = rule; }
  constexpr void set(Gradient (*rule)(Recorded, std::size_t)) { each_ = rule; }
  constexpr void set(Gradients (*rule)(Recorded)) { all_ = rule; }

  std::string_view ops_;
  Tensor (*first_dense_)(Recorded) = nullptr;
  Gradient (*first_)(Recorded) = nullptr;
  Tensor (*each_dense_)(Recorded, std::size_t) = nullptr;
  Gradient (*each_)(Recorded, std::size_t) = nullptr;
  Gradients (*all_)(Recorded) = nullptr;
};

/// The rules of one file.
using Family = std::span<const Rule> (*)();
std::span<const Family> families();

/// The error for an input that the outputs do change with, but in a way that no rule covers.
[[noreturn]] void no_rule_for(Recorded op, std::size_t input);

/// The op's attributes of these names, to pass on to its gradient op. Those that were left out
/// stay out, since an older runtime may not know them.
Attributes forwarded(Recorded op, std::initializer_list<std::string_view> names);
bool flag(Recorded op, std::string_view name);
std::int64_t integer(Recorded op, std::string_view name);
std::string text(Recorded op, std::string_view name);

/// The elements of an integer tensor, if it is eager or a graph can tell them from its constants.
std::optional<Ints> known_ints(const Tensor& x);
/// As above, but throws, naming `what`, if they are not known.
Ints constant_ints(const Tensor& x, std::string_view what);

/// `x`, or its conjugate if it is complex.
Tensor conjugate(const Tensor& x);
/// `x` without its imaginary part, in its own dtype.
Tensor real_part(const Tensor& x);
/// The gradient of each of the op's outputs.
std::vector<Tensor> all_grads(Recorded op);
/// The order of axes that undoes this one.
Ints inverse(const Ints& order);
/// The size of `x`, even if its rank is unknown.
Dim element_count(const Tensor& x);
/// The shape of `x` as int32, for the ops that take no other.
Tensor int32_shape(const Tensor& x);
inline Tensor int32_sizes(const Dims& sizes) { return convert(dim_vector(sizes), DType::int32); }
/// `x` in the shape of `like`.
Tensor reshaped_like(const Tensor& x, const Tensor& like);
/// The gradient of input `input` of an op that broadcasts all its inputs together, from `grad`,
/// which has the output's shape.
Tensor unbroadcast(Recorded op, std::size_t input, const Tensor& grad);
/// `grad` summed over the axes that broadcasting `like` to its shape would add or stretch.
Tensor summed_to(const Tensor& grad, const Tensor& like);

}  // namespace tenrill::rules
