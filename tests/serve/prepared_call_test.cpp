#include <tenrill/tenrill.h>

#include "serve/cases.h"

namespace {

using testing::ElementsAre;

tr::Signature signature_of(const std::string& model, const char* name) {
  return tr::Model::load(support::model_path(model + "/model")).signature(name);
}

TEST(PreparedCall, TakesAndGivesTensorsInTheOrderAskedFor) {
  tr::PreparedCall scale(signature_of("assorted", "scale"), {"x", "factor"});
  EXPECT_THAT(scale({tr::tensor({1.F, 2.F}), tr::tensor(5.F)})[0].view<float>(),
              ElementsAre(5, 10));

  tr::PreparedCall two(signature_of("assorted", "serving_default"), {}, {"y10", "y2"});
  const std::span<const tr::Tensor> results = two({tr::tensor({1.F})});
  ASSERT_EQ(results.size(), 2);
  EXPECT_EQ(results[0].item<float>(), 11);
  EXPECT_EQ(results[1].item<float>(), 3);
}

TEST(PreparedCall, UsesDefaultsAndTakesItsOwnResults) {
  tr::PreparedCall triple(signature_of("assorted", "scale"), {"x"});
  const std::span<const tr::Tensor> first = triple({tr::tensor({1.F})});
  const std::vector kept(first.begin(), first.end());
  EXPECT_EQ(triple(triple(first))[0].item<float>(), 27);
  EXPECT_EQ(kept[0].item<float>(), 3);
}

TEST(PreparedCall, PreparingAndWarmingUpChangeNoState) {
  const tr::Signature add = signature_of("counter", "add");
  tr::PreparedCall call(add);
  add.warmup({{"x", tr::ones({2})}});
  EXPECT_THAT(call({tr::ones({2})})[0].view<float>(), ElementsAre(2, 3));
}

TEST(PreparedCall, NamesMistakes) {
  const tr::Signature scale = signature_of("assorted", "scale");
  EXPECT_ERROR(tr::PreparedCall(scale, {"z"}), "no input \"z\"");
  EXPECT_ERROR(tr::PreparedCall(scale, {"x", "x"}), "named twice");
  EXPECT_ERROR(tr::PreparedCall(scale, {"factor"}), "\"x\" is missing");
  EXPECT_ERROR(tr::PreparedCall(scale, {}, {"z"}), "no output \"z\"");
  tr::PreparedCall call(scale, {"x"});
  EXPECT_ERROR(call({tr::tensor({1.F}), tr::tensor(2.F)}), "given 2 inputs");
  EXPECT_ERROR(call({tr::tensor({1})}), "int32[1]");
  EXPECT_EQ(call({tr::tensor({2.F})})[0].item<float>(), 6);
}

}  // namespace
