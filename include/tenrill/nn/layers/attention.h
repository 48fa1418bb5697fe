#pragma once

#include <tenrill/nn/layer.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tenrill::nn {

/// Options of `MultiHeadAttention`.
struct MultiHeadAttentionOptions {
  std::optional<std::int64_t> value_dim =
      {};                ///< The size of a head's values; by default, `key_dim`.
  double dropout = 0;    ///< The share of the attention weights that training drops.
  bool use_bias = true;  ///< Whether it adds a bias.
  std::optional<Shape> output_shape =
      {};  ///< The output's last sizes; by default, the query's last.
  std::vector<std::int64_t> attention_axes =
      {};  ///< By default, all between the batch and the features.
  Initializer kernel_initializer = "glorot_uniform";  ///< The first value of the kernel.
  Initializer bias_initializer = "zeros";             ///< The first value of the bias.
  Regularizer kernel_regularizer = {};                ///< A penalty on the kernel.
  Regularizer bias_regularizer = {};                  ///< A penalty on the bias.
  Regularizer activity_regularizer = {};              ///< A penalty on the output.
  Constraint kernel_constraint = {};                  ///< A bound on the kernel.
  Constraint bias_constraint = {};                    ///< A bound on the bias.
  std::optional<std::int64_t> seed = {};              ///< With one, the random numbers are Keras's.
  std::string name = {};                              ///< By default, one made from the class.
};

/// The attention of transformers. Its inputs are `{query, value}` or `{query, value, key}`, whose
/// masks it heeds.
class TENRILL_API MultiHeadAttention final : public BuiltInLayer {
 public:
  /// With that many heads, whose queries and keys have `key_dim` numbers.
  MultiHeadAttention(std::int64_t num_heads, std::int64_t key_dim,
                     const MultiHeadAttentionOptions& options = {});
};

/// Options of `Attention`.
struct AttentionOptions {
  bool use_scale = false;          ///< Learn a factor on the scores.
  std::string score_mode = "dot";  ///< Or "concat".
  double dropout = 0;              ///< The share of the attention weights that training drops.
  std::optional<std::int64_t> seed = {};  ///< With one, the random numbers are Keras's.
  std::string name = {};                  ///< By default, one made from the class.
};

/// Luong's attention, of `{query, value}` or `{query, value, key}`.
class TENRILL_API Attention final : public BuiltInLayer {
 public:
  /// A new one.
  explicit Attention(const AttentionOptions& options = {});
};

/// Options of `AdditiveAttention`.
struct AdditiveAttentionOptions {
  bool use_scale = true;  ///< Learn a factor for each feature.
  double dropout = 0;     ///< The share of the attention weights that training drops.
  std::optional<std::int64_t> seed = {};  ///< With one, the random numbers are Keras's.
  std::string name = {};                  ///< By default, one made from the class.
};

/// Bahdanau's attention, of `{query, value}` or `{query, value, key}`.
class TENRILL_API AdditiveAttention final : public BuiltInLayer {
 public:
  /// A new one.
  explicit AdditiveAttention(const AdditiveAttentionOptions& options = {});
};

}  // namespace tenrill::nn
