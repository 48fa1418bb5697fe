#include <tenrill/nn/layers/preprocessing.h>
#include <tenrill/ops/image.h>
#include <tenrill/ops/logic.h>

#include "nn/layer_state.h"
#include "nn/layers/common.h"
#include "nn/recipe.h"

namespace tenrill::nn {
namespace {

Ints kept_axes(const NormalizationOptions& options, std::int64_t rank) {
  Ints axes = ops::normalize_axes(options.axis.list(), rank);
  std::ranges::sort(axes);
  return axes;
}

Forward normalizing(Site& site, const NormalizationOptions& options) {
  Ints own;
  Ints spread(static_cast<std::size_t>(site.rank()), 1);
  site.require_rank(site.rank());
  for (const std::int64_t axis : kept_axes(options, site.rank())) {
    own.push_back(spread[static_cast<std::size_t>(axis)] = site.fixed_size(axis));
  }
  std::function<std::pair<Tensor, Tensor>()> statistics;
  if (options.mean && options.variance) {
    const auto given = [&](const Value& value) {
      return broadcast_to(as_float(value.to_tensor()), own);
    };
    statistics = [both = std::pair(given(*options.mean), given(*options.variance))] {
      return both;
    };
  } else {
    const Variable mean = site.weight("mean", own, {.initializer = "zeros", .trainable = false});
    const Variable variance =
        site.weight("variance", own, {.initializer = "ones", .trainable = false});
    site.untrained("count", Variable(ops::index_scalar(0), {.trainable = false, .name = "count"}));
    statistics = [=] { return std::pair(mean.read(), variance.read()); };
  }
  return [=](const Call& call) {
    const auto [mean, variance] = statistics();
    const Tensor centre = reshape(mean, spread);
    const Tensor scale = reshape(maximum(sqrt(variance), epsilon), spread);
    return Tensors{options.invert ? centre + (call.x() * scale) : (call.x() - centre) / scale};
  };
}

// Merges the batches' means and variances, which a sum of squares would lose to rounding.
class RunningMoments {
 public:
  RunningMoments(const Layer& layer, const NormalizationOptions& options)
      : layer_(layer), options_(options) {
    if (options.mean) fail("its mean and variance were given");
  }

  void add(const Tensor& batch) {
    if (!layer_.built()) layer_.build_for({{batch.dtype(), batch.shape()}});
    LayerAccess::state(layer_).rules.check(batch.shape());
    if (batch.size() == 0) return;
    const Ints kept = kept_axes(options_, ops::rank_of(batch));
    Ints others;
    for (std::int64_t axis = 0; axis < ops::rank_of(batch); ++axis) {
      if (std::ranges::count(kept, axis) == 0) others.push_back(axis);
    }
    const Tensor x = ops::convert(batch, DType::float64);
    const Tensor shift = mean(x, {.axis = others}) - mean_;
    const auto count = static_cast<double>(x.size()) / static_cast<double>(shift.size());
    const double share = count / (count_ += count);
    mean_ = mean_ + (shift * share);
    variance_ =
        ((variance_ + (square(shift) * share)) * (1 - share)) + (var(x, {.axis = others}) * share);
  }

  void finish() const {
    if (count_ == 0) fail("there are no samples");
    if (!all(isfinite(variance_)).item<bool>()) fail("a sample is NaN or infinite");
    layer_.weight("mean").assign(as_float(mean_));
    layer_.weight("variance").assign(as_float(variance_));
  }

 private:
  const Layer& layer_;
  const NormalizationOptions& options_;
  double count_ = 0;
  Tensor mean_ = zeros({}, DType::float64);
  Tensor variance_ = mean_;
};

Tensor central_part(const Tensor& images, std::int64_t height, std::int64_t width) {
  const Dim tall = ops::dim(images, 1);
  const Dim wide = ops::dim(images, 2);
  const Dim fits = smaller(smaller(tall / height, wide / width), 1);
  const auto middle = [&](const Tensor& x, std::int64_t axis, const Dim& size, const Dim& scaled) {
    const Dim whole = ops::dim(x, axis);
    const Dim kept = (fits * size) + ((1 - fits) * larger(smaller(whole, scaled), 1));
    return ops::cut(x, axis, (whole - kept) / 2, ((whole - kept) / 2) + kept);
  };
  const Tensor part =
      middle(middle(images, 1, height, wide * height / width), 2, width, tall * width / height);
  return fits.is(1) ? part : image::resize(part, height, width);
}

}  // namespace

Rescaling::Rescaling(const Value& scale, const RescalingOptions& options)
    : BuiltInLayer({
          .kind = "Rescaling",
          .name = options.name,
          .masks = Masks::kept,
          .build = computing([=](const Tensor& x) {
            return (x * as_float(scale.to_tensor())) + as_float(options.offset.to_tensor());
          }),
      }) {
  remember(*this, scale, options);
}

Normalization::Normalization(const NormalizationOptions& options)
    : BuiltInLayer({
          .kind = "Normalization",
          .name = options.name,
          .masks = Masks::kept,
          .build = [=](Site& site) { return normalizing(site, options); },
      }),
      options_(options) {
  if (options.mean.has_value() != options.variance.has_value()) {
    fail("Normalization: give both mean and variance, or neither");
  }
  remember(*this, options);
}

void Normalization::adapt(const Tensor& samples) const {
  with_context(title_of(*this) + ": adapt", [&] {
    RunningMoments moments(*this, options_);
    if (!built()) build_for({{samples.dtype(), samples.shape()}});
    // In blocks, since the sums are in float64. A vector's one axis may be the one that is kept.
    const std::int64_t rows = ops::dim(samples, 0).value();
    const bool splits = std::ranges::count(kept_axes(options_, ops::rank_of(samples)), 0) == 0;
    const std::int64_t block = splits ? 1024 : rows;
    for (std::int64_t row = 0; row < rows; row += block)
      moments.add(ops::cut(samples, 0, row, row + block));
    moments.finish();
  });
}

void Normalization::adapt(const data::Dataset& batches) const {
  with_context(title_of(*this) + ": adapt", [&] {
    if (batches.is_endless()) fail("the data set is endless. Take a part of it.");
    RunningMoments moments(*this, options_);
    for (const data::Item& item : batches) moments.add(item[0]);
    moments.finish();
  });
}

Resizing::Resizing(std::int64_t height, std::int64_t width, const ResizingOptions& options)
    : BuiltInLayer({
          .kind = "Resizing",
          .name = options.name,
          .build = computing_at_rank(
              4,
              [=, layout = Layout(Arguments("Resizing"), options.data_format)](const Tensor& x) {
                return layout.from_last(image::resize(
                    layout.to_last(x), height, width,
                    {.method = options.interpolation, .antialias = options.antialias}));
              }),
      }) {
  Arguments("Resizing").positive("height", height);
  Arguments("Resizing").positive("width", width);
  remember(*this, height, width, options);
}

CenterCrop::CenterCrop(std::int64_t height, std::int64_t width, const LayoutOptions& options)
    : BuiltInLayer({
          .kind = "CenterCrop",
          .name = options.name,
          .build = computing_at_rank(
              4,
              [=, layout = Layout(Arguments("CenterCrop"), options.data_format)](const Tensor& x) {
                return layout.from_last(central_part(layout.to_last(x), height, width));
              }),
      }) {
  Arguments("CenterCrop").positive("height", height);
  Arguments("CenterCrop").positive("width", width);
  remember(*this, height, width, options);
}

CategoryEncoding::CategoryEncoding(std::int64_t num_tokens, const CategoryEncodingOptions& options)
    : BuiltInLayer({
          .kind = "CategoryEncoding",
          .name = options.name,
          .casting = Casting::none,
          .build = computing([=](const Tensor& x) {
            const Tensor given = ops::convert(x, DType::int64);
            const Tensor indices =
                ops::checked(given, all(logical_and(given >= 0, given < num_tokens)),
                             fmt::format("an index is outside 0 to {}", num_tokens - 1));
            if (options.output_mode == "one_hot") {
              const bool has_lone_axis = x.rank() > 1 && x.shape()[-1] == 1;
              return one_hot(has_lone_axis ? ops::without_axis(indices, -1) : indices, num_tokens);
            }
            ops::require(x.rank() == 1 || x.rank() == 2, x, "a vector or a matrix of indices");
            const Tensor counts = sum(one_hot(indices, num_tokens), {.axis = -2});
            return options.output_mode == "count" ? counts : minimum(counts, 1);
          }),
      }) {
  const Arguments check("CategoryEncoding");
  check.positive("num_tokens", num_tokens);
  check.one_of("output_mode", options.output_mode, {"multi_hot", "one_hot", "count"});
  remember(*this, num_tokens, options);
}

}  // namespace tenrill::nn
