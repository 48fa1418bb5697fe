#include <tenrill/tenrill.h>

#include "nn/arguments.h"

namespace described {

using namespace tr::nn;  // NOLINT(google-build-using-namespace): the tables name most of it

RecurrentLayer recurrent_layer(const Json& description) {
  static const Makers<RecurrentLayer> makers{
      {"SimpleRNN", make<RecurrentLayer, SimpleRNN, RecurrentOptions, Int>},
      {"LSTM", make<RecurrentLayer, LSTM, RecurrentOptions, Int>},
      {"GRU", make<RecurrentLayer, GRU, RecurrentOptions, Int>},
  };
  return makers.at(class_name(description))(description);
}

Layer layer(const Json& description) {
  using Sizes = tr::SpatialSizes;
  static const Makers<Layer> makers{
      {"Activation", make<Layer, Activation, LayerOptions, ActivationFunction>},
      {"ReLU", make<Layer, ReLU, ReLUOptions>},
      {"LeakyReLU", make<Layer, LeakyReLU, LeakyReLUOptions>},
      {"PReLU", make<Layer, PReLU, PReLUOptions>},
      {"ELU", make<Layer, ELU, ELUOptions>},
      {"Softmax", make<Layer, Softmax, SoftmaxOptions>},
      {"Attention", make<Layer, Attention, AttentionOptions>},
      {"AdditiveAttention", make<Layer, AdditiveAttention, AdditiveAttentionOptions>},
      {"Masking", make<Layer, Masking, MaskingOptions>},
      {"Concatenate", make<Layer, Concatenate, ConcatenateOptions>},
      {"BatchNormalization", make<Layer, BatchNormalization, BatchNormalizationOptions>},
      {"LayerNormalization", make<Layer, LayerNormalization, LayerNormalizationOptions>},
      {"GroupNormalization", make<Layer, GroupNormalization, GroupNormalizationOptions>},
      {"RMSNormalization", make<Layer, RMSNormalization, RMSNormalizationOptions>},
      {"UnitNormalization", make<Layer, UnitNormalization, UnitNormalizationOptions>},
      {"Normalization", make<Layer, Normalization, NormalizationOptions>},
      {"ActivityRegularization",
       make<Layer, ActivityRegularization, ActivityRegularizationOptions>},
      {"MultiHeadAttention", make<Layer, MultiHeadAttention, MultiHeadAttentionOptions, Int, Int>},
      {"Conv1D", make<Layer, Conv1D, ConvOptions, Int, Sizes>},
      {"Conv2D", make<Layer, Conv2D, ConvOptions, Int, Sizes>},
      {"Conv3D", make<Layer, Conv3D, ConvOptions, Int, Sizes>},
      {"Conv1DTranspose", make<Layer, Conv1DTranspose, ConvTransposeOptions, Int, Sizes>},
      {"Conv2DTranspose", make<Layer, Conv2DTranspose, ConvTransposeOptions, Int, Sizes>},
      {"Conv3DTranspose", make<Layer, Conv3DTranspose, ConvTransposeOptions, Int, Sizes>},
      {"DepthwiseConv1D", make<Layer, DepthwiseConv1D, DepthwiseConvOptions, Sizes>},
      {"DepthwiseConv2D", make<Layer, DepthwiseConv2D, DepthwiseConvOptions, Sizes>},
      {"SeparableConv1D", make<Layer, SeparableConv1D, SeparableConvOptions, Int, Sizes>},
      {"SeparableConv2D", make<Layer, SeparableConv2D, SeparableConvOptions, Int, Sizes>},
      {"Dense", make<Layer, Dense, DenseOptions, Int>},
      {"EinsumDense", make<Layer, EinsumDense, EinsumDenseOptions, std::string, tr::Shape>},
      {"Embedding", make<Layer, Embedding, EmbeddingOptions, Int, Int>},
      {"Identity", make<Layer, Identity, LayerOptions>},
      {"Add", make<Layer, Add, LayerOptions>},
      {"Subtract", make<Layer, Subtract, LayerOptions>},
      {"Multiply", make<Layer, Multiply, LayerOptions>},
      {"Average", make<Layer, Average, LayerOptions>},
      {"Maximum", make<Layer, Maximum, LayerOptions>},
      {"Minimum", make<Layer, Minimum, LayerOptions>},
      {"Dot", make<Layer, Dot, DotOptions, tr::Axes>},
      {"MaxPooling1D", make<Layer, MaxPooling1D, PoolingOptions, Sizes>},
      {"MaxPooling2D", make<Layer, MaxPooling2D, PoolingOptions, Sizes>},
      {"MaxPooling3D", make<Layer, MaxPooling3D, PoolingOptions, Sizes>},
      {"AveragePooling1D", make<Layer, AveragePooling1D, PoolingOptions, Sizes>},
      {"AveragePooling2D", make<Layer, AveragePooling2D, PoolingOptions, Sizes>},
      {"AveragePooling3D", make<Layer, AveragePooling3D, PoolingOptions, Sizes>},
      {"GlobalMaxPooling1D", make<Layer, GlobalMaxPooling1D, GlobalPoolingOptions>},
      {"GlobalMaxPooling2D", make<Layer, GlobalMaxPooling2D, GlobalPoolingOptions>},
      {"GlobalMaxPooling3D", make<Layer, GlobalMaxPooling3D, GlobalPoolingOptions>},
      {"GlobalAveragePooling1D", make<Layer, GlobalAveragePooling1D, GlobalPoolingOptions>},
      {"GlobalAveragePooling2D", make<Layer, GlobalAveragePooling2D, GlobalPoolingOptions>},
      {"GlobalAveragePooling3D", make<Layer, GlobalAveragePooling3D, GlobalPoolingOptions>},
      {"Rescaling", make<Layer, Rescaling, RescalingOptions, tr::Value>},
      {"Resizing", make<Layer, Resizing, ResizingOptions, Int, Int>},
      {"CenterCrop", make<Layer, CenterCrop, LayoutOptions, Int, Int>},
      {"RandomFlip", make<Layer, RandomFlip, RandomFlipOptions, std::string>},
      {"RandomRotation", make<Layer, RandomRotation, WarpOptions, Factor>},
      {"RandomTranslation", make<Layer, RandomTranslation, WarpOptions, Factor, Factor>},
      {"RandomZoom", make<Layer, RandomZoom, WarpOptions, Factor, std::optional<Factor>>},
      {"RandomBrightness", make<Layer, RandomBrightness, ToneOptions, Factor>},
      {"RandomContrast", make<Layer, RandomContrast, ToneOptions, Factor>},
      {"CategoryEncoding", make<Layer, CategoryEncoding, CategoryEncodingOptions, Int>},
      {"Bidirectional", make<Layer, Bidirectional, BidirectionalOptions, RecurrentLayer>},
      {"TimeDistributed", make<Layer, TimeDistributed, LayerOptions, Layer>},
      {"Dropout", make<Layer, Dropout, DropoutOptions, double>},
      {"AlphaDropout", make<Layer, AlphaDropout, DropoutOptions, double>},
      {"SpatialDropout1D", make<Layer, SpatialDropout1D, SpatialDropoutOptions, double>},
      {"SpatialDropout2D", make<Layer, SpatialDropout2D, SpatialDropoutOptions, double>},
      {"SpatialDropout3D", make<Layer, SpatialDropout3D, SpatialDropoutOptions, double>},
      {"GaussianNoise", make<Layer, GaussianNoise, NoiseOptions, double>},
      {"GaussianDropout", make<Layer, GaussianDropout, NoiseOptions, double>},
      {"Flatten", make<Layer, Flatten, LayoutOptions>},
      {"Reshape", make<Layer, Reshape, LayerOptions, tr::Shape>},
      {"Permute", make<Layer, Permute, LayerOptions, std::vector<Int>>},
      {"RepeatVector", make<Layer, RepeatVector, LayerOptions, Int>},
      {"ZeroPadding1D", make<Layer, ZeroPadding1D, LayoutOptions, Borders>},
      {"ZeroPadding2D", make<Layer, ZeroPadding2D, LayoutOptions, Borders>},
      {"ZeroPadding3D", make<Layer, ZeroPadding3D, LayoutOptions, Borders>},
      {"Cropping1D", make<Layer, Cropping1D, LayoutOptions, Borders>},
      {"Cropping2D", make<Layer, Cropping2D, LayoutOptions, Borders>},
      {"Cropping3D", make<Layer, Cropping3D, LayoutOptions, Borders>},
      {"UpSampling1D", make<Layer, UpSampling1D, UpSamplingOptions, Sizes>},
      {"UpSampling2D", make<Layer, UpSampling2D, UpSamplingOptions, Sizes>},
      {"UpSampling3D", make<Layer, UpSampling3D, UpSamplingOptions, Sizes>},
  };
  const auto found = makers.find(class_name(description));
  return found != makers.end() ? found->second(description) : recurrent_layer(description);
}

Initializer initializer(const Json& description) {
  namespace of = initializers;
  const std::string name = class_name(description);
  const Json& options = description["options"];
  const std::map<std::string, Initializer (*)(const of::SeedOptions&)> seeded{
      {"GlorotUniform", of::glorot_uniform}, {"GlorotNormal", of::glorot_normal},
      {"HeUniform", of::he_uniform},         {"HeNormal", of::he_normal},
      {"LecunUniform", of::lecun_uniform},   {"LecunNormal", of::lecun_normal}};
  if (name == "RandomNormal") return of::random_normal(options_from<of::NormalOptions>(options));
  if (name == "TruncatedNormal")
    return of::truncated_normal(options_from<of::NormalOptions>(options));
  if (name == "RandomUniform") return of::random_uniform(options_from<of::UniformOptions>(options));
  if (name == "VarianceScaling")
    return of::variance_scaling(options_from<of::VarianceScalingOptions>(options));
  if (name == "Orthogonal") return of::orthogonal(options_from<of::OrthogonalOptions>(options));
  if (name == "Identity") return of::identity(description["args"][0]);
  if (name == "Constant") return of::constant(description["args"][0].get<double>());
  return seeded.at(name)(options_from<of::SeedOptions>(options));
}

Regularizer regularizer(const Json& description) {
  const std::string name = class_name(description);
  const Json& args = description["args"];
  if (name == "L1") return regularizers::l1(args[0]);
  if (name == "L2") return regularizers::l2(args[0]);
  if (name == "L1L2") return regularizers::l1_l2(args[0], args[1]);
  return regularizers::orthogonal(
      options_from<regularizers::OrthogonalOptions>(description["options"]));
}

Constraint constraint(const Json& description) {
  namespace of = constraints;
  const std::string name = class_name(description);
  const Json& options = description["options"];
  if (name == "MaxNorm")
    return of::max_norm(description["args"][0], options_from<of::NormOptions>(options));
  if (name == "MinMaxNorm") return of::min_max_norm(options_from<of::MinMaxNormOptions>(options));
  return name == "UnitNorm" ? of::unit_norm(options_from<of::NormOptions>(options)) : of::non_neg();
}

}  // namespace described
