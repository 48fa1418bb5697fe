#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tenrill/core/literal.h>
#include <tenrill/nn/layers/augmentation.h>
#include <tenrill/ops/random.h>

#include <cmath>
#include <numbers>

#include "nn/layers/common.h"
#include "nn/recipe.h"

namespace tenrill::nn {
namespace {

struct Interval {
  double low = 0;
  double high = 0;
};

Interval interval_of(const Arguments& check, const char* name, const Factor& factor,
                     double lowest = -1) {
  const std::vector<double>& values = factor.values;
  const auto fits = [&](double value) { return value >= lowest && value <= 1; };
  if (values.empty() || values.size() > 2 || !std::ranges::all_of(values, fits)) {
    fail("{}: {} is {}; expected one or two numbers from {} to 1", check.kind(), name,
         fmt::join(values, ", "), lowest);
  }
  if (values.size() == 1) return {std::max(-std::abs(values[0]), lowest), std::abs(values[0])};
  return {std::min(values[0], values[1]), std::max(values[0], values[1])};
}

Interval value_range_of(const Arguments& check, const ToneOptions& options) {
  const std::vector<double>& ends = options.value_range;
  if (ends.size() != 2 || !(ends[0] < ends[1])) {
    fail("{}: value_range is {}; expected a number and a larger one", check.kind(),
         fmt::join(ends, ", "));
  }
  return {ends[0], ends[1]};
}

// A batch with its channels last, in one call of a layer.
struct Images {
  Tensor pixels;
  const SeedCounter& seeds;

  // A number for each image.
  [[nodiscard]] Tensor draw(double low, double high) const {
    return random::uniform(sizes_of({ops::dim(pixels, 0)}),
                           {.minval = low, .maxval = high, .seed = seeds.next()});
  }
  [[nodiscard]] Tensor draw_for_pixels(double low, double high) const {
    return reshape(draw(low, high), {-1, 1, 1, 1});
  }
  [[nodiscard]] Tensor height() const { return as_float(ops::dim(pixels, 1).tensor()); }
  [[nodiscard]] Tensor width() const { return as_float(ops::dim(pixels, 2).tensor()); }
};

template <class Options>
Blueprint augmenting(const Arguments& check, const Options& options,
                     const std::function<Tensor(const Images&)>& change) {
  const Layout layout(check, options.data_format);
  return {
      .kind = check.kind(),
      .name = options.name,
      .build = [=, seed = options.seed](Site& site) -> Forward {
        return [=, seeds = site.seeds(seed)](const Call& call) {
          const Tensor& x = call.x();
          ops::require(x.rank() == 3 || x.rank() == 4, x, "an image or a batch of images");
          if (!call.training) return Tensors{x};
          const Tensor batch = x.rank() == 3 ? ops::with_axis(x, 0) : x;
          const Tensor changed = layout.from_last(change({layout.to_last(batch), seeds}));
          return Tensors{
              ensure_shape(x.rank() == 3 ? ops::without_axis(changed, 0) : changed, x.shape())};
        };
      },
  };
}

// Of each image: the pixel at (x, y) comes from (xx * x + xy * y + x0, yx * x + yy * y + y0).
struct Sources {
  Tensor xx, xy, x0, yx, yy, y0;
};

std::string in_capitals(std::string name) {
  for (char& letter : name) letter = static_cast<char>(letter - 'a' + 'A');
  return name;
}

Blueprint warping(const Arguments& check, const WarpOptions& options,
                  const std::function<Sources(const Images&)>& sources) {
  check.one_of("fill_mode", options.fill_mode, {"reflect", "wrap", "nearest", "constant"});
  check.one_of("interpolation", options.interpolation, {"bilinear", "nearest"});
  return augmenting(check, options, [=](const Images& images) {
    const auto [xx, xy, x0, yx, yy, y0] = sources(images);
    const Tensor none = zeros_like(x0);
    const Tensor size =
        ops::dim_vector(Dims{ops::dim(images.pixels, 1), ops::dim(images.pixels, 2)});
    return ops::run(
        "ImageProjectiveTransformV3",
        {images.pixels, stack({xx, xy, x0, yx, yy, y0, none, none}, 1),
         ops::convert(size, DType::int32), tensor(static_cast<float>(options.fill_value))},
        {{"interpolation", in_capitals(options.interpolation)},
         {"fill_mode", in_capitals(options.fill_mode)}});
  });
}

Blueprint flipping(const std::string& mode, const RandomFlipOptions& options) {
  const Arguments check("RandomFlip");
  check.one_of("mode", mode, {"horizontal", "vertical", "horizontal_and_vertical"});
  Ints axes;
  if (mode.ends_with("vertical")) axes.push_back(1);
  if (mode.starts_with("horizontal")) axes.push_back(2);
  return augmenting(check, options, [=](const Images& images) {
    return where(images.draw_for_pixels(0, 1) <= 0.5, flip(images.pixels, axes), images.pixels);
  });
}

Blueprint rotating(const Factor& factor, const WarpOptions& options) {
  const Arguments check("RandomRotation");
  const Interval turns = interval_of(check, "factor", factor);
  return warping(check, options, [=](const Images& images) {
    const Tensor angle = images.draw(turns.low * 360, turns.high * 360) * (std::numbers::pi / 180);
    const Tensor cosine = cos(angle);
    const Tensor sine = sin(angle);
    const Tensor x = (images.width() - 1) / 2;
    const Tensor y = (images.height() - 1) / 2;
    return Sources{cosine, -sine,  x - (x * cosine) + (y * sine),
                   sine,   cosine, y - (x * sine) - (y * cosine)};
  });
}

Blueprint shifting(const Factor& height_factor, const Factor& width_factor,
                   const WarpOptions& options) {
  const Arguments check("RandomTranslation");
  const Interval down = interval_of(check, "height_factor", height_factor);
  const Interval right = interval_of(check, "width_factor", width_factor);
  return warping(check, options, [=](const Images& images) {
    const Tensor y = images.draw(down.low, down.high) * images.height();
    const Tensor x = images.draw(right.low, right.high) * images.width();
    return Sources{ones_like(x), zeros_like(x), -x, zeros_like(x), ones_like(x), -y};
  });
}

Blueprint zooming(const Factor& height_factor, const std::optional<Factor>& width_factor,
                  const WarpOptions& options) {
  const Arguments check("RandomZoom");
  const Interval taller = interval_of(check, "height_factor", height_factor);
  const Interval wider = interval_of(check, "width_factor", width_factor.value_or(0));
  return warping(check, options, [=, is_even = !width_factor](const Images& images) {
    const Tensor y = images.draw(1 + taller.low, 1 + taller.high);
    const Tensor x = is_even ? y : images.draw(1 + wider.low, 1 + wider.high);
    return Sources{x,
                   zeros_like(x),
                   (images.width() - 1) / 2 * (1 - x),
                   zeros_like(x),
                   y,
                   (images.height() - 1) / 2 * (1 - y)};
  });
}

Blueprint brightening(const Factor& factor, const ToneOptions& options) {
  const Arguments check("RandomBrightness");
  const Interval share = interval_of(check, "factor", factor);
  const Interval range = value_range_of(check, options);
  return augmenting(check, options, [=](const Images& images) {
    const Tensor added = images.draw_for_pixels(share.low, share.high) * (range.high - range.low);
    return clip(images.pixels + added, range.low, range.high);
  });
}

Blueprint contrasting(const Factor& factor, const ToneOptions& options) {
  const Arguments check("RandomContrast");
  const Interval change = interval_of(check, "factor", factor, 0);
  const Interval range = value_range_of(check, options);
  return augmenting(check, options, [=](const Images& images) {
    const Tensor scale = images.draw_for_pixels(1 - change.low, 1 + change.high);
    const Tensor centre = mean(images.pixels, {.axis = {1, 2}, .keepdims = true});
    return clip(((images.pixels - centre) * scale) + centre, range.low, range.high);
  });
}

}  // namespace

RandomFlip::RandomFlip(const std::string& mode, const RandomFlipOptions& options)
    : BuiltInLayer(flipping(mode, options)) {
  remember(*this, mode, options);
}

RandomRotation::RandomRotation(const Factor& factor, const WarpOptions& options)
    : BuiltInLayer(rotating(factor, options)) {
  remember(*this, factor, options);
}

RandomTranslation::RandomTranslation(const Factor& height_factor, const Factor& width_factor,
                                     const WarpOptions& options)
    : BuiltInLayer(shifting(height_factor, width_factor, options)) {
  remember(*this, height_factor, width_factor, options);
}

RandomZoom::RandomZoom(const Factor& height_factor, const std::optional<Factor>& width_factor,
                       const WarpOptions& options)
    : BuiltInLayer(zooming(height_factor, width_factor, options)) {
  remember(*this, height_factor, width_factor, options);
}

RandomBrightness::RandomBrightness(const Factor& factor, const ToneOptions& options)
    : BuiltInLayer(brightening(factor, options)) {
  remember(*this, factor, options);
}

RandomContrast::RandomContrast(const Factor& factor, const ToneOptions& options)
    : BuiltInLayer(contrasting(factor, options)) {
  remember(*this, factor, options);
}

}  // namespace tenrill::nn
