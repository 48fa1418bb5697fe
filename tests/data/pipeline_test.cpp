// The transformations.

#include <atomic>
#include <set>
#include <thread>

#include "data/helpers.h"

namespace data_test {
namespace {

using Pipeline = WithFiles;

Dataset pairs() { return data::from_tensor_slices({answer("x"), answer("y")}); }

// 0 up to `count`, which notes how many numbers it has given.
Dataset counted(std::int64_t count, std::atomic<int>& given) {
  return data::from_generator({{DType::int64, {}}},
                              [count, &given, next = 0L]() mutable -> std::optional<Item> {
                                if (next == count) return std::nullopt;
                                ++given;
                                return tr::tensor(next++);
                              });
}

TEST_F(Pipeline, GivesPythonsItems) {
  expect_items(pairs(), "slices");
  expect_items(pairs().batch(4), "batch");
  expect_items(pairs().batch(4).unbatch().prefetch().cache(), "slices");
  expect_items(pairs().batch(4, {.drop_remainder = true}), "batch_dropping");
  const auto both = [](const Tensor& x, const Tensor& y) {
    return std::pair(tr::sum(x * 2), y + 1);
  };
  expect_items(pairs().map(both), "map", 1e-6);
  expect_items(pairs().map(both, {.parallel = 5}), "map", 1e-6);
  expect_items(pairs().filter([](const Item& item) { return item[1] > 1; }), "filter");
  expect_items(pairs().skip(2).repeat(3).shard(4, 1).take(6), "order");
  expect_items(data::zip({data::range(20, 0, -3), pairs()}), "zip");
  expect_items(data::range(30).shuffle(8, {.seed = 7}).batch(30), "shuffle");
}

TEST_F(Pipeline, PadsAsPythonDoes) {
  const Dataset ragged = data::from_generator(
      {{DType::int64, {-1}}, {DType::string, {-1}}}, [n = 0UL]() mutable -> std::optional<Item> {
        if (++n > 5) return std::nullopt;
        return Item{tr::tensor(up_to(n)), tr::tensor(Strings(n, "ab"))};
      });
  expect_items(ragged.padded_batch(2), "padded");
  expect_items(ragged.padded_batch(3, {.shapes = {{6}, {-1}}, .values = {-1, "?"}}), "padded_to");
  EXPECT_ERROR(elements(ragged.batch(2)), "different shapes");
  EXPECT_ERROR(elements(ragged.padded_batch(5, {.shapes = {{2}, {-1}}})), "smaller size");
}

// Each step is done to a dataset and to a vector.
TEST_F(Pipeline, RandomChainsAgreeWithVectors) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    Longs expected = up_to(random() % 20);
    Dataset dataset = data::range(std::ssize(expected));
    std::string steps;
    for (int step = 0; step < 5; ++step) {
      const auto n = static_cast<std::int64_t>(random() % 6);
      const auto kind = random() % 10;
      const Longs before = expected;
      const std::int64_t cut = std::min(3 * n, std::ssize(before));
      steps += " " + std::to_string(kind) + ":" + std::to_string(n);
      if (kind == 0) {
        dataset = dataset.take(3 * n);
        expected.assign(before.begin(), before.begin() + cut);
      } else if (kind == 1) {
        dataset = dataset.skip(3 * n);
        expected.assign(before.begin() + cut, before.end());
      } else if (kind == 2) {
        dataset = dataset.repeat(n);
        expected.clear();
        for (int i = 0; i < n; ++i) expected.insert(expected.end(), before.begin(), before.end());
      } else if (kind == 3) {
        dataset = dataset.shard(n + 1, n / 2);
        std::erase_if(expected, [&, i = 0](auto) mutable { return i++ % (n + 1) != n / 2; });
      } else if (kind == 4) {
        dataset = dataset.batch(n + 1, {.drop_remainder = true}).unbatch();
        expected.resize(before.size() - before.size() % static_cast<std::size_t>(n + 1));
      } else if (kind == 5) {
        dataset = dataset.map([&](const Tensor& x) { return x + n; }, {static_cast<int>(n)});
        for (std::int64_t& x : expected) x += n;
      } else if (kind == 6) {
        dataset = dataset.filter([&](const Tensor& x) { return x % 3 != n; });
        std::erase_if(expected, [&](std::int64_t x) { return x % 3 == n; });
      } else if (kind == 7) {
        dataset = dataset.prefetch(n + 1);
      } else {
        dataset =
            kind == 8 ? dataset.cache() : dataset.cache(folder / (std::to_string(trial) + steps));
      }
    }
    ASSERT_EQ(elements(dataset), expected) << steps;
    ASSERT_EQ(elements(dataset), expected) << steps;
    ASSERT_EQ(dataset.size().value_or(std::ssize(expected)), std::ssize(expected)) << steps;
  }
}

TEST_F(Pipeline, AShuffleFollowsFromThePass) {
  const Dataset shuffled = data::range(50).shuffle(1000).batch(50);
  const Longs first = elements(shuffled, {.number = 1, .seed = 2});
  EXPECT_THAT(first, testing::UnorderedElementsAreArray(up_to(50)));
  EXPECT_EQ(elements(shuffled.prefetch(), {.number = 1, .seed = 2}), first);
  EXPECT_NE(elements(shuffled, {.number = 2, .seed = 2}), first);
  EXPECT_NE(elements(shuffled, {.number = 1, .seed = 3}), first);
  EXPECT_NE((*shuffled.begin())[0].to_vector<long>(), (*shuffled.begin())[0].to_vector<long>());

  const Dataset fixed = data::range(50).shuffle(50, {.reshuffle = false}).batch(50);
  EXPECT_NE(elements(fixed), up_to(50));
  EXPECT_EQ(elements(fixed), elements(fixed, {.number = 1, .seed = 2}));
}

TEST_F(Pipeline, EachRoundOfARepeatHasItsOwnOrder) {
  const Dataset rounds = data::range(20).shuffle(20).batch(20).repeat(2).prefetch().repeat(3);
  std::set<Longs> orders;
  for (const Item& item : rounds) orders.insert(item[0].to_vector<long>());
  EXPECT_EQ(orders.size(), 6U);
  EXPECT_EQ(elements(rounds), elements(rounds));
  EXPECT_TRUE(rounds.repeat().is_endless());
  EXPECT_EQ(elements(data::range(2).repeat().take(5)), (Longs{0, 1, 0, 1, 0}));
  EXPECT_EQ(elements(data::range(2).filter([](const Tensor& x) { return x > 5; }).repeat()),
            Longs());
}

// 20.5 is the 99.9th percentile of chi-squared with 5 degrees of freedom.
TEST_F(Pipeline, EveryOrderIsEquallyLikely) {
  const Dataset shuffled = data::range(3).shuffle(3);
  std::map<Longs, double> counts;
  for (int pass = 0; pass < 300; ++pass) ++counts[elements(shuffled, {.number = pass})];
  double chi_squared = 0;
  for (const auto& [order, count] : counts) chi_squared += (count - 50) * (count - 50) / 50;
  EXPECT_EQ(counts.size(), 6U);
  EXPECT_LT(chi_squared, 20.5);
}

TEST_F(Pipeline, RandomNumbersInAMapDependOnThePassAndNotOnThreads) {
  const auto draw = [](const Tensor&) {
    return tr::random::uniform({}, {.dtype = DType::float64});
  };
  const auto numbers = elements<double>(data::range(40).map(draw).repeat(2));
  EXPECT_EQ(std::set(numbers.begin(), numbers.end()).size(), 80U);
  EXPECT_EQ(elements<double>(data::range(40).map(draw, {.parallel = 8}).repeat(2)), numbers);
  EXPECT_NE(elements<double>(data::range(40).map(draw).repeat(2), {.number = 1}), numbers);

  const Dataset half = data::range(400).filter([&](const Tensor& x) { return draw(x) < 0.5; });
  EXPECT_NEAR(static_cast<double>(elements(half).size()), 200, 40);  // four standard deviations
  EXPECT_EQ(elements(half), elements(half));
}

TEST_F(Pipeline, AMapCanUseStateCompiledFunctionsAndControlFlow) {
  const tr::Variable total(tr::tensor(0L));
  const Dataset sums = data::range(5).map([&](const Tensor& x) {
    total.assign_add(x);
    return total.read();
  });
  EXPECT_EQ(elements(sums), (Longs{0, 1, 3, 6, 10}));

  const tr::LookupTable ids(tr::tensor({"a", "b"}), tr::tensor({1L, 2L}), -1);
  const Dataset words = data::from_tensor_slices(tr::tensor({"b", "c", "a"}));
  EXPECT_EQ(elements(words.map([&](const Tensor& x) { return ids.lookup(x); })), (Longs{2, -1, 1}));

  const auto twice = tr::jit([](const Tensor& x) { return x * 2; });
  const auto branch = [&](const Tensor& x) {
    return tr::cond(x < 2, [&] { return twice(x); }, [&] { return -x; });
  };
  for (const int parallel : {0, 1, 16}) {
    EXPECT_EQ(elements(data::range(4).map(branch, {parallel}).prefetch()), (Longs{0, 2, -2, -3}));
    EXPECT_EQ(elements(data::range(3).map([&](const Tensor& x) { return twice(x); }, {parallel})),
              (Longs{0, 2, 4}));
  }
}

TEST_F(Pipeline, KeepsNames) {
  const Dataset named = data::range(3).map(
      [](const Tensor& x) { return tr::TensorMap{{"square", x * x}, {"same", x}}; });
  EXPECT_EQ(data::zip({data::range(9), named}).names(), (Strings{"", "same", "square"}));
  const Item batch = *named.batch(3).begin();
  EXPECT_EQ(batch.at("square").to_vector<long>(), (Longs{0, 1, 4}));
  EXPECT_ERROR(batch.at("cube"), "cube", R"("same", "square")");
  EXPECT_ERROR(batch.unpack<3>(), "has 2 tensors");
}

TEST_F(Pipeline, ACacheReadsItsInputOnceItHasBeenThroughIt) {
  for (const bool in_file : {false, true}) {
    std::atomic<int> given = 0;
    const Dataset cached =
        in_file ? counted(5, given).cache(folder / "c") : counted(5, given).cache();
    EXPECT_EQ(elements(cached.take(2)), up_to(2));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
    EXPECT_EQ(elements(cached), up_to(5));
    EXPECT_EQ(elements(cached.repeat(2)).size(), 10U);
    EXPECT_EQ(given, 2 + 5);
  }
  EXPECT_ERROR(elements(pairs().cache(folder / "c")), "is not a cache of", "Delete it");
}

TEST_F(Pipeline, ReadsAheadOnlyAsFarAsItIsAsked) {
  std::atomic<int> given = 0;
  EXPECT_EQ(elements(counted(1000, given).batch(3).take(2)), up_to(6));
  EXPECT_EQ(given, 6);
  EXPECT_EQ(elements(counted(1000, given).prefetch(4).take(2)), up_to(2));
  EXPECT_LE(given, 6 + 2 + 4 + 1);
}

TEST_F(Pipeline, ThreadsIterateOneDatasetAtOnce) {
  std::atomic<int> given = 0;
  const Dataset shared =
      counted(200, given).cache().map([](const Tensor& x) { return x + 0; }, {3}).prefetch();
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] { EXPECT_EQ(elements(shared), up_to(200)); });
  }
}

// Each new attribute value makes a kernel, and enough of them have the cache of kernels cleared.
TEST_F(Pipeline, APassOutlivesTheKernelsThatMadeIt) {
  const auto make_kernels = [](int first) {
    for (int i = first; i < first + 30; ++i) {
      tr::dispatch("StringJoin", {std::vector{tr::tensor("a")}},
                   {{"separator", std::string(500'000, ' ') + std::to_string(i)}});
    }
  };
  const Dataset source = data::from_generator({{DType::int64, {}}}, [&, i = 0]() mutable {
    if (i == 3) make_kernels(0);
    return tr::tensor(long{i++});
  });
  const Dataset numbers = source.take(9).map([](const Tensor& x) { return x + 0; }, {2}).cache();
  Longs seen;
  for (const Item& item : numbers.repeat(2)) {
    if (seen.size() == 6) make_kernels(100);
    seen.push_back(item[0].item<long>());
  }
  EXPECT_EQ(seen, elements(data::range(9).repeat(2)));
}

TEST_F(Pipeline, AnErrorInAMapEndsThePassAndIsThrownAgain) {
  const Tensor table = tr::tensor({5L, 6L});
  data::Iterator pass =
      data::range(4).map([&](const Tensor& i) { return tr::gather(table, i); }).iterate();
  EXPECT_TRUE(pass.next() && pass.next());
  EXPECT_ERROR(pass.next(), "data::Iterator: an index is out of range");
  EXPECT_ERROR(pass.next(), "out of range");
}

TEST_F(Pipeline, RefusesWhatMakesNoSense) {
  const Dataset numbers = data::range(3);
  EXPECT_ERROR(numbers.batch(0), "Dataset::batch", "batch_size is 0");
  EXPECT_ERROR(numbers.shuffle(0), "buffer_size is 0");
  EXPECT_ERROR(numbers.repeat().shuffle(1L << 40), "buffer_size is 1099511627776");
  EXPECT_ERROR(numbers.take(-1), "Dataset::take", "-1");
  EXPECT_ERROR(numbers.shard(2, 2), "index 2 of 2");
  EXPECT_ERROR(numbers.prefetch(0), "Dataset::prefetch");
  EXPECT_ERROR(numbers.unbatch(), "int64[]", "first axis");
  EXPECT_ERROR(numbers.repeat().cache(), "endless");
  EXPECT_ERROR(numbers.filter([](const Tensor& x) { return x; }), "gave int64[]; expected bool[]");
  EXPECT_ERROR(numbers.map([](const Tensor& x, const Tensor& y) { return x + y; }), "Dataset::map",
               "has 1 tensors, but is taken as 2");
  EXPECT_ERROR(pairs().padded_batch(2, {.shapes = {{2}, {}}}),
               "float32[3] cannot be padded to [2]");
  EXPECT_ERROR(data::zip({}), "no datasets");
}

TEST_F(Pipeline, TheLongestChainRunsAndALongerOneIsRefused) {
  Dataset chain = data::range(3);
  for (std::size_t i = 1; i < tr::limits::max_dataset_stages; ++i) chain = chain.take(3);
  EXPECT_EQ(elements(chain), up_to(3));
  EXPECT_ERROR(chain.take(3), "at most 1024");
}

}  // namespace
}  // namespace data_test
