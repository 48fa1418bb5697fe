#include "keras/config/layer_classes.h"

#include <tenrill/nn/layers/activations.h>
#include <tenrill/nn/layers/attention.h>
#include <tenrill/nn/layers/augmentation.h>
#include <tenrill/nn/layers/convolution.h>
#include <tenrill/nn/layers/core.h>
#include <tenrill/nn/layers/merging.h>
#include <tenrill/nn/layers/normalization.h>
#include <tenrill/nn/layers/pooling.h>
#include <tenrill/nn/layers/preprocessing.h>
#include <tenrill/nn/layers/regularization.h>
#include <tenrill/nn/layers/reshaping.h>
#include <tenrill/nn/layers/text.h>

namespace tenrill::keras {
namespace {

template <class T, class Options, class... Arguments, class Base>
void add_class(Classes<Base>& all, const char* name,
               const std::array<const char*, sizeof...(Arguments)>& arguments = {}) {
  all.emplace(name, class_for<Base, T, Options, Arguments...>(arguments));
}

template <class Base>
Classes<Base> make_recurrent_classes() {
  Classes<Base> all;
  add_class<nn::SimpleRNN, nn::RecurrentOptions, std::int64_t>(all, "SimpleRNN", {"units"});
  add_class<nn::LSTM, nn::RecurrentOptions, std::int64_t>(all, "LSTM", {"units"});
  add_class<nn::GRU, nn::RecurrentOptions, std::int64_t>(all, "GRU", {"units"});
  return all;
}

void add_spatial_classes(Classes<nn::Layer>& all) {
  add_class<nn::Conv1D, nn::ConvOptions, std::int64_t, SpatialSizes>(all, "Conv1D",
                                                                     {"filters", "kernel_size"});
  add_class<nn::Conv2D, nn::ConvOptions, std::int64_t, SpatialSizes>(all, "Conv2D",
                                                                     {"filters", "kernel_size"});
  add_class<nn::Conv3D, nn::ConvOptions, std::int64_t, SpatialSizes>(all, "Conv3D",
                                                                     {"filters", "kernel_size"});
  add_class<nn::Conv1DTranspose, nn::ConvTransposeOptions, std::int64_t, SpatialSizes>(
      all, "Conv1DTranspose", {"filters", "kernel_size"});
  add_class<nn::Conv2DTranspose, nn::ConvTransposeOptions, std::int64_t, SpatialSizes>(
      all, "Conv2DTranspose", {"filters", "kernel_size"});
  add_class<nn::Conv3DTranspose, nn::ConvTransposeOptions, std::int64_t, SpatialSizes>(
      all, "Conv3DTranspose", {"filters", "kernel_size"});
  add_class<nn::DepthwiseConv1D, nn::DepthwiseConvOptions, SpatialSizes>(all, "DepthwiseConv1D",
                                                                         {"kernel_size"});
  add_class<nn::DepthwiseConv2D, nn::DepthwiseConvOptions, SpatialSizes>(all, "DepthwiseConv2D",
                                                                         {"kernel_size"});
  add_class<nn::SeparableConv1D, nn::SeparableConvOptions, std::int64_t, SpatialSizes>(
      all, "SeparableConv1D", {"filters", "kernel_size"});
  add_class<nn::SeparableConv2D, nn::SeparableConvOptions, std::int64_t, SpatialSizes>(
      all, "SeparableConv2D", {"filters", "kernel_size"});
  add_class<nn::MaxPooling1D, nn::PoolingOptions, SpatialSizes>(all, "MaxPooling1D", {"pool_size"});
  add_class<nn::MaxPooling2D, nn::PoolingOptions, SpatialSizes>(all, "MaxPooling2D", {"pool_size"});
  add_class<nn::MaxPooling3D, nn::PoolingOptions, SpatialSizes>(all, "MaxPooling3D", {"pool_size"});
  add_class<nn::AveragePooling1D, nn::PoolingOptions, SpatialSizes>(all, "AveragePooling1D",
                                                                    {"pool_size"});
  add_class<nn::AveragePooling2D, nn::PoolingOptions, SpatialSizes>(all, "AveragePooling2D",
                                                                    {"pool_size"});
  add_class<nn::AveragePooling3D, nn::PoolingOptions, SpatialSizes>(all, "AveragePooling3D",
                                                                    {"pool_size"});
  add_class<nn::GlobalMaxPooling1D, nn::GlobalPoolingOptions>(all, "GlobalMaxPooling1D");
  add_class<nn::GlobalMaxPooling2D, nn::GlobalPoolingOptions>(all, "GlobalMaxPooling2D");
  add_class<nn::GlobalMaxPooling3D, nn::GlobalPoolingOptions>(all, "GlobalMaxPooling3D");
  add_class<nn::GlobalAveragePooling1D, nn::GlobalPoolingOptions>(all, "GlobalAveragePooling1D");
  add_class<nn::GlobalAveragePooling2D, nn::GlobalPoolingOptions>(all, "GlobalAveragePooling2D");
  add_class<nn::GlobalAveragePooling3D, nn::GlobalPoolingOptions>(all, "GlobalAveragePooling3D");
  add_class<nn::SpatialDropout1D, nn::SpatialDropoutOptions, double>(all, "SpatialDropout1D",
                                                                     {"rate"});
  add_class<nn::SpatialDropout2D, nn::SpatialDropoutOptions, double>(all, "SpatialDropout2D",
                                                                     {"rate"});
  add_class<nn::SpatialDropout3D, nn::SpatialDropoutOptions, double>(all, "SpatialDropout3D",
                                                                     {"rate"});
  add_class<nn::ZeroPadding1D, nn::LayoutOptions, nn::Borders>(all, "ZeroPadding1D", {"padding"});
  add_class<nn::ZeroPadding2D, nn::LayoutOptions, nn::Borders>(all, "ZeroPadding2D", {"padding"});
  add_class<nn::ZeroPadding3D, nn::LayoutOptions, nn::Borders>(all, "ZeroPadding3D", {"padding"});
  add_class<nn::Cropping1D, nn::LayoutOptions, nn::Borders>(all, "Cropping1D", {"cropping"});
  add_class<nn::Cropping2D, nn::LayoutOptions, nn::Borders>(all, "Cropping2D", {"cropping"});
  add_class<nn::Cropping3D, nn::LayoutOptions, nn::Borders>(all, "Cropping3D", {"cropping"});
  add_class<nn::UpSampling1D, nn::UpSamplingOptions, SpatialSizes>(all, "UpSampling1D", {"size"});
  add_class<nn::UpSampling2D, nn::UpSamplingOptions, SpatialSizes>(all, "UpSampling2D", {"size"});
  add_class<nn::UpSampling3D, nn::UpSamplingOptions, SpatialSizes>(all, "UpSampling3D", {"size"});
}

void add_image_classes(Classes<nn::Layer>& all) {
  using nn::Factor;
  add_class<nn::CenterCrop, nn::LayoutOptions, std::int64_t, std::int64_t>(all, "CenterCrop",
                                                                           {"height", "width"});
  add_class<nn::RandomFlip, nn::RandomFlipOptions, std::string>(all, "RandomFlip", {"mode"});
  add_class<nn::RandomRotation, nn::WarpOptions, Factor>(all, "RandomRotation", {"factor"});
  add_class<nn::RandomTranslation, nn::WarpOptions, Factor, Factor>(
      all, "RandomTranslation", {"height_factor", "width_factor"});
  add_class<nn::RandomZoom, nn::WarpOptions, Factor, std::optional<Factor>>(
      all, "RandomZoom", {"height_factor", "width_factor"});
  add_class<nn::RandomBrightness, nn::ToneOptions, Factor>(all, "RandomBrightness", {"factor"});
  add_class<nn::RandomContrast, nn::ToneOptions, Factor>(all, "RandomContrast", {"factor"});
}

Classes<nn::Layer> make_layer_classes() {
  Classes<nn::Layer> all = make_recurrent_classes<nn::Layer>();
  add_spatial_classes(all);
  add_image_classes(all);
  add_class<nn::Activation, nn::LayerOptions, nn::ActivationFunction>(all, "Activation",
                                                                      {"activation"});
  add_class<nn::ReLU, nn::ReLUOptions>(all, "ReLU");
  add_class<nn::LeakyReLU, nn::LeakyReLUOptions>(all, "LeakyReLU");
  add_class<nn::PReLU, nn::PReLUOptions>(all, "PReLU");
  add_class<nn::ELU, nn::ELUOptions>(all, "ELU");
  add_class<nn::Softmax, nn::SoftmaxOptions>(all, "Softmax");
  add_class<nn::Attention, nn::AttentionOptions>(all, "Attention");
  add_class<nn::AdditiveAttention, nn::AdditiveAttentionOptions>(all, "AdditiveAttention");
  add_class<nn::Masking, nn::MaskingOptions>(all, "Masking");
  add_class<nn::Concatenate, nn::ConcatenateOptions>(all, "Concatenate");
  add_class<nn::BatchNormalization, nn::BatchNormalizationOptions>(all, "BatchNormalization");
  add_class<nn::LayerNormalization, nn::LayerNormalizationOptions>(all, "LayerNormalization");
  add_class<nn::GroupNormalization, nn::GroupNormalizationOptions>(all, "GroupNormalization");
  add_class<nn::RMSNormalization, nn::RMSNormalizationOptions>(all, "RMSNormalization");
  add_class<nn::UnitNormalization, nn::UnitNormalizationOptions>(all, "UnitNormalization");
  add_class<nn::Normalization, nn::NormalizationOptions>(all, "Normalization");
  add_class<nn::ActivityRegularization, nn::ActivityRegularizationOptions>(
      all, "ActivityRegularization");
  add_class<nn::MultiHeadAttention, nn::MultiHeadAttentionOptions, std::int64_t, std::int64_t>(
      all, "MultiHeadAttention", {"num_heads", "key_dim"});
  add_class<nn::Dense, nn::DenseOptions, std::int64_t>(all, "Dense", {"units"});
  add_class<nn::EinsumDense, nn::EinsumDenseOptions, std::string, Shape>(
      all, "EinsumDense", {"equation", "output_shape"});
  add_class<nn::Embedding, nn::EmbeddingOptions, std::int64_t, std::int64_t>(
      all, "Embedding", {"input_dim", "output_dim"});
  add_class<nn::Identity, nn::LayerOptions>(all, "Identity");
  add_class<nn::Add, nn::LayerOptions>(all, "Add");
  add_class<nn::Subtract, nn::LayerOptions>(all, "Subtract");
  add_class<nn::Multiply, nn::LayerOptions>(all, "Multiply");
  add_class<nn::Average, nn::LayerOptions>(all, "Average");
  add_class<nn::Maximum, nn::LayerOptions>(all, "Maximum");
  add_class<nn::Minimum, nn::LayerOptions>(all, "Minimum");
  add_class<nn::Dot, nn::DotOptions, Axes>(all, "Dot", {"axes"});
  add_class<nn::Rescaling, nn::RescalingOptions, Value>(all, "Rescaling", {"scale"});
  add_class<nn::Resizing, nn::ResizingOptions, std::int64_t, std::int64_t>(all, "Resizing",
                                                                           {"height", "width"});
  add_class<nn::CategoryEncoding, nn::CategoryEncodingOptions, std::int64_t>(
      all, "CategoryEncoding", {"num_tokens"});
  add_class<nn::Bidirectional, nn::BidirectionalOptions, nn::RecurrentLayer>(all, "Bidirectional",
                                                                             {"layer"});
  add_class<nn::TimeDistributed, nn::LayerOptions, nn::Layer>(all, "TimeDistributed", {"layer"});
  add_class<nn::Dropout, nn::DropoutOptions, double>(all, "Dropout", {"rate"});
  add_class<nn::AlphaDropout, nn::DropoutOptions, double>(all, "AlphaDropout", {"rate"});
  add_class<nn::GaussianNoise, nn::NoiseOptions, double>(all, "GaussianNoise", {"stddev"});
  add_class<nn::GaussianDropout, nn::NoiseOptions, double>(all, "GaussianDropout", {"rate"});
  add_class<nn::Flatten, nn::LayoutOptions>(all, "Flatten");
  add_class<nn::Reshape, nn::LayerOptions, Shape>(all, "Reshape", {"target_shape"});
  add_class<nn::Permute, nn::LayerOptions, ops::Ints>(all, "Permute", {"dims"});
  add_class<nn::RepeatVector, nn::LayerOptions, std::int64_t>(all, "RepeatVector", {"n"});
  add_class<nn::TextVectorization, nn::TextVectorizationOptions>(all, "TextVectorization");
  return all;
}

}  // namespace

const Classes<nn::Layer>& layer_classes() {
  static const auto* const all = new auto(make_layer_classes());
  return *all;
}

const Classes<nn::RecurrentLayer>& recurrent_classes() {
  static const auto* const all = new auto(make_recurrent_classes<nn::RecurrentLayer>());
  return *all;
}

}  // namespace tenrill::keras
