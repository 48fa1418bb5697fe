#include "raw/probe.h"

#include <tenrill/core/literal.h>

#include "core/tensor_state.h"
#include "core/thread_state.h"
#include "raw/functions.h"

namespace tenrill::raw {
namespace {

template <class T>
T sample(int number) {
  if constexpr (std::is_same_v<T, bool>) {
    return number % 2 == 1;
  } else if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<T>(number);
  } else if constexpr (std::is_same_v<T, DType>) {
    return static_cast<DType>(1 + number % 19);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return std::to_string(number);
  } else if constexpr (std::is_same_v<T, Shape>) {
    return {number, Shape::unknown};
  } else if constexpr (std::is_same_v<T, Tensor>) {
    return tensor(number);
  } else if constexpr (std::is_same_v<T, Function>) {
    const HostScope no_recorder;
    return support::unary_function("f" + std::to_string(number), "Neg");
  } else {
    using Element = typename T::value_type;
    return {sample<Element>(number), sample<Element>(number + 1), sample<Element>(number + 2)};
  }
}

template <class T>
Attribute attribute_of(const T& value) {
  if constexpr (std::is_same_v<T, Tensor>) {
    if (!value.defined()) return {};
  }
  return value;
}

}  // namespace

Tensor make_token() {
  return TensorAccess::make_symbolic({}, DType::float32, Shape::unknown_rank());
}

template <class T>
const T& Probe::keep(const T& value) {
  const auto kept = std::make_shared<const T>(value);
  kept_.push_back(kept);
  return *kept;
}

const Tensor& Probe::input(const char* name) {
  return exchange_.inputs.emplace(name, make_token()).first->second.tensors()[0];
}

const std::vector<Tensor>& Probe::inputs(const char* name) {
  const std::vector<Tensor>& list = keep(std::vector{make_token(), make_token()});
  exchange_.inputs.emplace(name, list);
  return list;
}

template <class T>
const T& Probe::required(const char* name) {
  const T& value = keep(sample<T>(++samples_));
  exchange_.required.emplace(name, Attribute(value));
  return value;
}

template <class T>
Probe& Probe::option(const char* name, T& member) {
  const Attribute standard = attribute_of(member);
  exchange_.defaults.emplace(name, standard);
  if (name == option_to_change_) {
    while (attribute_of(member) == standard) member = sample<T>(++samples_);
    exchange_.changed.emplace(name, Attribute(member));
  }
  return *this;
}

Probe& Probe::output(const char* name, const Tensor& tensor) {
  exchange_.outputs.emplace_back(name, tensor);
  return *this;
}

Probe& Probe::output(const char* name, const std::vector<Tensor>& list) {
  exchange_.outputs.emplace_back(name, list);
  return *this;
}

void Probe::operation(const std::optional<Operation>& /*operation*/) {
  exchange_.returned_operation = true;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define INSTANTIATE(T)                               \
  template const T& Probe::required<T>(const char*); \
  template Probe& Probe::option(const char*, T&);
// NOLINTEND(bugprone-macro-parentheses)
INSTANTIATE(bool)
INSTANTIATE(std::int64_t)
INSTANTIATE(float)
INSTANTIATE(std::string)
INSTANTIATE(DType)
INSTANTIATE(Shape)
INSTANTIATE(Tensor)
INSTANTIATE(Function)
INSTANTIATE(std::vector<std::int64_t>)
INSTANTIATE(std::vector<float>)
INSTANTIATE(std::vector<std::string>)
INSTANTIATE(std::vector<DType>)
INSTANTIATE(std::vector<Shape>)
INSTANTIATE(std::vector<Function>)

}  // namespace tenrill::raw
