#include <tenrill/nn/layers/text.h>
#include <tenrill/ops/gather.h>
#include <tenrill/ops/logic.h>
#include <tenrill/ops/strings.h>

#include <unordered_set>

#include "distribute/collectives.h"
#include "nn/layer_state.h"
#include "nn/layers/common.h"
#include "nn/layers/vocabulary.h"
#include "nn/recipe.h"

namespace tenrill::nn {
namespace {

using strings::Ragged;

std::shared_ptr<Vocabulary> checked_vocabulary(const TextVectorizationOptions& options) {
  const Arguments check("TextVectorization");
  check.one_of("standardize", options.standardize,
               {"lower_and_strip_punctuation", "lower", "strip_punctuation", "none"});
  check.one_of("split", options.split, {"whitespace", "character", "none"});
  const bool gives_indices = check.one_of("output_mode", options.output_mode,
                                          {"int", "multi_hot", "count", "tf_idf"}) == 0;
  for (const std::int64_t width : options.ngrams) check.positive("one of ngrams", width);
  check.positive("output_sequence_length", options.output_sequence_length.value_or(1));
  return with_context(check.kind(), [&] {
    if (options.output_sequence_length && !gives_indices)
      fail("output_sequence_length is for the output_mode \"int\"");
    if (options.pad_to_max_tokens && !options.max_tokens)
      fail("pad_to_max_tokens needs max_tokens");
    return std::make_shared<Vocabulary>(options);
  });
}

Tensor standardized(Tensor texts, const TextVectorizationOptions& options) {
  if (options.custom_standardize) return options.custom_standardize(texts);
  if (options.standardize.starts_with("lower")) texts = strings::lower(texts);
  if (options.standardize.ends_with("punctuation"))
    texts = strings::regex_replace(texts, "[[:punct:]]", "");
  return texts;
}

Ragged words_of(const Tensor& given, const TextVectorizationOptions& options) {
  const bool splits = options.split != "none";
  const bool is_batch =
      given.rank() == 1 || (given.rank() == 2 && (!splits || given.shape()[1] == 1));
  ops::require(given.dtype() == DType::string && is_batch, given,
               "strings of the shape [batch] or [batch,1]");
  const Tensor texts = standardized(flatten(given), options);
  if (options.split == "whitespace") return strings::split(texts);
  if (!splits) {
    const Dim per_row = given.rank() == 2 ? ops::dim(given, 1) : 1;
    return {texts, ops::positions(0, ops::dim(given, 0) + 1) * per_row.tensor()};
  }
  const Ragged points = strings::unicode_decode(texts);
  return {
      strings::unicode_encode({points.values, ops::positions(0, ops::dim(points.values, 0) + 1)}),
      points.row_splits};
}

Ragged tokens_of(const Tensor& texts, const TextVectorizationOptions& options) {
  Ragged words = words_of(texts, options);
  if (options.ngrams.empty()) return words;
  const Tensors runs = dispatch("StringNGrams", {words.values, words.row_splits},
                                {{"separator", " "},
                                 {"ngram_widths", options.ngrams},
                                 {"left_pad", ""},
                                 {"right_pad", ""},
                                 {"pad_width", 0},
                                 {"preserve_short_sequences", false}});
  return {runs[0], runs[1]};
}

// Of the whole batch, where replicas share it.
Dim longest_row(const Tensor& padded) {
  const distribute::Group* replicas = distribute::current_replicas();
  if (replicas == nullptr) return ops::dim(padded, 1);
  return Dim(replicas->reduce(distribute::unless_stand_in(*replicas, ops::dim(padded, 1).tensor()),
                              "Max"));
}

Tensor vectorized(const Tensor& texts, const Vocabulary& vocabulary) {
  const TextVectorizationOptions& options = vocabulary.options();
  const Ragged tokens = tokens_of(texts, options);
  const Tensor indices = vocabulary.indices_of(tokens.values);
  const Dim rows = ops::dim(texts, 0);
  if (options.output_mode == "int") {
    if (options.split == "none" && options.ngrams.empty() && !options.output_sequence_length) {
      return ops::with_dims(indices, ops::dims(texts));
    }
    const Tensor padded = strings::to_dense({indices, tokens.row_splits});
    const Dim length =
        options.output_sequence_length ? Dim(*options.output_sequence_length) : longest_row(padded);
    return ops::with_dims(ops::fit_along(padded, 1, length), Dims{rows, length});
  }
  const std::int64_t columns =
      options.pad_to_max_tokens ? options.max_tokens.value_or(0) : vocabulary.size();
  const Tensor counted = ops::run(
      "RaggedBincount", {tokens.row_splits, indices, ops::index_scalar(columns), zeros({0})},
      {{"binary_output", options.output_mode == "multi_hot"}});
  const Tensor counts = ops::with_dims(counted, Dims{rows, columns});
  if (options.output_mode != "tf_idf") return ops::convert(counts, DType::int64);
  return counts * ops::fit_along(vocabulary.idf_weights(), 0, columns);
}

// Adds a batch of texts to a census, and tells how many it has.
std::int64_t count_tokens(const Tensor& texts, const TextVectorizationOptions& options,
                          Vocabulary::Census& census) {
  const Ragged tokens = tokens_of(atleast_1d(texts), options);
  const View<const std::string_view> values = tokens.values.strings();
  const std::vector<std::int64_t> splits = tokens.row_splits.to_vector<std::int64_t>();
  for (std::size_t row = 1; row < splits.size(); ++row) {
    std::unordered_set<std::string_view> in_text;
    for (const auto* token = values.data() + splits[row - 1]; token != values.data() + splits[row];
         ++token) {
      Vocabulary::Occurrences& occurrences = census[std::string(*token)];
      ++occurrences.count;
      if (in_text.insert(*token).second) ++occurrences.texts;
    }
  }
  return std::ssize(splits) - 1;
}

}  // namespace

TextVectorization::TextVectorization(const TextVectorizationOptions& options)
    : TextVectorization(checked_vocabulary(options)) {
  remember(*this, options);
}

TextVectorization::TextVectorization(const std::shared_ptr<Vocabulary>& vocabulary)
    : BuiltInLayer({
          .kind = "TextVectorization",
          .name = vocabulary->options().name,
          .casting = Casting::none,
          .build = computing(
              [vocabulary](const Tensor& texts) { return vectorized(texts, *vocabulary); }),
      }),
      vocabulary_(vocabulary) {
  LayerState& state = LayerAccess::state(*this);
  state.weights = {{"vocabulary", vocabulary->tokens(), Weight::Role::hidden},
                   {"idf_weights", vocabulary->idf_weights(), Weight::Role::hidden}};
  state.after_restore = [vocabulary, &state] {
    vocabulary->reload();
    ++state.revision;
  };
}

void TextVectorization::adapt(const Tensor& texts) const {
  with_context(title_of(*this) + ": adapt", [&] {
    Vocabulary::Census census;
    const std::int64_t count = count_tokens(texts, vocabulary_->options(), census);
    vocabulary_->learn(std::move(census), count);
  });
  ++LayerAccess::state(*this).revision;
}

void TextVectorization::adapt(const data::Dataset& texts) const {
  with_context(title_of(*this) + ": adapt", [&] {
    if (texts.is_endless()) fail("the data set is endless. Take a part of it.");
    Vocabulary::Census census;
    std::int64_t count = 0;
    for (const data::Item& item : texts)
      count += count_tokens(item[0], vocabulary_->options(), census);
    vocabulary_->learn(std::move(census), count);
  });
  ++LayerAccess::state(*this).revision;
}

void TextVectorization::set_vocabulary(const std::vector<std::string>& tokens,
                                       const std::vector<float>& idf_weights) const {
  with_context(title_of(*this) + ": set_vocabulary",
               [&] { vocabulary_->set(tokens, idf_weights); });
  ++LayerAccess::state(*this).revision;
}

std::vector<std::string> TextVectorization::get_vocabulary() const {
  return vocabulary_->tokens().read().to_vector<std::string>();
}

std::int64_t TextVectorization::vocabulary_size() const { return vocabulary_->size(); }

}  // namespace tenrill::nn
