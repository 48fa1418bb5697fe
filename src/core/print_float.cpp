#include "core/print_float.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>

namespace tenrill::printing {
namespace {

constexpr double smallest_positional = 1e-4;
constexpr double widest_positional_ratio = 1000;

enum class Sign { if_negative, always };

std::string sign_of(double value, Sign sign) {
  if (std::signbit(value) && !std::isnan(value)) return "-";
  return sign == Sign::always ? "+" : "";
}

std::string not_finite(double value, Sign sign) {
  return sign_of(value, sign) + (std::isnan(value) ? "nan" : "inf");
}

// From here up, positional notation would show digits that the format does not have.
double positional_limit(FloatKind kind, double for_float64) {
  if (kind == FloatKind::float64) return for_float64;
  return kind == FloatKind::float32 ? 1e6 : 1e3;
}

Notation column_notation(std::span<const double> values, FloatKind kind) {
  double least = std::numeric_limits<double>::infinity();
  double most = 0;
  for (const double value : values) {
    if (!std::isfinite(value) || value == 0) continue;
    least = std::min(least, std::abs(value));
    most = std::max(most, std::abs(value));
  }
  // NumPy makes these comparisons in the array's own precision.
  const bool scientific = most >= positional_limit(kind, 1e8) ||
                          least < round_to(kind, smallest_positional) ||
                          round_to(kind, most / least) > widest_positional_ratio;
  return scientific ? Notation::scientific : Notation::positional;
}

// The most digits that a number of the column has in each part.
struct Widths {
  std::size_t fraction = 0;
  std::size_t exponent = 2;
};

std::vector<std::string> column(std::span<const double> values, FloatKind kind,
                                std::size_t precision, Sign sign) {
  const Notation notation = column_notation(values, kind);
  Widths widths;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    const Digits digits = shortest_digits(value, kind, notation, {.most = precision});
    widths.fraction = std::max(widths.fraction, digits.fraction.size());
    widths.exponent = std::max(widths.exponent, std::to_string(std::abs(digits.exponent)).size());
  }

  std::vector<std::string> words;
  std::size_t width = 0;
  for (const double value : values) {
    if (!std::isfinite(value)) {
      words.push_back(not_finite(value, sign));
    } else if (notation == Notation::positional) {
      const Digits digits = shortest_digits(value, kind, notation, {.most = precision});
      words.push_back(fmt::format("{}{}.{:<{}}", sign_of(value, sign), digits.whole,
                                  digits.fraction, widths.fraction));
    } else {
      const Digits digits =
          shortest_digits(value, kind, notation, {widths.fraction, widths.fraction});
      words.push_back(fmt::format("{}{}.{:0<{}}e{:+0{}}", sign_of(value, sign), digits.whole,
                                  digits.fraction, widths.fraction, digits.exponent,
                                  widths.exponent + 1));
    }
    width = std::max(width, words.back().size());
  }
  for (std::string& word : words) word.insert(0, width - word.size(), ' ');
  return words;
}

// `no_fraction` follows a whole number in positional notation.
std::string scalar(double value, FloatKind kind, Sign sign, std::string_view no_fraction) {
  if (!std::isfinite(value)) return not_finite(value, sign);
  const double size = std::abs(value);
  const bool positional =
      size == 0 || (size >= smallest_positional && size < positional_limit(kind, 1e16));
  const Digits digits =
      shortest_digits(value, kind, positional ? Notation::positional : Notation::scientific);
  std::string text = sign_of(value, sign) + digits.whole;
  if (!digits.fraction.empty()) text += "." + digits.fraction;
  if (!positional) return fmt::format("{}e{:+03}", text, digits.exponent);
  return digits.fraction.empty() ? text.append(no_fraction) : text;
}

}  // namespace

std::vector<std::string> float_column(std::span<const double> values, FloatKind kind,
                                      std::size_t precision) {
  return column(values, kind, precision, Sign::if_negative);
}

std::vector<std::string> float_column(std::span<const std::complex<double>> values, FloatKind kind,
                                      std::size_t precision) {
  std::vector<double> reals;
  std::vector<double> imaginaries;
  for (const std::complex<double> value : values) {
    reals.push_back(value.real());
    imaginaries.push_back(value.imag());
  }
  std::vector<std::string> words = column(reals, kind, precision, Sign::if_negative);
  std::vector<std::string> tails = column(imaginaries, kind, precision, Sign::always);
  for (std::size_t i = 0; i < words.size(); ++i) {
    words[i] += tails[i].insert(tails[i].find_last_not_of(' ') + 1, "j");
  }
  return words;
}

std::string float_scalar(double value, FloatKind kind) {
  return scalar(value, kind, Sign::if_negative, ".0");
}

std::string float_scalar(std::complex<double> value, FloatKind kind) {
  if (value.real() == 0 && !std::signbit(value.real())) {
    return scalar(value.imag(), kind, Sign::if_negative, "") + "j";
  }
  return fmt::format("({}{}j)", scalar(value.real(), kind, Sign::if_negative, ""),
                     scalar(value.imag(), kind, Sign::always, ""));
}

}  // namespace tenrill::printing
