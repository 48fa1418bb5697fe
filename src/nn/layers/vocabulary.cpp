#include "nn/layers/vocabulary.h"

#include <tenrill/core/eager_scope.h>

#include <cmath>
#include <numeric>
#include <unordered_set>

#include "nn/layers/common.h"

namespace tenrill::nn {
namespace {

constexpr const char* unknown_token = "[UNK]";

Variable growing_vector(const Tensor& first, const char* name) {
  return Variable(first, {.trainable = false, .name = name, .shape = Shape{Shape::unknown}});
}

std::vector<std::string> special_tokens(const TextVectorizationOptions& options) {
  if (options.output_mode == "int") return {"", unknown_token};
  return {unknown_token};
}

}  // namespace

Vocabulary::Vocabulary(const TextVectorizationOptions& options)
    : options_(options),
      special_(special_tokens(options)),
      tokens_(growing_vector(Tensor::copy(special_, {special_.size()}), "vocabulary")),
      idf_weights_(growing_vector(zeros({0}), "idf_weights")),
      table_(DType::string, ops::index_scalar(std::ssize(special_) - 1)) {
  if (options.max_tokens && *options.max_tokens <= std::ssize(special_)) {
    fail("max_tokens is {}; expected more than {}", *options.max_tokens, special_.size());
  }
  reload();
  if (!options.vocabulary.empty()) set(options.vocabulary, options.idf_weights);
}

void Vocabulary::learn(Census census, std::int64_t texts) {
  census.erase("");
  census.erase(unknown_token);
  if (census.empty()) fail("the texts have no tokens");
  std::vector<const Census::value_type*> ranked;
  ranked.reserve(census.size());
  for (const auto& entry : census) ranked.push_back(&entry);
  std::ranges::sort(ranked, std::greater<>(),
                    [](const auto* entry) { return std::tie(entry->second.count, entry->first); });
  if (options_.max_tokens) {
    ranked.resize(
        std::min(ranked.size(), static_cast<std::size_t>(*options_.max_tokens) - special_.size()));
  }
  std::vector<std::string> tokens;
  std::vector<float> weights;
  for (const auto* entry : ranked) {
    tokens.push_back(entry->first);
    if (options_.output_mode != "tf_idf") continue;
    weights.push_back(static_cast<float>(
        std::log1p(static_cast<double>(texts) / static_cast<double>(1 + entry->second.texts))));
  }
  set(std::move(tokens), std::move(weights));
}

void Vocabulary::set(std::vector<std::string> tokens, std::vector<float> idf_weights) {
  const std::size_t expected = options_.output_mode == "tf_idf" ? tokens.size() : 0;
  if (idf_weights.size() != expected)
    fail("got {} idf_weights; expected {}", idf_weights.size(), expected);
  if (tokens.size() < special_.size() ||
      !std::equal(special_.begin(), special_.end(), tokens.begin())) {
    tokens.insert(tokens.begin(), special_.begin(), special_.end());
    if (expected > 0) {
      const double total = std::accumulate(idf_weights.begin(), idf_weights.end(), 0.0);
      idf_weights.insert(idf_weights.begin(),
                         static_cast<float>(total / static_cast<double>(expected)));
    }
  }
  if (tokens.size() == special_.size()) fail("the vocabulary is empty");
  if (options_.max_tokens && std::ssize(tokens) > *options_.max_tokens) {
    fail("the vocabulary has {} tokens with the special ones, but max_tokens is {}", tokens.size(),
         *options_.max_tokens);
  }
  std::unordered_set<std::string_view> seen;
  for (const std::string& token : tokens) {
    if (!seen.insert(token).second) fail("the token \"{}\" is in the vocabulary twice", token);
  }
  const EagerScope eagerly;
  tokens_.assign(Tensor::copy(tokens, {tokens.size()}));
  idf_weights_.assign(Tensor::copy(idf_weights, {idf_weights.size()}));
  reload();
}

void Vocabulary::reload() {
  const Tensor tokens = tokens_.read();
  size_ = tokens.shape()[0];
  table_.remove(table_.entries().first);
  table_.insert(tokens, ops::positions(0, size_));
}

Tensor Vocabulary::indices_of(const Tensor& tokens) const {
  return ops::checked(table_.lookup(tokens), table_.size() > special_.size(),
                      "TextVectorization has no vocabulary. Call adapt or set_vocabulary first.");
}

}  // namespace tenrill::nn
