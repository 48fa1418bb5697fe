// Datasets of tensors, ranges and generators.

#include <set>

#include "data/helpers.h"

namespace data_test {
namespace {

Dataset giving(const Item& item, std::vector<tr::TensorSpec> spec,
               const data::GeneratorOptions& options = {}) {
  return data::from_generator(std::move(spec), [item] { return item; }, options);
}

TEST(Sources, SlicesNeedOneFirstAxis) {
  EXPECT_ERROR(data::from_tensor_slices({tr::zeros({2, 3}), tr::zeros({3})}),
               "data::from_tensor_slices", "float32[2,3], float32[3]");
  EXPECT_ERROR(data::from_tensor_slices(tr::tensor(1)), "first axis");
  EXPECT_ERROR(data::from_tensor_slices(Item()), "no tensors");
  EXPECT_ERROR(
      tr::jit([](const Tensor& x) { return (*data::from_tensors(x).begin())[0]; })(tr::tensor(1)),
      "symbolic");
  EXPECT_TRUE(elements<float>(data::from_tensor_slices(tr::zeros({0, 3})).batch(2)).empty());
  EXPECT_EQ(elements(data::from_tensors(tr::tensor({1L, 2L})).repeat(2)), (Longs{1, 2, 1, 2}));
}

TEST(Sources, BorrowedMemoryIsCopied) {
  const auto memory = std::make_shared<tr::AlignedVector<long>>(3, 7);
  const auto lent = [&] { return Tensor::borrow(std::span(*memory), {3}, memory); };
  const Dataset slices = data::from_tensor_slices(lent());
  const Dataset reused = data::from_generator({{DType::int64, {3}}}, [&] {
    ++(*memory)[0];
    return lent();
  });
  EXPECT_EQ(elements(reused.take(2).batch(2)), (Longs{8, 7, 7, 9, 7, 7}));
  EXPECT_EQ(elements(slices), (Longs{7, 7, 7}));
  EXPECT_EQ(memory.use_count(), 1);
}

TEST(Sources, RangesAreThoseOfALoop) {
  for (const long step : {-3, -1, 1, 2, 7}) {
    for (const long stop : {-6, -1, 0, 1, 5}) {
      Longs expected;
      for (long i = -1; step > 0 ? i < stop : i > stop; i += step) expected.push_back(i);
      EXPECT_EQ(elements(data::range(-1, stop, step)), expected);
      EXPECT_EQ(data::range(-1, stop, step).size(), std::ssize(expected));
    }
  }
  EXPECT_ERROR(data::range(0, 1, 0), "step is 0");
  EXPECT_ERROR(data::range(0, INT64_MAX, INT64_MAX - 1), "overflows");
}

TEST(Generator, StartsAgainForEachTimeThrough) {
  const Dataset three =
      data::from_generator({{DType::int64, {}}},
                           [i = 0L]() mutable {
                             return i < 3 ? std::optional<Item>(tr::tensor(i++) * 2) : std::nullopt;
                           },
                           {.size = 3});
  EXPECT_EQ(elements(three.repeat(2).prefetch()), (Longs{0, 2, 4, 0, 2, 4}));
  EXPECT_EQ(elements(data::zip({three, three})), (Longs{0, 2, 4}));
  EXPECT_EQ(three.batch(2).size(), 2);
}

TEST(Generator, GetsASeedForEachPassAndRound) {
  const Dataset seeds = data::from_generator({{DType::int64, {}}},
                                             [](const data::Pass& pass) {
                                               return [pass] { return tr::tensor(pass.seed); };
                                             })
                            .take(1)
                            .repeat(2);
  std::set<std::int64_t> all;
  for (const data::Pass pass : {data::Pass{0, 0}, {0, 0}, {1, 0}, {0, 1}}) {
    for (const std::int64_t seed : elements<std::int64_t>(seeds, pass)) all.insert(seed);
  }
  EXPECT_EQ(all.size(), 6U);
}

TEST(Generator, ItsExceptionComesOutAsItIs) {
  struct Mine {};
  const Dataset failing = data::from_generator({{DType::int64, {}}}, [i = 0L]() mutable -> Item {
    if (i == 2) throw Mine();
    return tr::tensor(i++);
  });
  data::Iterator pass = failing.cache().prefetch().iterate();
  EXPECT_TRUE(pass.next() && pass.next());
  EXPECT_THROW(pass.next(), Mine);
  EXPECT_THROW(pass.next(), Mine);
  const Dataset like_the_end = data::from_generator({{DType::int64, {}}}, []() -> Item {
    throw tr::Error(tr::ErrorCode::out_of_range, "End of sequence");
  });
  EXPECT_ERROR(elements(like_the_end), "End of sequence");
}

TEST(Generator, IsDroppedWithItsPass) {
  const auto held = std::make_shared<int>();
  const Dataset endless = data::from_generator(
      {{DType::int64, {}}}, [&](const data::Pass&) { return [held] { return tr::tensor(1L); }; });
  {
    data::Iterator pass = endless.prefetch().iterate();
    EXPECT_TRUE(pass.next());
    EXPECT_EQ(held.use_count(), 2);
  }
  EXPECT_EQ(held.use_count(), 1);
}

TEST(Generator, ItsItemsAreChecked) {
  const tr::TensorSpec whole{DType::int64, {}};
  EXPECT_ERROR(elements(giving(tr::zeros({2}), {{DType::float32, {3}}})),
               "data::from_generator: item 0: got float32[2]; expected float32[3]");
  EXPECT_ERROR(elements(giving(tr::tensor(1L), {whole}, {.size = 2})), "item 2", "goes on");
  EXPECT_ERROR(giving({}, {{DType::resource, {}}}), "cannot give resource");
  EXPECT_ERROR(data::from_generator({whole}, data::ItemGenerator()), "empty");

  const tr::TensorMap named{{"a", tr::tensor(1L)}, {"b", tr::tensor(2L)}};
  EXPECT_EQ(elements(giving(named, {whole, whole}, {.names = {"b", "a"}}).take(1)), Longs{2});
  EXPECT_ERROR(elements(giving(named, {whole, whole}, {.names = {"b", "c"}})), R"(names "a", "b")");
}

}  // namespace
}  // namespace data_test
