#pragma once

#include <tenrill/tenrill.h>

#include <numeric>
#include <random>

#include "support/support.h"

namespace data_test {

namespace data = tr::data;
using data::Dataset;
using data::Item;
using support::same;
using tr::DType;
using tr::Tensor;
using Longs = std::vector<std::int64_t>;
using Strings = std::vector<std::string>;

inline std::filesystem::path sample(const std::string& name) {
  return support::reference_path("data/" + name);
}

/// An array that tests/reference/make_data.py saved.
inline Tensor answer(const std::string& name) {
  static const tr::TensorMap all = tr::load_npz(sample("answers.npz"));
  return all.at(name);
}

/// The elements of the first tensor of every item of a pass.
template <class T = std::int64_t>
std::vector<T> elements(const Dataset& dataset, const data::Pass& pass = {}) {
  std::vector<T> all;
  for (const Item& item : dataset.iterate(pass)) {
    for (const T& value : item[0].to_vector<T>()) all.push_back(value);
  }
  return all;
}

inline Longs up_to(std::size_t count) {
  Longs numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// Expects Python's items, and that what the dataset says of itself is true of them.
inline void expect_items(const Dataset& dataset, const std::string& name, double tolerance = 0) {
  std::int64_t count = 0;
  for (const Item& item : dataset.iterate()) {
    for (std::size_t i = 0; i < item.size(); ++i) {
      const std::string key = name + "." + std::to_string(count) + "." + std::to_string(i);
      EXPECT_TRUE(same(item[i], answer(key), tolerance)) << key;
      EXPECT_EQ(item[i].dtype(), dataset.spec().at(i).dtype) << key;
      EXPECT_TRUE(dataset.spec().at(i).shape.is_compatible_with(item[i].shape())) << key;
    }
    ++count;
  }
  EXPECT_EQ(count, answer(name + ".count").item<std::int64_t>()) << name;
  EXPECT_EQ(dataset.size().value_or(count), count) << name;
}

/// A test with a folder of its own.
class WithFiles : public testing::Test {
 protected:
  std::filesystem::path file(std::string_view bytes) {
    const std::filesystem::path path = folder / ("données " + std::to_string(++count_));
    support::write_file(path, bytes);
    return path;
  }

  support::TempDir folder;

 private:
  int count_ = 0;
};

}  // namespace data_test
