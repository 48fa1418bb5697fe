#include <tenrill/core/dispatch.h>

#include <tenrill/core/literal.h>

#include <algorithm>

#include "core/config.h"
#include "support/support.h"

namespace {

TEST(Dispatch, TakesAndGivesLists) {
  const tr::Tensor x = tr::tensor({1, 2});
  const tr::Tensor joined = tr::dispatch("ConcatV2", {std::vector{x, x}, tr::tensor(0)})[0];
  EXPECT_TRUE(support::same(joined, tr::tensor({1, 2, 1, 2})));
  const auto parts = tr::dispatch("Unpack", {joined}, {{"num", 4}});
  ASSERT_EQ(parts.size(), 4);
  EXPECT_EQ(parts[3].item<int>(), 2);
}

TEST(Dispatch, RefusesWhatTensorFlowIgnoresOrCrashesOn) {
  const tr::Tensor x = tr::tensor(1.F);
  EXPECT_ERROR(tr::dispatch("Negate", {x}), R"(no op "Negate")", "load_op_library");
  EXPECT_ERROR(tr::dispatch("AddV2", {x}), "got 1 inputs", R"("x", "y")");
  EXPECT_ERROR(tr::dispatch("AddV2", {x, tr::tensor(1)}), R"("y" is int32, but "x" is float32)");
  EXPECT_ERROR(tr::dispatch("LogicalNot", {x}), "is float32; expected bool");
  EXPECT_ERROR(tr::dispatch("AddN", {x}), "a list of tensors");
  EXPECT_ERROR(tr::dispatch("AddN", {std::vector<tr::Tensor>()}), "empty list");
  EXPECT_ERROR(tr::dispatch("Neg", {tr::Tensor()}), "undefined");
  EXPECT_ERROR(tr::dispatch("Neg", {x}, {{"axis", 0}}), R"(no attribute "axis")");
}

TEST(Registry, ListsAndDescribesOps) {
  const std::vector<std::string> names = tr::op_names();
  EXPECT_GT(names.size(), 1400);
  EXPECT_TRUE(std::ranges::binary_search(names, "AddV2"));
  EXPECT_TRUE(tr::has_op("AddV2"));
  EXPECT_FALSE(tr::has_op(std::string_view("AddV2\0", 6)));
  // OpDef { name: "NoOp" }
  EXPECT_EQ(tr::op_def("NoOp"), "\x0a\x04NoOp");
  EXPECT_ERROR_CODE(tr::op_def("Nothing"), not_found);
}

TEST(Devices, TakeTheSpellingsThatPeopleUse) {
  for (const char* name : {"cpu", "CPU:0", "/cpu:0", "/device:CPU:0",
                           "/job:localhost/replica:0/task:0/device:CPU:0"}) {
    EXPECT_EQ(tr::canonical_device(name), "/device:CPU:0") << name;
  }
  EXPECT_EQ(tr::canonical_device("gpu:1"), "/device:GPU:1");
  for (const char* name :
       {"/job:w", "/job:w/task:1/cpu:0", "/job:ps/replica:0/task:2/device:GPU:1"}) {
    EXPECT_EQ(tr::canonical_device(name), name);
  }
  for (const char* name :
       {"gpu:", "gpu:-1", "gpu:x", ":0", "gpu 0", "/job:w/bad", "/job:", "/job:w/task:x"}) {
    EXPECT_ERROR(tr::canonical_device(name), name, "not a device's name");
  }
}

}  // namespace
