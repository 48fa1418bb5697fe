#pragma once

#include <tenrill/core/tensor.h>
#include <tenrill/ops/value.h>

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tr = tenrill;

// Runs the cases that a script declares with tests/reference/op_cases.py.
namespace cases {

/// What a case passes to its entry. Asking for a parameter that it lacks fails the test.
struct Call {
  std::vector<tr::Tensor> inputs;
  std::vector<bool> is_number;
  std::map<std::string, tr::Tensor> parameters;

  /// An input that is an array.
  const tr::Tensor& operator[](std::size_t i) const { return inputs.at(i); }
  /// An input that is an array or a Python number.
  [[nodiscard]] tr::Value value(std::size_t i) const;

  [[nodiscard]] bool has(const char* name) const;
  /// A parameter as an eager tensor, even in a graph.
  [[nodiscard]] const tr::Tensor& tensor(const char* name) const;
  [[nodiscard]] std::int64_t integer(const char* name) const;
  [[nodiscard]] std::optional<std::int64_t> optional_integer(const char* name) const;
  [[nodiscard]] std::vector<std::int64_t> integers(const char* name) const;
  [[nodiscard]] double number(const char* name) const;
  [[nodiscard]] std::vector<double> numbers(const char* name) const;
  /// False if it is absent.
  [[nodiscard]] bool flag(const char* name) const;
  [[nodiscard]] std::string text(const char* name) const;
  [[nodiscard]] tr::DType dtype(const char* name = "dtype") const;
  [[nodiscard]] std::optional<tr::DType> optional_dtype(const char* name = "dtype") const;
  [[nodiscard]] tr::Shape shape(const char* name = "shape") const;
};

/// What an entry returns: a tensor, a vector of them, or several in braces.
struct Results {
  Results(const tr::Tensor& one);
  Results(std::vector<tr::Tensor> several);
  Results(std::initializer_list<tr::Tensor> several);

  std::vector<tr::Tensor> tensors;
};

/// How to make the calls of one name.
struct Entry {
  const char* name;
  Results (*call)(const Call&);
};

/// Runs each case of make_ops_`family`.py eagerly, in a graph with static shapes and in a graph
/// that knows only ranks, and differentiates it. Also fails for an entry with no case, a case with
/// no entry, and a function with no entry in one of `headers`, such as "reduce.h".
void check(const std::string& family, std::initializer_list<const char*> headers,
           const std::vector<Entry>& table);

/// Makes each of those calls in child processes, with wrong ranks, dtypes, shapes and parameters.
void misuse(const std::string& family, const std::vector<Entry>& table);

}  // namespace cases

/// An entry whose results are an expression of the Call `c`: `ENTRY("abs", tr::abs(c[0]))`.
#define ENTRY(name, ...)                                                                      \
  cases::Entry {                                                                              \
    name, []([[maybe_unused]] const cases::Call& c) -> cases::Results { return __VA_ARGS__; } \
  }
