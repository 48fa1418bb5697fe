#pragma once

#include <tenrill/data/dataset.h>
#include <tenrill/nn/detail.h>
#include <tenrill/nn/layer.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tenrill::nn {

/// Options of `TextVectorization`.
struct TextVectorizationOptions {
  std::optional<std::int64_t> max_tokens =
      {};  ///< The largest vocabulary, its special tokens included.
  /// Or "lower", "strip_punctuation" or "none". As in Keras, only ASCII has case and punctuation.
  std::string standardize = "lower_and_strip_punctuation";
  std::function<Tensor(const Tensor&)> custom_standardize = {};  ///< Takes its place.
  std::string split = "whitespace";                              ///< Or "character" or "none".
  std::vector<std::int64_t> ngrams =
      {};  ///< The lengths of the runs of words that are tokens: Keras's 2 is `{1, 2}`.
  std::string output_mode = "int";  ///< Or "multi_hot", "count" or "tf_idf".
  std::optional<std::int64_t> output_sequence_length =
      {};                                    ///< For "int": by default, the batch's longest.
  bool pad_to_max_tokens = false;            ///< For the others: give `max_tokens` columns.
  std::vector<std::string> vocabulary = {};  ///< Given in place of `adapt`.
  std::vector<float> idf_weights = {};       ///< For "tf_idf": one for each token of `vocabulary`.
  std::string name = {};                     ///< By default, one made from the class.
};

/// Turns a batch of texts into the int64 indices of their tokens, or into a vector for each text.
/// With "int", 0 is padding and 1 an unknown token; otherwise column 0 is for unknown tokens.
class TENRILL_API TextVectorization final : public BuiltInLayer {
 public:
  /// A new one.
  explicit TextVectorization(const TextVectorizationOptions& options = {});

  /// Learns the vocabulary from these texts: the commonest tokens first.
  void adapt(const Tensor& texts) const;
  /// Learns it from the first tensor of each item.
  void adapt(const data::Dataset& texts) const;
  /// Sets it. It may start with the special tokens, as `get_vocabulary` gives it.
  void set_vocabulary(const std::vector<std::string>& tokens,
                      const std::vector<float>& idf_weights = {}) const;
  /// The token of each index, from "" and "[UNK]" on.
  [[nodiscard]] std::vector<std::string> get_vocabulary() const;
  /// How many those are.
  [[nodiscard]] std::int64_t vocabulary_size() const;

 private:
  explicit TextVectorization(const std::shared_ptr<detail::Vocabulary>& vocabulary);

  std::shared_ptr<detail::Vocabulary> vocabulary_;
};

}  // namespace tenrill::nn
