#include "nn/described.h"

#include <tenrill/io/npy.h>

namespace described {

const Json& suite(const std::string& name) {
  static const Json all = Json::parse(support::read_file(support::reference_path("nn/cases.json")));
  return all.at(name);
}

tr::Tensor tensor(const Json& reference) {
  static const tr::TensorMap arrays = tr::load_npz(support::reference_path("nn/arrays.npz"));
  return reference.is_null() ? tr::Tensor() : arrays.at(reference.at("tensor").get<std::string>());
}

std::vector<tr::Tensor> tensors(const Json& references) {
  std::vector<tr::Tensor> all;
  for (const Json& reference : references) all.push_back(tensor(reference));
  return all;
}

testing::AssertionResult agree(const tr::Tensor& actual, const Json& expected) {
  if (actual.defined() == expected.is_null()) {
    return testing::AssertionFailure() << (actual.defined() ? "Keras has none" : "it is missing");
  }
  return expected.is_null() ? testing::AssertionSuccess()
                            : support::same(actual, tensor(expected), 1e-5);
}

testing::AssertionResult agree(const std::vector<tr::Tensor>& actual, const Json& expected) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure()
           << actual.size() << " tensors, and Keras has " << expected.size();
  }
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (testing::AssertionResult result = agree(actual[i], expected[i]); !result)
      return result << " (tensor " << i << ")";
  }
  return testing::AssertionSuccess();
}

void for_each_case(const Json& cases, const std::string& title_key,
                   const std::function<void(const Json&)>& check) {
  ASSERT_FALSE(cases.empty());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    SCOPED_TRACE("case " + std::to_string(i) + ": " + cases[i].at(title_key).dump());
    EXPECT_NO_THROW(check(cases[i]));
  }
}

}  // namespace described
