#include <tenrill/core/literal.h>
#include <tenrill/graph/session.h>
#include <tenrill/ops/creation.h>
#include <tenrill/ops/gather.h>
#include <tenrill/ops/join.h>
#include <tenrill/ops/reduce.h>
#include <tenrill/ops/reshape.h>
#include <tenrill/ops/sort.h>

#include "ops/cases.h"
#include "support/support.h"

#define UNARY(name) ENTRY(#name, tr::name(c[0]))
#define REDUCTION(name) \
  ENTRY(#name, tr::name(c[0], {.axis = axes(c), .keepdims = c.flag("keepdims")}))

namespace {

using cases::Call;

tr::Axes axes(const Call& c, const char* name = "axis") {
  return c.has(name) ? tr::Axes(c.integers(name)) : tr::Axes();
}

cases::Results fields(const tr::TopK& top) { return {top.values, top.indices}; }

cases::Results fields(const tr::Unique& all) {
  return {all.values, all.indices, all.inverse_indices, all.counts};
}

tr::Tensor arange(const Call& c) {
  if (c.inputs.size() == 1) return tr::arange(c.value(0), c.optional_dtype());
  if (c.inputs.size() == 2) return tr::arange(c.value(0), c.value(1), c.optional_dtype());
  return tr::arange(c.value(0), c.value(1), c.value(2), c.optional_dtype());
}

tr::Tensor pad(const Call& c) {
  using enum tr::PadMode;
  const std::map<std::string, tr::PadMode> modes{{"constant", constant},
                                                 {"edge", edge},
                                                 {"reflect", reflect},
                                                 {"symmetric", symmetric},
                                                 {"wrap", wrap}};
  const std::vector<std::int64_t> flat = c.integers("pad_width");
  std::vector<std::pair<std::int64_t, std::int64_t>> widths;
  for (std::size_t i = 0; i < flat.size(); i += 2) widths.emplace_back(flat[i], flat[i + 1]);
  tr::PadOptions options{.mode = modes.at(c.text("mode"))};
  if (c.inputs.size() > 1) options.value = c.value(1);
  return tr::pad(c[0], widths, options);
}

// The number of coordinates decides the result's rank, so a graph has to be told it.
tr::Tensor coordinates(const Call& c, std::size_t i) {
  std::vector<std::int64_t> sizes(c[i].rank(), tr::Shape::unknown);
  if (!sizes.empty()) sizes.back() = c.integer("depth");
  return tr::ensure_shape(c[i], sizes);
}

const std::vector<cases::Entry> table{
    ENTRY("zeros", tr::zeros(c.shape(), c.dtype())),
    ENTRY("ones", tr::ones(c.shape(), c.dtype())),
    ENTRY("zeros/like", tr::zeros(tr::shape(c[0]))),
    ENTRY("full", tr::full(c.shape(), c.value(0), c.optional_dtype())),
    ENTRY("fill", tr::fill(c.shape(), c.value(0), c.optional_dtype())),
    ENTRY("zeros_like", tr::zeros_like(c[0], c.optional_dtype())),
    ENTRY("ones_like", tr::ones_like(c[0], c.optional_dtype())),
    ENTRY("full_like", tr::full_like(c[0], c.value(1), c.optional_dtype())),
    ENTRY("arange", arange(c)),
    ENTRY("linspace", tr::linspace(c.value(0), c.value(1), c.integer("num"),
                                   {c.flag("endpoint"), c.optional_dtype()})),
    ENTRY("logspace", tr::logspace(c.value(0), c.value(1), c.integer("num"),
                                   {c.flag("endpoint"), c.optional_dtype()})),
    ENTRY("eye",
          tr::eye(c.integer("rows"), {c.optional_integer("columns"), c.integer("k"), c.dtype()})),
    ENTRY("tri",
          tr::tri(c.integer("rows"), {c.optional_integer("columns"), c.integer("k"), c.dtype()})),
    ENTRY("eye/dtype", tr::eye(c.integer("rows"), c.dtype())),
    ENTRY("tril", tr::tril(c[0], c.integer("k"))),
    ENTRY("triu", tr::triu(c[0], c.integer("k"))),
    ENTRY("diag", tr::diag(c[0], c.integer("k"))),
    ENTRY("diagonal", tr::diagonal(c[0], c.integer("k"))),
    ENTRY("rot90", tr::rot90(c[0], c.integer("k"))),
    ENTRY("meshgrid", tr::meshgrid(c.inputs, {.matrix_indexing = c.text("indexing") == "ij"})),
    ENTRY("one_hot", tr::one_hot(c[0], c.integer("depth"), {c.integer("axis"), c.dtype()})),
    ENTRY("cast", tr::cast(c[0], c.dtype())),
    ENTRY("astype", tr::astype(c[0], c.dtype())),
    UNARY(stop_gradient),
    UNARY(unique),
    UNARY(argwhere),
    UNARY(nonzero),
    UNARY(shape),
    UNARY(size),
    UNARY(flatten),
    UNARY(ravel),
    UNARY(atleast_1d),
    UNARY(atleast_2d),
    UNARY(fliplr),
    UNARY(flipud),
    REDUCTION(sum),
    REDUCTION(prod),
    REDUCTION(mean),
    REDUCTION(max),
    REDUCTION(min),
    REDUCTION(all),
    REDUCTION(any),
    REDUCTION(count_nonzero),
    REDUCTION(median),
    REDUCTION(logsumexp),
    REDUCTION(nansum),
    REDUCTION(nanmean),
    REDUCTION(reduce_sum),
    REDUCTION(reduce_prod),
    REDUCTION(reduce_mean),
    REDUCTION(reduce_max),
    REDUCTION(reduce_min),
    REDUCTION(reduce_all),
    REDUCTION(reduce_any),
    ENTRY("var",
          tr::var(c[0], {axes(c), c.flag("keepdims"), c.optional_integer("ddof").value_or(0)})),
    ENTRY("std",
          tr::std(c[0], {axes(c), c.flag("keepdims"), c.optional_integer("ddof").value_or(0)})),
    ENTRY("argmax", tr::argmax(c[0], {c.optional_integer("axis"), c.flag("keepdims")})),
    ENTRY("argmin", tr::argmin(c[0], {c.optional_integer("axis"), c.flag("keepdims")})),
    ENTRY("cumsum",
          tr::cumsum(c[0], {c.optional_integer("axis"), c.flag("exclusive"), c.flag("reverse")})),
    ENTRY("cumprod",
          tr::cumprod(c[0], {c.optional_integer("axis"), c.flag("exclusive"), c.flag("reverse")})),
    ENTRY("diff", tr::diff(c[0], {c.integer("n"), c.integer("axis")})),
    ENTRY("sort", tr::sort(c[0], {c.integer("axis"), c.flag("descending")})),
    ENTRY("argsort", tr::argsort(c[0], {c.integer("axis"), c.flag("descending")})),
    ENTRY("top_k", fields(tr::top_k(c[0], c.integer("k"), c.integer("axis")))),
    ENTRY("unique_all", fields(tr::unique_all(c[0]))),
    ENTRY("searchsorted", tr::searchsorted(c[0], c.value(1), {.right = c.text("side") == "right"})),
    ENTRY("isin", tr::isin(c[0], c[1])),
    ENTRY("gather_nd", tr::gather_nd(c[0], c[1])),
    ENTRY("bincount", tr::bincount(c[0], c.integer("minlength"))),
    ENTRY("ensure_shape", tr::ensure_shape(c[0], c.shape())),
    ENTRY("reshape", tr::reshape(c[0], c.shape())),
    ENTRY("broadcast_to", tr::broadcast_to(c[0], c.shape())),
    ENTRY("reshape/tensor", tr::reshape(c[0], c[1])),
    ENTRY("broadcast_to/like", tr::broadcast_to(c[0], tr::shape(c[1]))),
    ENTRY("squeeze", tr::squeeze(c[0], axes(c))),
    ENTRY("expand_dims", tr::expand_dims(c[0], axes(c))),
    ENTRY("flip", tr::flip(c[0], axes(c))),
    ENTRY("reverse", tr::reverse(c[0], axes(c))),
    ENTRY("transpose", tr::transpose(c[0], axes(c, "axes"))),
    ENTRY("swapaxes", tr::swapaxes(c[0], c.integer("a"), c.integer("b"))),
    ENTRY("moveaxis", tr::moveaxis(c[0], c.integer("a"), c.integer("b"))),
    ENTRY("roll", tr::roll(c[0], c.integer("shift"), c.optional_integer("axis"))),
    ENTRY("concat", tr::concat(c.inputs, c.integer("axis"))),
    ENTRY("concatenate", tr::concatenate(c.inputs, c.integer("axis"))),
    ENTRY("stack", tr::stack(c.inputs, c.integer("axis"))),
    ENTRY("hstack", tr::hstack(c.inputs)),
    ENTRY("vstack", tr::vstack(c.inputs)),
    ENTRY("column_stack", tr::column_stack(c.inputs)),
    ENTRY("unstack", tr::unstack(c[0], c.integer("axis"))),
    ENTRY("split", tr::split(c[0], c.integer("parts"), c.integer("axis"))),
    ENTRY("array_split", tr::array_split(c[0], c.integer("parts"), c.integer("axis"))),
    ENTRY("split_at", tr::split_at(c[0], c.integers("at"), c.integer("axis"))),
    ENTRY("split_sizes", tr::split_sizes(c[0], c.integers("sizes"), c.integer("axis"))),
    ENTRY("tile", tr::tile(c[0], c.integers("reps"))),
    ENTRY("repeat", tr::repeat(c[0], c.integer("repeats"), c.optional_integer("axis"))),
    ENTRY("repeat/tensor", tr::repeat(c[0], c[1], c.optional_integer("axis"))),
    ENTRY("take", tr::take(c[0], c[1], c.optional_integer("axis"))),
    ENTRY("pad", pad(c)),
    ENTRY("gather", tr::gather(c[0], c[1], {c.optional_integer("axis"), c.integer("batch_dims")})),
    ENTRY("take_along_axis", tr::take_along_axis(c[0], c[1], c.integer("axis"))),
    ENTRY("boolean_mask", tr::boolean_mask(c[0], c[1], c.integer("axis"))),
    ENTRY("gather_nd/depth", tr::gather_nd(c[0], coordinates(c, 1))),
    ENTRY("scatter_nd", tr::scatter_nd(coordinates(c, 0), c[1], c.shape())),
    ENTRY("tensor_scatter_nd_update", tr::tensor_scatter_nd_update(c[0], coordinates(c, 1), c[2])),
    ENTRY("tensor_scatter_nd_add", tr::tensor_scatter_nd_add(c[0], coordinates(c, 1), c[2])),
    ENTRY("unsorted_segment_sum", tr::unsorted_segment_sum(c[0], c[1], c.integer("num_segments"))),
};

TEST(Arrays, AgreeWithTheReference) {
  cases::check(
      "arrays",
      {"arguments.h", "creation.h", "gather.h", "join.h", "reduce.h", "reshape.h", "sort.h"},
      table);
}

TEST(Misuse, NeverCrashes) { cases::misuse("arrays", table); }

TEST(Arrays, RefuseTheShapesThatKernelsAbortOn) {
  const tr::Tensor deepest = tr::Tensor::copy(std::vector{1}, std::vector<std::int64_t>(254, 1));
  EXPECT_ERROR(tr::expand_dims(deepest, 0), "more than 254 axes");
  EXPECT_ERROR(tr::stack({deepest}), "more than 254 axes");
  EXPECT_ERROR(tr::one_hot(deepest, 2), "more than 254 axes");
  EXPECT_ERROR(tr::sum(tr::zeros({1 << 16, 0, 1 << 15})), "[65536,0,32768]", "empty tensor");
  EXPECT_EQ(tr::sum(tr::zeros({1 << 15, 0, 1 << 15})).item<float>(), 0);
}

TEST(Arrays, TakeEverySpellingOfAxesAndSizes) {
  const tr::Tensor x = tr::tensor({{1.F, 2.F}, {3.F, 4.F}});
  EXPECT_TRUE(support::same(tr::mean(x, {.axis = {0}, .keepdims = true}),
                            tr::tensor({{2.F, 3.F}}).reshape({1, 2})));
  EXPECT_TRUE(support::same(tr::sum(x, {.axis = 0}), tr::tensor({4.F, 6.F})));
  EXPECT_TRUE(support::same(tr::sum(x, {.axis = {0, -1}}), tr::tensor(10.F)));
  EXPECT_TRUE(support::same(tr::zeros({}), tr::tensor(0.F)));
  EXPECT_TRUE(support::same(tr::ones(x.rank()), tr::tensor({1.F, 1.F})));
  EXPECT_TRUE(support::same(tr::arange(2), tr::tensor({0, 1})));
  EXPECT_EQ(tr::pad(x, {{1, 2}}, {.value = 0.5}).shape(), tr::Shape({5, 5}));
  static_assert(!std::is_convertible_v<int, tr::Flag>, "`sum(x, {0, 1})` must not compile");
  EXPECT_ERROR(tr::zeros(tr::Shape::unknown_rank()), "zeros", "rank is unknown");
}

TEST(Arrays, KeepTheSizesThatAGraphKnows) {
  const tr::Graph graph;
  const tr::GraphScope scope(graph);
  const tr::Tensor x = graph.placeholder(tr::DType::float32, {-1, 3, 4});
  EXPECT_EQ(tr::max(x, {.axis = 0}).shape(), tr::Shape({3, 4}));
  EXPECT_EQ(tr::zeros_like(x).shape(), x.shape());
  EXPECT_EQ(tr::sort(x).shape(), x.shape());
  EXPECT_EQ(tr::roll(x, 1, 0).shape(), x.shape());
  EXPECT_EQ(tr::tile(x, {2, 2}).shape(), tr::Shape({-1, 6, 8}));
  EXPECT_EQ(tr::pad(x, {{1, 1}}, {.mode = tr::PadMode::reflect}).shape(), tr::Shape({-1, 5, 6}));
}

TEST(Arrays, ReduceOrRefuseAnUnknownRank) {
  const tr::Graph graph;
  tr::Tensor x;
  tr::Tensor total;
  {
    const tr::GraphScope scope(graph);
    x = graph.placeholder(tr::DType::int32);
    total = tr::sum(x);
    EXPECT_ERROR(tr::transpose(x), "transpose", "rank is known", "ensure_shape");
  }
  const tr::Tensor value = tr::tensor({{1, 2}, {3, 4}});
  EXPECT_TRUE(support::same(tr::Session(graph).run({{x, value}}, {total})[0], tr::tensor(10)));
}

}  // namespace
