#include <gtest/gtest.h>
#include <tenrill/tenrill.h>

// After tenrill's header, and some after the directive, as in a program that includes them late.
#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <vector>

// What this tests is that it compiles: `std`, `size`, `min` and the like are tenrill's names too.
using namespace tenrill;

#include <numeric>
#include <ranges>
#include <sstream>

namespace {

TEST(Names, LeaveTheStandardLibraryInReach) {
  namespace standard = std;
  const standard::vector<int> numbers{3, 1, 2};
  EXPECT_EQ(std::size(numbers), 3U);
  EXPECT_EQ(std::min(numbers[0], numbers[1]), 1);
  EXPECT_EQ(std::ranges::max(numbers), 3);
  EXPECT_EQ(std::accumulate(numbers.begin(), numbers.end(), 0), 6);
  EXPECT_EQ(std::string("a") + "b", "ab");
  EXPECT_NE(::signal(SIGUSR1, SIG_DFL), SIG_ERR);
  EXPECT_EQ(pow(2.0, 3) + sqrt(4.0) + floor(0.5) + abs(-1), 11);
}

TEST(Names, LoseToTheStandardOnesForContainersOfTensors) {
  using namespace std;
  vector<Tensor> tensors{zeros({2}), ones({3})};
  reverse(tensors.begin(), tensors.end());
  sort(tensors.begin(), tensors.end(), [](auto& a, auto& b) { return a.size() < b.size(); });
  EXPECT_EQ(size(tensors), 2U);
  EXPECT_EQ(ranges::size(tensors | views::take(1)), 1U);
  EXPECT_EQ(size(tensors[0].view<float>()), 2U);
  EXPECT_EQ(size(tensors[0].shape().dims()), 1U);
  EXPECT_TRUE(min(half(1), half(2)) == 1);
  EXPECT_TRUE(max(DType::float32, DType::int32) == DType::int32);
  EXPECT_TRUE(optional<Tensor>() == nullopt);
}

TEST(Names, WinForTensors) {
  using namespace std;
  const Tensor x = tensor({1.F, 3.F});
  EXPECT_EQ(min(x).item<float>(), 1);
  EXPECT_EQ(max(x, {.axis = 0}).item<float>(), 3);
  EXPECT_EQ(size(x).item<int64_t>(), 2);
  EXPECT_EQ(shape(x).item<int64_t>(), 2);
  EXPECT_EQ(sum(abs(pow(x, 2))).item<float>(), 10);
  EXPECT_EQ(tenrill::std(x).item<float>(), 1);
  EXPECT_EQ(random::uniform({2}).size() + signal::hann_window(2).size(), 4);
  ostringstream text;
  text << x;
  EXPECT_FALSE(text.str().empty());
}

}  // namespace
