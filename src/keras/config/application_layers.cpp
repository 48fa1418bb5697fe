#include "keras/config/layer_classes.h"
#include "nn/layers/common.h"

namespace tenrill::keras {
namespace {

using nn::Tensors;

// ConvNeXt's factor for each channel.
nn::Layer layer_scale(Fields& fields) {
  const auto first = fields.required<double>("init_values");
  const auto channels = fields.required<std::int64_t>("projection_dim");
  return nn::PlainLayer({.kind = "LayerScale", .build = [=](nn::Site& site) -> nn::Forward {
                           const Variable gamma = site.weight("gamma", {channels},
                                                              {nn::initializers::constant(first)});
                           return [=](const nn::Call& call) { return Tensors{call.x() * gamma}; };
                         }});
}

// ConvNeXt's dropout of whole samples.
nn::Layer stochastic_depth(Fields& fields) {
  const auto rate = fields.required<double>("drop_path_rate");
  nn::Arguments("StochasticDepth").fraction("drop_path_rate", rate);
  return nn::PlainLayer({.kind = "StochasticDepth", .build = [=](nn::Site& site) -> nn::Forward {
                           return [rate, seeds = site.seeds({})](const nn::Call& call) {
                             if (!call.training) return call.inputs;
                             ops::Dims sizes(call.x().rank(), 1);
                             sizes.at(0) = ops::dim(call.x(), 0);
                             return Tensors{nn::dropped(call.x(), rate, sizes, seeds.next())};
                           };
                         }});
}

// InceptionResNetV2's scaled residual.
nn::Layer custom_scale(Fields& fields) {
  const nn::Forward forward = [scale = fields.required<double>("scale")](const nn::Call& call) {
    return Tensors{call.x() + (call.inputs[1] * scale)};
  };
  return nn::PlainLayer({.kind = "CustomScaleLayer",
                         .min_inputs = 2,
                         .max_inputs = 2,
                         .build = [forward](nn::Site& /*site*/) { return nn::Forward(forward); }});
}

}  // namespace

const std::map<std::string, nn::Layer (*)(Fields&)>& application_layers() {
  static const std::map<std::string, nn::Layer (*)(Fields&)> all{
      {"LayerScale", layer_scale},
      {"StochasticDepth", stochastic_depth},
      {"CustomScaleLayer", custom_scale}};
  return all;
}

}  // namespace tenrill::keras
