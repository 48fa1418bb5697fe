#include <array>

#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> activations_rules();
std::span<const Rule> arithmetic_rules();
std::span<const Rule> colours_rules();
std::span<const Rule> convolution_rules();
std::span<const Rule> cumulative_rules();
std::span<const Rule> decompositions_rules();
std::span<const Rule> einsum_rules();
std::span<const Rule> fft_rules();
std::span<const Rule> identity_rules();
std::span<const Rule> image_rules();
std::span<const Rule> linalg_rules();
std::span<const Rule> list_rules();
std::span<const Rule> losses_rules();
std::span<const Rule> normalization_rules();
std::span<const Rule> pooling_rules();
std::span<const Rule> products_rules();
std::span<const Rule> quantization_rules();
std::span<const Rule> ranking_rules();
std::span<const Rule> reductions_rules();
std::span<const Rule> scatter_rules();
std::span<const Rule> segments_rules();
std::span<const Rule> shapes_rules();
std::span<const Rule> slices_rules();
std::span<const Rule> sparse_rules();
std::span<const Rule> special_rules();
std::span<const Rule> stopping_rules();
std::span<const Rule> unary_rules();

std::span<const Family> families() {
  static constexpr auto all = std::to_array<Family>({
      activations_rules,  arithmetic_rules,     colours_rules,    convolution_rules,
      cumulative_rules,   decompositions_rules, einsum_rules,     fft_rules,
      identity_rules,     image_rules,          linalg_rules,     list_rules,
      losses_rules,       normalization_rules,  pooling_rules,    products_rules,
      quantization_rules, ranking_rules,        reductions_rules, scatter_rules,
      segments_rules,     shapes_rules,         slices_rules,     sparse_rules,
      special_rules,      stopping_rules,       unary_rules,
  });
  return all;
}

}  // namespace tenrill::rules
