#pragma once

#include <tenrill/nn/layers/text.h>
#include <tenrill/state/lookup_table.h>

#include <unordered_map>

namespace tenrill::nn {

using detail::Vocabulary;

/// The tokens of a TextVectorization. They change in place, so that traces see the change.
class detail::Vocabulary {
 public:
  /// How often a token occurs, and in how many texts.
  struct Occurrences {
    std::int64_t count = 0;
    std::int64_t texts = 0;
  };
  using Census = std::unordered_map<std::string, Occurrences>;

  explicit Vocabulary(const TextVectorizationOptions& options);

  /// Takes the commonest tokens of so many texts.
  void learn(Census census, std::int64_t texts);
  /// Takes these tokens, which can start with the special ones.
  void set(std::vector<std::string> tokens, std::vector<float> idf_weights);
  /// Makes the table follow the variable, after that was assigned to.
  void reload();

  /// The int64 index of each token. It is an error if there is no vocabulary yet.
  [[nodiscard]] Tensor indices_of(const Tensor& tokens) const;

  [[nodiscard]] const TextVectorizationOptions& options() const { return options_; }
  [[nodiscard]] const Variable& tokens() const { return tokens_; }
  [[nodiscard]] const Variable& idf_weights() const { return idf_weights_; }
  /// With the special tokens.
  [[nodiscard]] std::int64_t size() const { return size_; }

 private:
  TextVectorizationOptions options_;
  std::vector<std::string> special_;
  Variable tokens_;
  Variable idf_weights_;
  LookupTable table_;
  std::int64_t size_ = 0;
};

}  // namespace tenrill::nn
