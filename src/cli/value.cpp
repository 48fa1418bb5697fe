#include "cli/value.h"

#include <strings.h>
#include <tenrill/core/literal.h>
#include <tenrill/io/npy.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <optional>

#include "base/fail.h"
#include "cli/console.h"
#include "cli/conversion.h"
#include "cli/nested_list.h"

namespace tenrill::cli {
namespace {

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool equals_ignoring_case(std::string_view text, const char* other) {
  return ::strcasecmp(std::string(text).c_str(), other) == 0;
}

// A float goes through double, to get the bits that Python gives it. An integer needs more digits.
std::optional<Number> parse_number(const std::string& word, DType dtype) {
  if (equals_ignoring_case(word, "true")) return 1;
  if (equals_ignoring_case(word, "false")) return 0;
  const bool whole = holds_whole_numbers(dtype);
  char* end = nullptr;
  errno = 0;
  const long double value =
      whole ? std::strtold(word.c_str(), &end) : std::strtod(word.c_str(), &end);
  if (word.empty() || *end != '\0') return std::nullopt;
  // 1e999 is too large for any dtype; it is not infinity.
  if (errno == ERANGE && std::isinf(value)) return std::numeric_limits<long double>::max();
  return value;
}

Tensor number_tensor(const NestedList& list, DType dtype) {
  const auto value = [&](std::size_t position) {
    const auto& [text, is_quoted] = list.items[position];
    const std::optional<Number> number = is_quoted ? std::nullopt : parse_number(text, dtype);
    if (!number) {
      fail("cannot convert {}{} to {}: it is {}.", excerpt(text), at_index(list.shape, position),
           to_string(dtype), is_quoted ? "a string" : "not a number");
    }
    return *number;
  };
  const auto spelling = [&](std::size_t position) { return list.items[position].text; };
  return make_tensor({list.shape, value, spelling}, dtype);
}

Tensor string_tensor(const NestedList& list) {
  std::vector<std::string_view> texts;
  texts.reserve(list.items.size());
  for (const auto& [text, is_quoted] : list.items) {
    if (!is_quoted) {
      fail("{}{} is not in quotes.", excerpt(text), at_index(list.shape, texts.size()));
    }
    texts.push_back(text);
  }
  return Tensor::copy(texts, list.shape);
}

// One value fits [?] or [?,1] in only one way. Any other misfit is left for the call to report.
Tensor shaped_to_fit(const Tensor& scalar, const Shape& expected) {
  const Shape ones(std::vector<std::int64_t>(expected.dims().size(), 1));
  return expected.is_compatible_with(ones) ? scalar.reshape(ones) : scalar;
}

bool is_bracketed(std::string_view text) { return text.starts_with('[') && text.ends_with(']'); }

bool is_list_of_strings(std::string_view text) {
  const std::size_t first_item = text.find_first_not_of("[], \t\r\n");
  return is_bracketed(text) &&
         (first_item == text.npos || text[first_item] == '"' || text[first_item] == '\'');
}

Tensor read_text(const std::string& value, const TensorInfo& input) {
  const bool takes_lists = input.shape != Shape();
  if (takes_lists && is_list_of_strings(trimmed(value))) {
    try {
      return string_tensor(parse_nested_list(value));
    } catch (const Error& error) {
      fail(R"({} If it is one text, quote it in a list: ["[\"like this\"]"].)", error.what());
    }
  }
  // The shell turns an unquoted ["a","b"] into [a,b].
  if (is_bracketed(value)) {
    note(fmt::format("input \"{}\": took {} as one text. {}", input.name, excerpt(value),
                     takes_lists ? R"(A list is written '["a", "b"]'.)" : "It takes no list."));
  }
  return shaped_to_fit(tensor(value), input.shape);
}

Tensor read_numbers(const std::string& value, const TensorInfo& input) {
  const std::string text(trimmed(value));
  if (text.starts_with('[')) return number_tensor(parse_nested_list(text), input.dtype);
  if (parse_number(text, input.dtype)) {
    return shaped_to_fit(number_tensor(parse_nested_list(text), input.dtype), input.shape);
  }
  if (value.ends_with(".npz"))
    fail("{} holds named arrays; pass it with --inputs.", excerpt(value));
  if (::access(value.c_str(), F_OK) != 0) {
    fail("{} is not a number, a list such as [1, 2] or a file; expected {}.", excerpt(value),
         describe(input.dtype, input.shape));
  }
  return convert(load_npy(value), input.dtype);
}

}  // namespace

bool has_npy_ending(std::string_view value) {
  return value.size() > 4 && equals_ignoring_case(value.substr(value.size() - 4), ".npy");
}

Tensor read_value(const std::string& value, const TensorInfo& input) {
  if (has_npy_ending(value)) return convert(load_npy(value), input.dtype);
  return input.dtype == DType::string ? read_text(value, input) : read_numbers(value, input);
}

}  // namespace tenrill::cli
