#include <tenrill/nn/layers/attention.h>
#include <tenrill/nn/layers/core.h>
#include <tenrill/ops/activations.h>
#include <tenrill/ops/products.h>

#include <cmath>

#include "nn/layers/common.h"
#include "nn/recipe.h"

namespace tenrill::nn {
namespace {

constexpr double never_seen = -1e9;  // a score whose probability is 0

Blueprint attending(const char* kind, const std::string& name, double dropout, Builder build) {
  Arguments(kind).fraction("dropout", dropout);
  return {.kind = kind,
          .name = name,
          .masks = Masks::kept,
          .min_inputs = 2,
          .max_inputs = 3,
          .extras = Extras::attention,
          .build = std::move(build)};
}

std::function<Tensor(const Tensor&, bool training)> score_dropout(
    Site& site, double rate, std::optional<std::int64_t> seed) {
  if (rate == 0) return [](const Tensor& scores, bool /*training*/) { return scores; };
  return [rate, seeds = site.seeds(seed)](const Tensor& scores, bool training) {
    return training ? dropped(scores, rate, ops::dims(scores), seeds.next()) : scores;
  };
}

// Which keys each query may see: [batch, queries, keys] or what broadcasts to it. Undefined for
// all.
Tensor visible_keys(const Call& call, const Tensor& query_mask) {
  Tensor visible;
  const auto restrict_to = [&](const Tensor& mask) {
    visible = visible.defined() ? visible & mask : mask;
  };
  if (query_mask.defined()) restrict_to(ops::with_axis(query_mask, -1));
  for (const Tensor& source : std::span(call.inputs).subspan(1)) {
    if (mask_of(source).defined()) restrict_to(ops::with_axis(mask_of(source), -2));
  }
  if (call.options.use_causal_mask) {
    ops::require(call.x().rank() == 3, call.x(),
                 "a query of [batch, steps, features], for a causal mask");
    const auto steps = [&](std::size_t input) {
      return ops::positions(0, ops::dim(call.inputs[input], 1));
    };
    restrict_to(steps(0)(newaxis, Slice{}, newaxis) >= steps(1));
  }
  if (!call.options.attention_mask.defined()) return visible;
  const Tensor given = ops::convert(call.options.attention_mask, DType::boolean);
  // One that has an axis for the heads must not meet the batch's there.
  if (visible.defined() && call.x().rank() == 3 && given.rank() == 4)
    visible = ops::with_axis(visible, 1);
  restrict_to(given);
  return visible;
}

// The einsum equations between projections of [batch, ..., heads, features].
struct HeadEquations {
  HeadEquations(std::int64_t input_rank, const Ints& given_axes) {
    axes = ops::normalize_axes(given_axes, input_rank);
    for (std::int64_t axis = 1; given_axes.empty() && axis < input_rank - 1; ++axis)
      axes.push_back(axis);
    std::string query =
        std::string("abcdefghijkl").substr(0, static_cast<std::size_t>(input_rank)) + 'z';
    std::string key = query;
    std::string attended;
    std::string attending;
    for (const std::int64_t axis : axes) {
      if (axis == 0 || axis == input_rank - 1)
        fail("attention_axes has the batch's or the features'");
      const auto at = static_cast<std::size_t>(axis);
      attending += query[at];
      attended += key[at] = static_cast<char>('m' + axis);
    }
    std::string scores;
    for (std::size_t at = 0; at + 1 < query.size(); ++at)
      scores += key[at] == query[at] ? std::string(1, key[at]) : "";
    scores += attending + attended;
    compare = fmt::format("{},{}->{}", query, key, scores);
    combine = fmt::format("{},{}->{}", scores, key, query);
    for (std::size_t i = 0; i < axes.size(); ++i)
      axes[i] = std::ssize(scores) - 1 - static_cast<std::int64_t>(i);
  }

  Ints axes;  // of the keys, in the scores
  std::string compare;
  std::string combine;
};

Forward build_multi_head(Site& site, std::int64_t heads, std::int64_t key_dim,
                         const MultiHeadAttentionOptions& options) {
  site.require_min_rank(3);
  site.require_rank(std::min<std::int64_t>(site.rank(), 12));
  const auto project = [&](const char* key, const std::string& name, const std::string& from,
                           const Shape& shape) {
    const std::string to = std::string("ABCDEFGHIJKL").substr(0, shape.rank());
    return site.part(key, EinsumDense(fmt::format("...{0},{0}{1}->...{1}", from, to), shape,
                                      {{},
                                       options.use_bias ? to : "",
                                       options.kernel_initializer,
                                       options.bias_initializer,
                                       options.kernel_regularizer,
                                       options.bias_regularizer,
                                       options.activity_regularizer,
                                       options.kernel_constraint,
                                       options.bias_constraint,
                                       name}));
  };
  const Layer query = project("query_dense", "query", "a", {heads, key_dim});
  const Layer key = project("key_dense", "key", "a", {heads, key_dim});
  const Layer value =
      project("value_dense", "value", "a", {heads, options.value_dim.value_or(key_dim)});
  const Layer output = project("output_dense", "attention_output", "ab",
                               options.output_shape.value_or(Shape{site.fixed_size(-1)}));
  const HeadEquations equations(site.rank(), options.attention_axes);
  const auto drop = score_dropout(site, options.dropout, options.seed);

  return [=](const Call& call) {
    const Tensor scaled = query(call.x()) * (1 / std::sqrt(static_cast<double>(key_dim)));
    Tensor scores = einsum(equations.compare, scaled, key(call.inputs.back()));
    Tensor visible = visible_keys(call, call.options.mask);
    while (visible.defined() && visible.rank() < scores.rank()) {
      visible = ops::with_axis(
          visible,
          std::max<std::int64_t>(0, ops::rank_of(visible) - 2 * std::ssize(equations.axes)));
    }
    scores = softmax_over(visible.defined() ? where(visible, scores, never_seen) : scores,
                          equations.axes);
    // A query that sees no key takes the values' mean in Keras's short path, and nothing in this
    // one.
    const bool long_path =
        options.dropout > 0 || call.options.return_attention_scores || call.x().rank() != 3;
    if (visible.defined() && long_path) scores = where(visible, scores, 0);
    const Tensor result =
        output(einsum(equations.combine, drop(scores, call.training), value(call.inputs[1])));
    return call.options.return_attention_scores ? Tensors{result, scores} : Tensors{result};
  };
}

using Score = std::function<Tensor(const Tensor& query, const Tensor& key)>;

Forward single_head(Site& site, const Score& score, double dropout,
                    std::optional<std::int64_t> seed) {
  site.require_min_rank(3);
  return [score, drop = score_dropout(site, dropout, seed)](const Call& call) {
    const Tensor& key = call.inputs.back();
    ops::agreed(ops::dim(call.x(), -1), ops::dim(key, -1),
                "the query's and the key's last sizes differ");
    const Tensor scores = score(call.x(), key);
    const Tensor visible = visible_keys(call, {});
    const Tensor weights =
        drop(softmax(visible.defined() ? where(visible, scores, scores + never_seen) : scores),
             call.training);
    const Tensor result = zeroed_where_masked(matmul(weights, call.inputs[1]), call.options.mask);
    return call.options.return_attention_scores ? Tensors{result, weights} : Tensors{result};
  };
}

Tensor pair_sums(const Tensor& query, const Tensor& key) {
  return ops::with_axis(query, -2) + ops::with_axis(key, -3);
}

Tensor scaled_by(const Variable& scale, const Tensor& x) { return scale.defined() ? x * scale : x; }

}  // namespace

MultiHeadAttention::MultiHeadAttention(std::int64_t num_heads, std::int64_t key_dim,
                                       const MultiHeadAttentionOptions& options)
    : BuiltInLayer(attending("MultiHeadAttention", options.name, options.dropout, [=](Site& site) {
        return build_multi_head(site, num_heads, key_dim, options);
      })) {
  const Arguments check("MultiHeadAttention");
  check.positive("num_heads", num_heads);
  check.positive("key_dim", key_dim);
  check.positive("value_dim", options.value_dim.value_or(key_dim));
  remember(*this, num_heads, key_dim, options);
}

Attention::Attention(const AttentionOptions& options)
    : BuiltInLayer(attending("Attention", options.name, options.dropout, [=](Site& site) {
        const Variable scale = options.use_scale ? site.weight("scale", {}, {"ones"}) : Variable();
        const Variable outer = options.score_mode == "concat"
                                   ? site.weight("concat_score_weight", {}, {"ones"})
                                   : Variable();
        const auto score = [=](const Tensor& query, const Tensor& key) {
          if (!outer.defined()) return scaled_by(scale, matmul(query, key, {.transpose_b = true}));
          return outer * sum(tanh(scaled_by(scale, pair_sums(query, key))), {.axis = -1});
        };
        return single_head(site, score, options.dropout, options.seed);
      })) {
  Arguments("Attention").one_of("score_mode", options.score_mode, {"dot", "concat"});
  remember(*this, options);
}

AdditiveAttention::AdditiveAttention(const AdditiveAttentionOptions& options)
    : BuiltInLayer(attending("AdditiveAttention", options.name, options.dropout, [=](Site& site) {
        const Variable scale =
            options.use_scale ? site.weight("scale", {site.fixed_size(-1)}, {}) : Variable();
        const auto score = [=](const Tensor& query, const Tensor& key) {
          return sum(scaled_by(scale, tanh(pair_sums(query, key))), {.axis = -1});
        };
        return single_head(site, score, options.dropout, options.seed);
      })) {
  remember(*this, options);
}

}  // namespace tenrill::nn
