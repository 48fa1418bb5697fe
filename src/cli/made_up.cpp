#include "cli/made_up.h"

#include <cmath>
#include <numbers>
#include <utility>

#include "base/fail.h"
#include "cli/conversion.h"

namespace tenrill::cli {
namespace {

// Zeros can take shortcuts that real data does not. 1 is a valid index, length and divisor.
Tensor made_up_numbers(DType dtype, const Shape& shape) {
  const auto value = [whole = holds_whole_numbers(dtype)](std::size_t position) -> Number {
    const double spread = static_cast<double>(position + 1) * std::numbers::phi;
    return whole ? 1 : spread - std::floor(spread);
  };
  return make_tensor({shape, value, nullptr}, dtype);
}

std::string_view between(std::string_view text, std::string_view before, std::string_view after) {
  const std::size_t start = text.find(before);
  if (start == std::string_view::npos) return "";
  text.remove_prefix(start + before.size());
  return text.substr(0, text.find(after));
}

}  // namespace

TensorMap InputMaker::make(const std::vector<TensorInfo>& inputs) const {
  TensorMap made;
  for (const TensorInfo& input : inputs) {
    if (input.optional) continue;
    const Shape shape = sample_shape(input.shape);
    made[input.name] = with_context(fmt::format("making up input \"{}\"", input.name), [&] {
      if (input.dtype != DType::string) return made_up_numbers(input.dtype, shape);
      return Tensor::copy(std::vector<std::string_view>(shape.num_elements(), text_), shape);
    });
  }
  return made;
}

// A signature does not say that a string is a tf.Example, or what it must hold. The parser's
// errors do: "Feature: x (data type: float) is required but could not be found".
bool InputMaker::learn_from(const Error& refusal) {
  const std::string_view message = refusal.what();
  const std::string feature(between(message, "Feature: ", " (data type: "));
  const std::string_view type = between(message, " (data type: ", ") is required");
  if (type == "float") {
    example_.set_floats(feature, {1});
  } else if (type == "int64") {
    example_.set_ints(feature, {1});
  } else if (type == "string") {
    example_.set_strings(feature, {std::string(sample_text)});
  } else if (message.find("Could not parse example") == std::string_view::npos) {
    return false;
  }
  const std::string previous = std::exchange(text_, example_.serialize());
  return text_ != previous;
}

}  // namespace tenrill::cli
