// Errors, and handles that are wrong.

#include <dlfcn.h>
#include <tenrill/base/dtype.h>

#include <array>
#include <set>
#include <sstream>
#include <thread>

#include "c/abi.h"

namespace abi_test {
namespace {

using Handles = AbiTest;

TEST_F(Handles, EveryFunctionRefusesNulls) {
  const std::set<std::string> harmless{
      "tenrill_abi_version", "tenrill_version",    "tenrill_handle_count", "tenrill_release",
      "tenrill_error_code",  "tenrill_dtype_name", "tenrill_dtype_size",   "tenrill_error_message",
      "tenrill_set_seed",    "tenrill_configure"};
  std::istringstream symbols(support::read_file(support::source_path("tests/c/symbols.txt")));
  std::size_t count = 0;
  for (std::string name; std::getline(symbols, name); ++count) {
    name.erase(name.find('@'));
    if (harmless.contains(name)) continue;
    // No function takes more words than these, and none takes a float.
    using W = std::uintptr_t;
    const auto function = reinterpret_cast<tenrill_error* (*)(W, W, W, W, W, W, W, W, W, W, W, W)>(
        dlsym(RTLD_DEFAULT, name.c_str()));
    EXPECT_REFUSED(function(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0), name + ": ");
  }
  EXPECT_GT(count, 90);
}

TEST_F(Handles, OneThatIsStaleOrOfAnotherTypeIsAnError) {
  auto* graph = got<tenrill_graph*>(tenrill_graph_new);
  tenrill_info info;
  const auto describe = [&](void* handle) {
    return tenrill_tensor_info(static_cast<tenrill_tensor*>(handle), &info);
  };
  EXPECT_REFUSED(describe(graph), "got a tenrill_graph; expected a tenrill_tensor");
  EXPECT_REFUSED(describe(&info), "never was one");
  EXPECT_WORKS(tenrill_release(graph));
  EXPECT_REFUSED(describe(graph), "was released");
  EXPECT_REFUSED(tenrill_release(graph), "was released");
  EXPECT_WORKS(tenrill_release(nullptr));
}

TEST_F(Handles, AnErrorHasItsCodeAndLeavesNoResult) {
  auto* model = reinterpret_cast<tenrill_model*>(this);
  tenrill_error* error = tenrill_model_load("/no/such/model", {}, &model);
  EXPECT_EQ(tenrill_error_code(error), TENRILL_NOT_FOUND);
  EXPECT_REFUSED(error, "/no/such/model");
  EXPECT_EQ(model, nullptr);
  EXPECT_EQ(tenrill_error_code(nullptr), TENRILL_OK);
}

TEST_F(Handles, WrongValuesAreNamed) {
  tenrill_tensor* x = floats(shape({2}), {1, 2});
  tenrill_tensor* y = nullptr;
  const auto sum = [&](tenrill_values arguments) { return tenrill_apply("sum", arguments, &y); };
  const tenrill_value axis = tenrill_int_value("axis", 0);
  EXPECT_REFUSED(sum(values({just(x), tenrill_int_value("axes", 0)})), "no option \"axes\"");
  EXPECT_REFUSED(sum(values({just(x), tenrill_text_value("axis", "0")})), "axis: got text");
  EXPECT_REFUSED(sum(values({just(x), axis, axis})), "given twice");
  EXPECT_REFUSED(sum(values({just(x), just(x)})), "only 1");
  EXPECT_REFUSED(sum(values({axis})), "argument 1 is missing");
  EXPECT_REFUSED(sum(values({{nullptr, 99, {}}})), "99 is no kind");
  EXPECT_REFUSED(sum({nullptr, 2}), "at null");
  EXPECT_REFUSED(tenrill_apply("summ", {}, &y), "no function \"summ\"");
  EXPECT_REFUSED(tenrill_tensor_copy(77, {}, "", 0, &y), "77 is no dtype");
  EXPECT_REFUSED(tenrill_tensor_copy(1, {nullptr, 1LL << 40}, "", 0, &y), "the rank is");
  EXPECT_REFUSED(tenrill_tensor_copy(1, shape({-3}), "", 0, &y), "-3");
  EXPECT_REFUSED(tenrill_index(x, values({tenrill_text_value(nullptr, nullptr)}), &y), "is null");
}

TEST_F(Handles, AThreadCanReleaseWhatAnotherUses) {
  for (int round = 0; round < 200; ++round) {
    auto* x = got<tenrill_tensor*>(tenrill_apply, "ones",
                                   values({tenrill_shape_value(nullptr, shape({100}))}));
    const std::jthread other([x] { tenrill_release(x); });
    tenrill_tensor* total = nullptr;
    const std::string error = message_of(tenrill_apply("sum", values({just(x)}), &total));
    if (error.empty()) {
      EXPECT_EQ(read(total), std::vector<float>{100});
    } else {
      EXPECT_THAT(error, testing::HasSubstr("was released"));
    }
    tenrill_release(total);
  }
}

TEST_F(Handles, TheDTypesAreThoseOfCpp) {
  std::istringstream header(support::read_file(support::source_path("include/tenrill/c.h")));
  std::string word;
  while (header >> word && word != "TENRILL_FLOAT32") {
  }
  for (std::string equals, number; word != "};"; header >> word) {
    header >> equals >> number;
    std::string name = tenrill_dtype_name(std::stoi(number));
    for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
    EXPECT_EQ("TENRILL_" + name, word);
  }
}

}  // namespace
}  // namespace abi_test
