#include <tenrill/nn/layers/core.h>
#include <tenrill/ops/products.h>

#include <cctype>

#include "nn/fans.h"
#include "nn/layers/common.h"
#include "nn/recipe.h"

namespace tenrill::nn {
namespace {

// "...ab,bc->...ac" taken apart.
struct Equation {
  explicit Equation(const std::string& text) {
    const std::size_t comma = text.find(',');
    const std::size_t arrow = text.find("->");
    if (comma < arrow && arrow != text.npos) {
      input = text.substr(0, comma);
      kernel = text.substr(comma + 1, arrow - comma - 1);
      output = text.substr(arrow + 2);
    }
    dots_before = input.starts_with("...") && output.starts_with("...");
    dots_after = !dots_before && input.ends_with("...") && output.ends_with("...");
    for (std::string* letters : {&input, &output}) {
      if (dots_before || dots_after) letters->erase(dots_before ? 0 : letters->size() - 3, 3);
    }
    for (const std::string& letters : {input, kernel, output}) {
      if (letters.empty() ||
          !std::ranges::all_of(letters, [](unsigned char c) { return std::isalpha(c); })) {
        fail(
            "EinsumDense: the equation is \"{}\"; expected one like \"ab,bc->ac\", "
            "\"...a,ab->...b\" or \"ab...,bc->ac...\"",
            text);
      }
    }
  }

  std::string input;
  std::string kernel;
  std::string output;
  bool dots_before = false;
  bool dots_after = false;
};

// The size that each letter stands for.
std::map<char, std::int64_t> letter_sizes(Site& site, const Equation& equation,
                                          const Shape& output_shape) {
  const auto letters = std::ssize(equation.input);
  site.require_min_rank(letters);
  site.require_rank(equation.dots_before || equation.dots_after ? site.rank() : letters);
  const std::int64_t first = equation.dots_before ? site.rank() - letters : 0;
  std::map<char, std::int64_t> sizes;
  for (std::int64_t i = 0; i < letters; ++i) {
    const char letter = equation.input[static_cast<std::size_t>(i)];
    const bool in_kernel = equation.kernel.find(letter) != std::string::npos;
    sizes[letter] = in_kernel ? site.fixed_size(first + i) : site.shapes().front()[first + i];
  }
  const std::string given = equation.output.substr(first > 0 ? 0 : 1);
  if (given.size() != output_shape.rank()) {
    fail("output_shape is {}; expected a size for each of \"{}\"", to_string(output_shape), given);
  }
  for (std::size_t i = 0; i < given.size(); ++i) {
    const std::int64_t size = output_shape.dims()[i];
    std::int64_t& known = sizes.emplace(given[i], size).first->second;
    if (known == Shape::unknown) known = size;
    if (size != Shape::unknown && known != size) {
      fail("\"{}\" is {} in the input, but {} in output_shape", given[i], known, size);
    }
  }
  return sizes;
}

Forward build_einsum_dense(Site& site, const std::string& text, const Shape& output_shape,
                           const EinsumDenseOptions& options) {
  const Equation equation(text);
  const std::map<char, std::int64_t> sizes = letter_sizes(site, equation, output_shape);
  const auto size_of = [&](char letter) {
    const auto found = sizes.find(letter);
    if (found == sizes.end() || found->second < 0) fail("the size of \"{}\" is unknown", letter);
    return found->second;
  };

  Ints kernel_shape;
  Fans fans;
  for (const char letter : equation.kernel) {
    kernel_shape.push_back(size_of(letter));
    const bool is_output = equation.output.find(letter) != std::string::npos;
    (is_output ? fans.out : fans.in) *= static_cast<double>(kernel_shape.back());
  }
  EinsumDenseOptions scaled = options;
  scaled.kernel_initializer = with_fans(options.kernel_initializer, fans);
  const Variable kernel = make_kernel(site, kernel_shape, scaled);

  Variable bias;
  if (!options.bias_axes.empty()) {
    Ints shape;
    for (const char letter :
         equation.output.substr(equation.output.find_first_of(options.bias_axes))) {
      shape.push_back(options.bias_axes.find(letter) != std::string::npos ? size_of(letter) : 1);
    }
    if (equation.dots_after)
      shape.insert(shape.end(), site.shapes().front().rank() - equation.input.size(), 1);
    bias = site.weight(
        "bias", shape,
        {options.bias_initializer, true, options.bias_regularizer, options.bias_constraint});
  }
  return [=](const Call& call) {
    const Tensor product = einsum(text, call.x(), kernel);
    return Tensors{options.activation(bias.defined() ? product + bias : product)};
  };
}

}  // namespace

EinsumDense::EinsumDense(const std::string& equation, const Shape& output_shape,
                         const EinsumDenseOptions& options)
    : BuiltInLayer({
          .kind = "EinsumDense",
          .name = options.name,
          .activity_regularizer = options.activity_regularizer,
          .build =
              [=](Site& site) { return build_einsum_dense(site, equation, output_shape, options); },
      }) {
  const std::string output = Equation(equation).output;
  if (options.bias_axes.find_first_not_of(output) != std::string::npos) {
    fail("EinsumDense: bias_axes is \"{}\"; expected letters of \"{}\"", options.bias_axes, output);
  }
  remember(*this, equation, output_shape, options);
}

}  // namespace tenrill::nn
