#pragma once

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>
#include <tenrill/nn/detail.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace tenrill::nn {

/// Makes a weight's first value, in float32. With a seed, the numbers are Keras's; without one,
/// they follow `random::set_seed`.
class TENRILL_API Initializer : public detail::Remembering {
 public:
  /// One of Keras's with its defaults, such as "he_normal".
  template <tenrill::detail::Text T>
  Initializer(const T& name) : Initializer(named(tenrill::detail::as_text(name))) {}
  /// A function of the shape.
  template <class F>
    requires std::is_invocable_r_v<Tensor, const F&, const Shape&> &&
             (!std::is_same_v<F, Initializer>)
  Initializer(F function) : function_(std::move(function)) {}

  /// A value of that shape.
  Tensor operator()(const Shape& shape) const;

 private:
  friend struct detail::InitializerAccess;
  static Initializer named(std::string_view name);

  std::function<Tensor(const Shape&)> function_;
};

/// The initialisers of `keras.initializers`.
namespace initializers {

/// Options of the initialisers that take only a seed.
struct SeedOptions {
  std::optional<std::int64_t> seed = {};  ///< Gives the same value at each use.
};

/// Options of `random_normal` and `truncated_normal`.
struct NormalOptions {
  double mean = 0;                        ///< The centre.
  double stddev = 0.05;                   ///< The standard deviation, before any truncation.
  std::optional<std::int64_t> seed = {};  ///< Gives the same value at each use.
};

/// Options of `random_uniform`.
struct UniformOptions {
  double minval = -0.05;                  ///< The lower bound, included.
  double maxval = 0.05;                   ///< The upper bound, excluded.
  std::optional<std::int64_t> seed = {};  ///< Gives the same value at each use.
};

/// Options of `variance_scaling`.
struct VarianceScalingOptions {
  double scale = 1;                               ///< The variance is this over the fan.
  std::string mode = "fan_in";                    ///< Or "fan_out" or "fan_avg".
  std::string distribution = "truncated_normal";  ///< Or "untruncated_normal" or "uniform".
  std::optional<std::int64_t> seed = {};          ///< Gives the same value at each use.
};

/// Options of `orthogonal`.
struct OrthogonalOptions {
  double gain = 1;                        ///< Multiplies the matrix.
  std::optional<std::int64_t> seed = {};  ///< Gives the same value at each use.
};

/// Zeros.
TENRILL_API Initializer zeros();
/// Ones.
TENRILL_API Initializer ones();
/// One number everywhere.
TENRILL_API Initializer constant(double value);
/// A tensor that has the weight's shape or broadcasts to it, such as trained embeddings.
TENRILL_API Initializer constant(const Tensor& value);
/// The identity matrix times `gain`.
TENRILL_API Initializer identity(double gain = 1);
/// A random matrix with orthogonal rows or columns.
TENRILL_API Initializer orthogonal(const OrthogonalOptions& options = {});
/// Normal numbers.
TENRILL_API Initializer random_normal(const NormalOptions& options = {});
/// Normal numbers within two standard deviations.
TENRILL_API Initializer truncated_normal(const NormalOptions& options = {});
/// Uniform numbers.
TENRILL_API Initializer random_uniform(const UniformOptions& options = {});
/// Random numbers whose variance falls with the number of inputs or outputs.
TENRILL_API Initializer variance_scaling(const VarianceScalingOptions& options = {});
/// Uniform, with a variance of 2 / (inputs + outputs).
TENRILL_API Initializer glorot_uniform(const SeedOptions& options = {});
/// Truncated normal, with a variance of 2 / (inputs + outputs).
TENRILL_API Initializer glorot_normal(const SeedOptions& options = {});
/// Uniform, with a variance of 2 / inputs.
TENRILL_API Initializer he_uniform(const SeedOptions& options = {});
/// Truncated normal, with a variance of 2 / inputs.
TENRILL_API Initializer he_normal(const SeedOptions& options = {});
/// Uniform, with a variance of 1 / inputs.
TENRILL_API Initializer lecun_uniform(const SeedOptions& options = {});
/// Truncated normal, with a variance of 1 / inputs.
TENRILL_API Initializer lecun_normal(const SeedOptions& options = {});

}  // namespace initializers
}  // namespace tenrill::nn
