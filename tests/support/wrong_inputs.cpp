#include <algorithm>
#include <limits>

#include "support/support.h"
#include "support/trials.h"

namespace support {
namespace {

using Sizes = std::vector<std::int64_t>;

// Made without an op, which might be the one that fails.
tr::Tensor filled(tr::DType dtype, const tr::Shape& shape, std::byte pattern = {}) {
  if (dtype == tr::DType::string)
    return tr::Tensor::copy(std::vector<std::string>(shape.num_elements(), "a b"), shape);
  return tr::Tensor::copy(dtype, std::vector(shape.num_elements() * size_of(dtype), pattern),
                          shape);
}

// Sets the sizes of some axes, as far as the tensor has them. Axis -1 is the last.
WrongInput resized(const std::vector<std::pair<int, std::int64_t>>& changes) {
  std::string title;
  for (const auto& [axis, size] : changes)
    title += "axis " + std::to_string(axis) + " of size " + std::to_string(size) + " ";
  return {title,
          [changes](const tr::Tensor& x) {
            Sizes sizes(x.shape().begin(), x.shape().end());
            for (const auto& [axis, size] : changes) {
              const auto place = static_cast<std::size_t>(axis < 0 ? std::ssize(sizes) - 1 : axis);
              if (place < sizes.size()) sizes[place] = size;
            }
            // With too few axes, the one that was to be empty can be missing.
            if (changes.size() > 1 && std::ranges::count(sizes, 0) == 0) sizes.push_back(0);
            return filled(x.dtype(), sizes);
          },
          changes.size() == 1};
}

std::vector<WrongInput> all_wrong_inputs() {
  constexpr std::int64_t past_int32 = std::int64_t{1} << 31;
  constexpr std::int64_t vast = std::int64_t{1} << 44;
  std::vector<WrongInput> all{{"undefined", [](const tr::Tensor&) { return tr::Tensor(); }}};
  for (const tr::Shape& shape : std::vector<tr::Shape>{{},
                                                       {0},
                                                       {1},
                                                       {3},
                                                       {0, 0},
                                                       {2, 3},
                                                       {2, 2, 2},
                                                       {0, 0, 0},
                                                       Sizes(4, 2),
                                                       Sizes(4, 0),
                                                       Sizes(5, 2),
                                                       Sizes(6, 2),
                                                       Sizes(9, 2),
                                                       Sizes(254, 1),
                                                       {vast, 0},
                                                       {0, vast}}) {
    all.push_back({"shape " + to_string(shape).substr(0, 30),
                   [shape](const tr::Tensor& x) { return filled(x.dtype(), shape); }});
  }
  for (const int axis : {0, 1, 2, -1}) {
    for (const std::int64_t size : {0, 1, 7}) all.push_back(resized({{axis, size}}));
    for (const std::int64_t size : {std::int64_t{1} << 10, past_int32, vast})
      all.push_back(resized({{axis, size}, {axis == 0 ? -1 : 0, 0}}));
  }
  using enum tr::DType;
  for (const tr::DType dtype : {boolean, int8, uint8, int16, uint16, int32, uint32, int64, uint64,
                                float16, tr::DType::bfloat16, float32, float64, complex64, string,
                                tr::DType::qint8, tr::DType::int4, tr::DType::float8_e5m2}) {
    all.push_back({std::string(to_string(dtype)),
                   [dtype](const tr::Tensor& x) { return filled(dtype, x.shape()); }});
  }
  // Very large, very negative, and -1 or NaN.
  for (const int pattern : {0x7F, 0x80, 0xFF}) {
    all.push_back({"bytes of " + std::to_string(pattern), [pattern](const tr::Tensor& x) {
                     return filled(x.dtype(), x.shape(), static_cast<std::byte>(pattern));
                   }});
  }
  return all;
}

}  // namespace

const std::vector<WrongInput>& wrong_inputs() {
  static const std::vector<WrongInput> all = all_wrong_inputs();
  return all;
}

const std::vector<std::int64_t>& wrong_integers() {
  using Narrow = std::numeric_limits<std::int32_t>;
  using Wide = std::numeric_limits<std::int64_t>;
  static const Sizes all{0,
                         -1,
                         -9,
                         Narrow::max(),
                         Narrow::min(),
                         (1LL << 32),
                         (1LL << 32) + 1,
                         1LL << 62,
                         Wide::max(),
                         Wide::min()};
  return all;
}

}  // namespace support
