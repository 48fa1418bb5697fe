#pragma once

#include <tenrill/nn/activation.h>
#include <tenrill/nn/layer.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace tenrill::nn {

/// Options of `Dense`.
struct DenseOptions {
  ActivationFunction activation = {};                 ///< Applied to the result.
  bool use_bias = true;                               ///< Whether it adds a bias.
  Initializer kernel_initializer = "glorot_uniform";  ///< The first value of the kernel.
  Initializer bias_initializer = "zeros";             ///< The first value of the bias.
  Regularizer kernel_regularizer = {};                ///< A penalty on the kernel.
  Regularizer bias_regularizer = {};                  ///< A penalty on the bias.
  Regularizer activity_regularizer = {};              ///< A penalty on the output.
  Constraint kernel_constraint = {};                  ///< A bound on the kernel.
  Constraint bias_constraint = {};                    ///< A bound on the bias.
  std::string name = {};                              ///< By default, one made from the class.
};

/// `activation(x * kernel + bias)`, on the input's last axis.
class TENRILL_API Dense final : public BuiltInLayer {
 public:
  /// With that many outputs.
  explicit Dense(std::int64_t units, const DenseOptions& options = {});
};

/// Options of `EinsumDense`.
struct EinsumDenseOptions {
  ActivationFunction activation = {};  ///< Applied to the result.
  std::string bias_axes =
      {};  ///< The output's letters that the bias varies along; none for no bias.
  Initializer kernel_initializer = "glorot_uniform";  ///< The first value of the kernel.
  Initializer bias_initializer = "zeros";             ///< The first value of the bias.
  Regularizer kernel_regularizer = {};                ///< A penalty on the kernel.
  Regularizer bias_regularizer = {};                  ///< A penalty on the bias.
  Regularizer activity_regularizer = {};              ///< A penalty on the output.
  Constraint kernel_constraint = {};                  ///< A bound on the kernel.
  Constraint bias_constraint = {};                    ///< A bound on the bias.
  std::string name = {};                              ///< By default, one made from the class.
};

/// A product of the input and a kernel in Einstein's notation, such as "abc,cd->abd".
class TENRILL_API EinsumDense final : public BuiltInLayer {
 public:
  /// `output_shape` leaves out the batch and any "...", and has -1 for a size from the input.
  EinsumDense(const std::string& equation, const Shape& output_shape,
              const EinsumDenseOptions& options = {});
};

/// Options of `Embedding`.
struct EmbeddingOptions {
  Initializer embeddings_initializer = "uniform";  ///< The first value of the table.
  Regularizer embeddings_regularizer = {};         ///< A penalty on the table.
  Constraint embeddings_constraint = {};           ///< A bound on the table.
  bool mask_zero = false;                          ///< Mask the steps whose index is 0, as padding.
  Regularizer activity_regularizer = {};           ///< A penalty on the output.
  std::string name = {};                           ///< By default, one made from the class.
};

/// Turns each index into a row of a table. Its gradient is sparse.
class TENRILL_API Embedding final : public BuiltInLayer {
 public:
  /// With `input_dim` rows of `output_dim` numbers. An index out of range is an error.
  Embedding(std::int64_t input_dim, std::int64_t output_dim, const EmbeddingOptions& options = {});
};

/// Options of `Masking`.
struct MaskingOptions {
  double mask_value = 0;  ///< What padding consists of.
  std::string name = {};  ///< By default, one made from the class.
};

/// Masks and zeroes the steps whose features all have one value.
class TENRILL_API Masking final : public BuiltInLayer {
 public:
  /// A new one.
  explicit Masking(const MaskingOptions& options = {});
};

/// A function without weights as a layer. It keeps its input's mask only by `with_mask`.
class TENRILL_API Lambda final : public BuiltInLayer {
 public:
  /// Of one input.
  explicit Lambda(std::function<Tensor(const Tensor&)> function, const LayerOptions& options = {});
  /// Of any number of inputs.
  explicit Lambda(std::function<Tensor(const std::vector<Tensor>&)> function,
                  const LayerOptions& options = {});
};

/// Gives its inputs back.
class TENRILL_API Identity final : public BuiltInLayer {
 public:
  /// A new one.
  explicit Identity(const LayerOptions& options = {});
};

}  // namespace tenrill::nn
