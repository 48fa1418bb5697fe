#pragma once

#include <tenrill/nn/layer.h>
#include <tenrill/ops/arguments.h>

#include <cstdint>
#include <string>

namespace tenrill::nn {

/// The sum of its inputs. As in the other merging layers, one of lower rank gains axes after the
/// batch's, and sizes of 1 are broadcast.
class TENRILL_API Add final : public BuiltInLayer {
 public:
  /// A new one.
  explicit Add(const LayerOptions& options = {});
};

/// The first of two inputs less the second.
class TENRILL_API Subtract final : public BuiltInLayer {
 public:
  /// A new one.
  explicit Subtract(const LayerOptions& options = {});
};

/// The product of its inputs, without their masked steps.
class TENRILL_API Multiply final : public BuiltInLayer {
 public:
  /// A new one.
  explicit Multiply(const LayerOptions& options = {});
};

/// The mean of its inputs.
class TENRILL_API Average final : public BuiltInLayer {
 public:
  /// A new one.
  explicit Average(const LayerOptions& options = {});
};

/// The largest of its inputs, without their masked steps.
class TENRILL_API Maximum final : public BuiltInLayer {
 public:
  /// A new one.
  explicit Maximum(const LayerOptions& options = {});
};

/// The smallest of its inputs, without their masked steps.
class TENRILL_API Minimum final : public BuiltInLayer {
 public:
  /// A new one.
  explicit Minimum(const LayerOptions& options = {});
};

/// Options of `Concatenate`.
struct ConcatenateOptions {
  std::int64_t axis = -1;  ///< The axis to join along.
  std::string name = {};   ///< By default, one made from the class.
};

/// Joins its inputs along an axis.
class TENRILL_API Concatenate final : public BuiltInLayer {
 public:
  /// A new one.
  explicit Concatenate(const ConcatenateOptions& options = {});
};

/// Options of `Dot`.
struct DotOptions {
  bool normalize = false;  ///< Scale both to a norm of 1 first, which gives the cosine.
  std::string name = {};   ///< By default, one made from the class.
};

/// The dot product of two inputs' samples.
class TENRILL_API Dot final : public BuiltInLayer {
 public:
  /// Over one axis of both, or a pair with one of each.
  explicit Dot(const Axes& axes, const DotOptions& options = {});
};

}  // namespace tenrill::nn
