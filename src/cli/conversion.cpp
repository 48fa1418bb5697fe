#include "cli/conversion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tenrill/core/buffer.h>
#include <tenrill/core/print.h>

#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "base/fail.h"
#include "cli/console.h"

namespace tenrill::cli {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64);

template <class T>
concept Complex = requires(T number) { number.imag(); };

// The values of an element type that holds whole numbers.
template <class T>
struct WholeRange {};

template <std::integral T>
struct WholeRange<T> {
  using Integer = T;
  static constexpr T least = std::numeric_limits<T>::min();
  static constexpr T most = std::numeric_limits<T>::max();
};

template <class T>
struct WholeRange<Quantized<T>> : WholeRange<T> {};

template <class T>
struct WholeRange<Nibble<T>> {
  using Integer = int;
  static constexpr int least = std::is_signed_v<T> ? -8 : 0;
  static constexpr int most = least + 15;
};

template <class T>
concept Whole = requires { WholeRange<T>::most; };

template <class T>
Number widen(T element) {
  if constexpr (Complex<T>) {
    return {element.real(), element.imag()};
  } else {
    return static_cast<long double>(element);
  }
}

template <class T>
std::optional<T> narrow_real(long double value) {
  if constexpr (Whole<T>) {
    using Range = WholeRange<T>;
    if (!(value >= Range::least && value <= Range::most)) return std::nullopt;
    const auto whole = static_cast<typename Range::Integer>(value);
    return static_cast<long double>(whole) == value ? std::optional(T(whole)) : std::nullopt;
  } else {
    const T rounded(static_cast<T>(value));
    const auto kept = static_cast<long double>(rounded);
    // Overflow gives infinity, or NaN in a format that has no infinity.
    const bool is_same_kind =
        std::isnan(kept) == std::isnan(value) && std::isinf(kept) == std::isinf(value);
    return is_same_kind ? std::optional(rounded) : std::nullopt;
  }
}

template <class T>
std::optional<T> narrow(Number number) {
  if constexpr (Complex<T>) {
    const auto real = narrow_real<typename T::value_type>(number.real());
    const auto imaginary = narrow_real<typename T::value_type>(number.imag());
    return real && imaginary ? std::optional(T(*real, *imaginary)) : std::nullopt;
  } else {
    return number.imag() == 0 ? narrow_real<T>(number.real()) : std::nullopt;
  }
}

template <class T>
std::string why_not(Number number) {
  if (!Complex<T> && number.imag() != 0) return "it has an imaginary part";
  if constexpr (std::is_same_v<T, bool>) {
    return "it is not true, false, 1 or 0";
  } else if constexpr (Whole<T>) {
    if (std::trunc(number.real()) != number.real()) return "it is not a whole number";
    return fmt::format("it is outside {} to {}", WholeRange<T>::least, WholeRange<T>::most);
  } else {
    return "it is out of range";
  }
}

[[noreturn]] void refuse(const NumberSource& source, std::size_t position, DType dtype,
                         std::string_view reason) {
  fail("cannot convert {}{} to {}: {}.", source.spelling(position),
       at_index(source.shape, position), to_string(dtype), reason);
}

// One element as a scalar prints: with all the digits that it needs.
std::string spell_element(const Tensor& tensor, std::size_t position) {
  const DType dtype = tensor.dtype();
  if (dtype == DType::string) return excerpt(tensor.strings()[position]);
  const auto bytes = tensor.bytes().span().subspan(position * size_of(dtype), size_of(dtype));
  return to_string(Tensor::copy(dtype, bytes, {}));
}

std::function<Number(std::size_t)> reader_of(const Tensor& tensor) {
  return visit_dtype(tensor.dtype(), [&]<class T>(T) -> std::function<Number(std::size_t)> {
    return [elements = tensor.view<T>().data()](std::size_t i) { return widen(elements[i]); };
  });
}

}  // namespace

bool holds_whole_numbers(DType dtype) {
  return visit_dtype(dtype, []<class T>(T) { return Whole<T>; });
}

std::string at_index(const Shape& shape, std::size_t position) {
  std::vector<std::size_t> index(shape.rank());
  for (std::size_t axis = index.size(); axis-- > 0;) {
    const auto size = static_cast<std::size_t>(shape.dims()[axis]);
    index[axis] = position % size;
    position /= size;
  }
  return index.empty() ? "" : fmt::format(" at [{}]", fmt::join(index, ","));
}

Tensor make_tensor(const NumberSource& source, DType dtype) {
  return visit_dtype(dtype, [&]<class T>(T) {
    Buffer<T> buffer(source.shape, Fill::none);
    for (std::size_t position = 0; T & element : buffer) {
      const Number number = source.value(position);
      const std::optional<T> narrowed = narrow<T>(number);
      if (!narrowed) refuse(source, position, dtype, why_not<T>(number));
      element = *narrowed;
      ++position;
    }
    return std::move(buffer).freeze();
  });
}

Tensor convert(const Tensor& tensor, DType dtype) {
  if (tensor.dtype() == dtype) return tensor;
  if (tensor.dtype() != DType::string && dtype != DType::string) {
    const auto spelling = [&](std::size_t position) { return spell_element(tensor, position); };
    return make_tensor({tensor.shape(), reader_of(tensor), spelling}, dtype);
  }
  if (tensor.size() > 0) {
    fail("cannot convert {}{} to {}: the array is {}.", spell_element(tensor, 0),
         at_index(tensor.shape(), 0), to_string(dtype), describe(tensor.dtype(), tensor.shape()));
  }
  // NumPy makes an empty list float64, whatever it was meant to hold.
  return dtype == DType::string ? Tensor::copy(std::vector<std::string>(), tensor.shape())
                                : ByteBuffer(dtype, tensor.shape()).freeze();
}

}  // namespace tenrill::cli
