#include "io/csv_value.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "io/csv_records.h"

namespace tenrill::io {
namespace {

bool is_word(std::string_view text, std::string_view lower) {
  return std::ranges::equal(text, lower, {}, lower_ascii);
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

// Appends the digits before the decimal mark. False if they are grouped wrongly.
bool take_whole_part(std::string_view& text, char decimal, std::string& plain) {
  const std::string_view first = take_digits(text);
  plain += first;
  if (first.empty() || first.size() > 3 || first[0] == '0' || text.empty() || text[0] == decimal) {
    return true;
  }
  for (const std::string_view mark :
       {decimal == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F", "\u2019"}) {
    if (!text.starts_with(mark)) continue;
    while (take_prefix(text, mark)) {
      const std::string_view group = take_digits(text);
      if (group.size() != 3) return false;
      plain += group;
    }
    break;
  }
  return true;
}

template <class Number>
std::optional<Number> all_as(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

// A spreadsheet's 1.23457E+11 has lost digits, so an exponent must not reach past the fraction.
std::optional<std::int64_t> exact_whole(std::string digits, std::string_view fraction,
                                        std::string_view exponent) {
  std::size_t places = 0;
  if (!exponent.empty()) {
    exponent.remove_prefix(exponent.starts_with("e+") || exponent.starts_with("E+") ? 2 : 1);
    places = all_as<std::size_t>(exponent).value_or(fraction.size() + 1);
  }
  if (places > fraction.size() || fraction.find_first_not_of('0', places) != fraction.npos) {
    return std::nullopt;
  }
  return all_as<std::int64_t>(digits += fraction.substr(0, places));
}

}  // namespace

char lower_ascii(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

std::optional<CsvNumber> parse_csv_number(std::string_view text, char decimal) {
  // Most cells of a wide table are plain digits, which need none of the work below.
  if (const auto whole = all_as<std::uint32_t>(text))
    return CsvNumber{static_cast<double>(*whole), *whole, true};
  text = without_padding(text);
  std::string plain;
  if (take_prefix(text, "-") || take_prefix(text, "\u2212")) {
    plain = "-";
  } else {
    take_prefix(text, "+");
  }
  const std::size_t sign = plain.size();
  if (!take_whole_part(text, decimal, plain)) return std::nullopt;
  const std::size_t whole_size = plain.size();
  const bool looks_whole = text.empty();
  const std::string_view fraction = take_prefix(text, {&decimal, 1}) ? take_digits(text) : "";
  if (whole_size == sign && fraction.empty()) {
    if (!is_word(text, "inf") && !is_word(text, "infinity") && !is_word(text, "nan")) {
      return std::nullopt;
    }
  } else if (!text.empty() && lower_ascii(text[0]) != 'e') {
    return std::nullopt;
  }
  if (!fraction.empty()) (plain += '.') += fraction;
  const std::optional<double> real = all_as<double>(plain += text);
  if (!real) return std::nullopt;
  CsvNumber number{*real, {}, looks_whole};
  if (*real == std::floor(*real) && std::isfinite(*real)) {
    plain.resize(whole_size);
    number.whole = exact_whole(std::move(plain), fraction, text);
  }
  return number;
}

bool is_csv_number(std::string_view text) {
  return parse_csv_number(text, '.') || parse_csv_number(text, ',');
}

std::optional<bool> parse_csv_bool(std::string_view text) {
  text = without_padding(text);
  if (is_word(text, "true")) return true;
  if (is_word(text, "false")) return false;
  return std::nullopt;
}

bool is_csv_missing(std::string_view text) {
  constexpr std::array<std::string_view, 10> words{"",     "na",   "n/a", "#n/a", "nan",
                                                   "null", "none", "-",   "?",    "\\n"};
  text = without_padding(text);
  return std::ranges::any_of(words, [&](std::string_view word) { return is_word(text, word); });
}

}  // namespace tenrill::io
