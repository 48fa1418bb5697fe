#include "core/detour.h"

#include <algorithm>

namespace tenrill {
namespace {

constexpr std::string_view three_dots = "...";

// The sizes that the dots of a term stand for.
std::span<const std::int64_t> dotted_sizes(std::string_view term, const Shape& shape) {
  const std::size_t at = term.find(three_dots);
  if (at == term.npos || shape.rank() + three_dots.size() < term.size()) return {};
  return shape.dims().subspan(at, shape.rank() + three_dots.size() - term.size());
}

std::string with_letters(std::string term, const std::string& letters) {
  const std::size_t at = term.find(three_dots);
  return at == term.npos ? term : term.replace(at, three_dots.size(), letters);
}

// With letters for the dots, the left's axes are rows of one matrix, and are no batch.
std::optional<std::string> without_broadcast(const std::string& equation, const Shape& left,
                                             const Shape& right) {
  const std::size_t comma = equation.find(',');
  const std::size_t arrow = equation.find("->");
  if (comma > arrow || arrow == equation.npos || equation.find(three_dots, arrow) == equation.npos)
    return std::nullopt;
  const std::string first = equation.substr(0, comma);
  const std::string second = equation.substr(comma + 1, arrow - comma - 1);
  const std::size_t kept = dotted_sizes(first, left).size();
  const std::span<const std::int64_t> ones = dotted_sizes(second, right);
  if (kept == 0 || std::ranges::count(ones, 1) != std::ssize(ones)) return std::nullopt;
  std::string unused = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  std::erase_if(unused, [&](char letter) { return equation.find(letter) != equation.npos; });
  if (unused.size() < kept + ones.size()) return std::nullopt;
  const std::string of_left = unused.substr(0, kept);
  const std::string of_right = unused.substr(kept, ones.size());
  const std::string leading = of_right.substr(0, ones.size() - std::min(kept, ones.size()));
  return with_letters(first, of_left) + ',' + with_letters(second, of_right) +
         with_letters(equation.substr(arrow), leading + of_left);
}

}  // namespace

bool can_need_detour(std::string_view op) { return op == "BatchMatMulV2" || op == "Einsum"; }

std::optional<Detour> detour_of(std::string_view op, const Attributes& attributes, DType dtype,
                                const Shape& left, const Shape& right) {
  if ((dtype != DType::float32 && dtype != DType::bfloat16 && dtype != DType::float16) ||
      !left.has_rank() || !right.has_rank())
    return std::nullopt;
  Detour detour{std::string(op), attributes};
  if (op == "Einsum") {
    const auto given = attributes.find("equation");
    if (given == attributes.end()) return std::nullopt;
    const std::optional<std::string> equation =
        without_broadcast(given->second.as<std::string>(), left, right);
    if (!equation) return std::nullopt;
    detour.attributes["equation"] = *equation;
    return detour;
  }
  if (std::max(left.rank(), right.rank()) < 4 || right.rank() < 2 ||
      std::ranges::any_of(right.dims().first(right.rank() - 2),
                          [](std::int64_t size) { return size > 1; })) {
    return std::nullopt;
  }
  // TensorFlow never hands this one to oneDNN.
  detour.op = "BatchMatMulV3";
  detour.attributes.erase("T");
  detour.attributes["Tout"] = dtype;
  return detour;
}

}  // namespace tenrill
