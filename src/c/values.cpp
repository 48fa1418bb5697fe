#include "c/values.h"

#include <algorithm>
#include <array>
#include <utility>

namespace tenrill::c {
namespace {

[[noreturn]] void refuse_kind(const tenrill_value& value, const char* expected) {
  constexpr std::array names{"nothing", "a bool",  "a whole number", "a number", "text",
                             "a dtype", "a shape", "a handle",       "a list"};
  if (value.kind < 0 || value.kind >= std::ssize(names)) fail("{} is no kind of value", value.kind);
  fail("got {}; expected {}", names.at(static_cast<std::size_t>(value.kind)), expected);
}

const auto& of_kind(const tenrill_value& value, std::int32_t kind, const char* expected) {
  if (value.kind != kind) refuse_kind(value, expected);
  return value.data;
}

bool is_function(const tenrill_value& value) {
  return value.kind == TENRILL_KIND_HANDLE &&
         find_handle(value.data.handle).as<tenrill_function>() != nullptr;
}

template <class T>
Attribute attribute_of(const tenrill_value& value) {
  if (value.kind != TENRILL_KIND_LIST) return from<T>(value);
  return each<T>(value.data.list);
}

bool has_name(const tenrill_value& value) { return value.name != nullptr; }

}  // namespace

Values view(tenrill_values values) {
  if (values.items == nullptr && values.count > 0) fail("{} values are at null", values.count);
  return {values.items, values.count};
}

std::string_view view(tenrill_bytes bytes) {
  if (bytes.data == nullptr && bytes.size > 0) fail("the text is null");
  return bytes.size == 0 ? std::string_view("") : std::string_view(bytes.data, bytes.size);
}

Shape shape_from(tenrill_shape shape) {
  if (shape.rank == TENRILL_UNKNOWN_SIZE) return Shape::unknown_rank();
  if (shape.rank < 0 || std::cmp_greater(shape.rank, limits::max_rank))
    fail("the rank is {}; expected 0 to {}", shape.rank, limits::max_rank);
  if (shape.sizes == nullptr && shape.rank > 0) fail("the sizes of the shape are null");
  return Shape::from_dims({shape.sizes, static_cast<std::size_t>(shape.rank)});
}

DType dtype_from(std::int64_t dtype) {
  if (dtype < TENRILL_FLOAT32 || dtype > TENRILL_UINT4) fail("{} is no dtype", dtype);
  return static_cast<DType>(dtype);
}

Tensor tensor_from(void* handle) {
  const Held held = find_handle(handle);
  if (const Tensor* tensor = held.as<tenrill_tensor>()) return *tensor;
  if (const KnownVariable* known = held.as<tenrill_variable>()) return known->variable.read();
  refuse_handle(handle, Kind<tenrill_tensor>::name);
}

GradientSource source_from(void* handle) {
  const Held held = find_handle(handle);
  if (const KnownVariable* known = held.as<tenrill_variable>()) return known->variable;
  return tensor_from(handle);
}

Values items_of(const tenrill_value& value) {
  return value.kind == TENRILL_KIND_LIST ? view(value.data.list) : Values(&value, 1);
}

template <class T>
T from(const tenrill_value& value) {
  const auto handle = [&] { return of_kind(value, TENRILL_KIND_HANDLE, "a handle").handle; };
  const bool is_text = value.kind == TENRILL_KIND_TEXT;
  if constexpr (std::same_as<T, bool> || std::same_as<T, Flag>) {
    return of_kind(value, TENRILL_KIND_BOOL, "a bool").integer != 0;
  } else if constexpr (std::integral<T>) {
    const std::int64_t number = of_kind(value, TENRILL_KIND_INT, "a whole number").integer;
    if (!std::in_range<T>(number)) fail("{} is out of range", number);
    return static_cast<T>(number);
  } else if constexpr (std::same_as<T, double>) {
    if (value.kind == TENRILL_KIND_INT) return static_cast<double>(value.data.integer);
    return of_kind(value, TENRILL_KIND_FLOAT, "a number").real;
  } else if constexpr (std::same_as<T, std::string>) {
    return T(view(of_kind(value, TENRILL_KIND_TEXT, "text").text));
  } else if constexpr (std::same_as<T, DType>) {
    return dtype_from(of_kind(value, TENRILL_KIND_DTYPE, "a dtype").integer);
  } else if constexpr (std::same_as<T, Shape>) {
    return shape_from(of_kind(value, TENRILL_KIND_SHAPE, "a shape").shape);
  } else if constexpr (std::same_as<T, Sizes>) {
    return value.kind == TENRILL_KIND_HANDLE ? T(from<Tensor>(value)) : T(from<Shape>(value));
  } else if constexpr (std::same_as<T, Axes> || std::same_as<T, SpatialSizes>) {
    return each<std::int64_t>(items_of(value));
  } else if constexpr (std::same_as<T, Tensor> || std::same_as<T, random::Seed>) {
    return tensor_from(handle());
  } else if constexpr (std::same_as<T, GradientSource>) {
    return source_from(handle());
  } else if constexpr (std::same_as<T, Operation>) {
    return *get(static_cast<tenrill_operation*>(handle()));
  } else if constexpr (std::same_as<T, Function>) {
    return *get(static_cast<tenrill_function*>(handle()));
  } else if constexpr (std::same_as<T, Value>) {
    if (value.kind == TENRILL_KIND_BOOL) return from<bool>(value);
    if (value.kind == TENRILL_KIND_INT) return value.data.integer;
    if (value.kind == TENRILL_KIND_FLOAT) return value.data.real;
    return is_text ? T(from<std::string>(value)) : T(from<Tensor>(value));
  } else if constexpr (std::same_as<T, Index>) {
    if (value.kind == TENRILL_KIND_INT) return value.data.integer;
    return is_text ? T(from<std::string>(value)) : T(from<Tensor>(value));
  } else if constexpr (std::same_as<T, Endpoint>) {
    return is_text ? T(from<std::string>(value)) : T(from<Tensor>(value));
  } else if constexpr (std::same_as<T, Target>) {
    if (is_text) return from<std::string>(value);
    const bool is_tensor = find_handle(handle()).template as<tenrill_tensor>() != nullptr;
    return is_tensor ? T(from<Tensor>(value)) : T(from<Operation>(value));
  } else {
    static_assert(std::same_as<T, Attribute>);
    const Values items = items_of(value);
    if (items.empty()) return std::vector<std::int64_t>();
    if (std::ranges::count(items, TENRILL_KIND_FLOAT, &tenrill_value::kind) > 0)
      return attribute_of<double>(value);
    switch (items[0].kind) {
      case TENRILL_KIND_BOOL:
        return attribute_of<bool>(value);
      case TENRILL_KIND_INT:
        return attribute_of<std::int64_t>(value);
      case TENRILL_KIND_TEXT:
        return attribute_of<std::string>(value);
      case TENRILL_KIND_DTYPE:
        return attribute_of<DType>(value);
      case TENRILL_KIND_SHAPE:
        return attribute_of<Shape>(value);
      default:
        return is_function(items[0]) ? attribute_of<Function>(value) : attribute_of<Tensor>(value);
    }
  }
}

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define TENRILL_FROM(T) template T from<T>(const tenrill_value&);
// clang-format off
TENRILL_FROM(bool) TENRILL_FROM(Flag) TENRILL_FROM(int) TENRILL_FROM(std::int64_t)
TENRILL_FROM(std::size_t) TENRILL_FROM(double) TENRILL_FROM(std::string) TENRILL_FROM(DType)
TENRILL_FROM(Shape) TENRILL_FROM(Sizes) TENRILL_FROM(Axes) TENRILL_FROM(SpatialSizes)
TENRILL_FROM(Tensor) TENRILL_FROM(GradientSource) TENRILL_FROM(Operation) TENRILL_FROM(Function)
TENRILL_FROM(Value) TENRILL_FROM(Index) TENRILL_FROM(Endpoint) TENRILL_FROM(Target)
template random::Seed from<random::Seed>(const tenrill_value&);
// clang-format on
#undef TENRILL_FROM

TensorMap named_tensors(Values values) {
  TensorMap tensors;
  for (const tenrill_value& value : values) {
    if (!has_name(value)) fail("a tensor has no name");
    const auto context = [&] { return fmt::format("\"{}\"", value.name); };
    if (!tensors.emplace(value.name, with_context(context, [&] { return from<Tensor>(value); }))
             .second)
      fail("\"{}\" is given twice", value.name);
  }
  return tensors;
}

OpArguments::OpArguments(tenrill_values arguments) {
  for (const tenrill_value& value : view(arguments)) {
    const auto context = [&] {
      return has_name(value) ? fmt::format("attribute \"{}\"", value.name)
                             : fmt::format("input {}", inputs.size());
    };
    with_context(context, [&] {
      if (has_name(value)) {
        if (!attributes.emplace(value.name, from<Attribute>(value)).second)
          fail("it is given twice");
      } else if (value.kind == TENRILL_KIND_LIST) {
        inputs.emplace_back(each<Tensor>(value.data.list));
      } else {
        inputs.emplace_back(from<Tensor>(value));
      }
    });
  }
}

Arguments::Arguments(tenrill_values values) : values_(view(values)) {}

bool Arguments::has_next() const {
  return std::cmp_less(position_, std::ranges::count(values_, false, has_name));
}

const tenrill_value& Arguments::next_value() {
  for (std::size_t seen = 0; const tenrill_value& value : values_) {
    if (has_name(value) || seen++ < position_) continue;
    ++position_;
    return value;
  }
  fail("argument {} is missing", position_ + 1);
}

const tenrill_value* Arguments::take(std::string_view name) {
  known_.push_back(name);
  const tenrill_value* found = nullptr;
  for (const tenrill_value& value : values_) {
    if (!has_name(value) || value.name != name) continue;
    if (std::exchange(found, &value) != nullptr) fail("the option \"{}\" is given twice", name);
  }
  return found;
}

void Arguments::finish() const {
  if (has_next()) fail("it takes only {} arguments without names", position_);
  for (const tenrill_value& value : values_) {
    if (has_name(value) && std::ranges::count(known_, value.name) == 0)
      fail("no option \"{}\". It has: {}.", value.name, quoted_list(known_));
  }
}

SessionOptions session_options(Arguments& options) {
  SessionOptions session;
  options.option("intra_op_threads", session.intra_op_threads);
  options.option("inter_op_threads", session.inter_op_threads);
  options.option("device", session.device);
  options.option("cpu_devices", session.cpu_devices);
  options.option("allow_soft_placement", session.allow_soft_placement);
  options.option("visible_gpus", session.visible_gpus);
  options.option("gpu_memory_growth", session.gpu_memory_growth);
  options.option("gpu_memory_fraction", session.gpu_memory_fraction);
  session.timeout = std::chrono::milliseconds(options.option_or<std::int64_t>("timeout_ms", 0));
  return session;
}

}  // namespace tenrill::c
