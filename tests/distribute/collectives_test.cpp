// The collectives, against what each should give by arithmetic.
#include <random>

#include "distribute/everyone.h"

namespace {

using everyone::strategy;
using support::same;
using tr::DType;
using tr::Tensor;
using tr::distribute::Reduction;

// Calls `check(members)` as each worker and as each replica, eagerly and under `jit`. It gives
// pairs of an actual and an expected tensor.
void expect_pairs(const std::function<std::vector<Tensor>(int members)>& check) {
  for (const bool is_traced : {false, true}) {
    const auto traced_for = [&](int members) { return tr::jit([=] { return check(members); }); };
    const int workers = strategy().worker_count();
    const int replicas = strategy().replica_count();
    const auto traced = traced_for(replicas);
    auto results = strategy().run([&] { return is_traced ? traced() : check(replicas); });
    results.push_back(is_traced ? traced_for(workers)() : check(workers));
    for (const std::vector<Tensor>& pairs : results) {
      for (std::size_t i = 0; i < pairs.size(); i += 2) {
        EXPECT_TRUE(same(pairs[i], pairs[i + 1], 1e-6))
            << "pair " << i / 2 << (is_traced ? ", traced" : ", eager");
      }
    }
  }
}

Tensor own_number(DType dtype = DType::float32) {
  return tr::cast(strategy().replica_index(), dtype);
}

Tensor all_numbers(int members, DType dtype = DType::float32) {
  return tr::cast(tr::arange(members), dtype);
}

TEST(EveryoneReduces, InEachWay) {
  expect_pairs([](int members) -> std::vector<Tensor> {
    const Tensor base = tr::tensor({{1.F, -2.F}, {3.F, 0.5F}});
    const Tensor x = base * (own_number() + 1);
    const Tensor all = (all_numbers(members) + 1).reshape({-1, 1, 1}) * base;
    return {strategy().all_reduce(x),
            tr::sum(all, {.axis = 0}),
            strategy().all_reduce(x, Reduction::mean),
            tr::mean(all, {.axis = 0}),
            strategy().all_reduce(x, Reduction::min),
            tr::min(all, {.axis = 0}),
            strategy().all_reduce(x, Reduction::max),
            tr::max(all, {.axis = 0})};
  });
}

TEST(EveryoneReduces, EachRealDtypeAndNoElements) {
  expect_pairs([](int members) {
    std::vector<Tensor> pairs;
    for (const DType dtype : {DType::float16, DType::bfloat16, DType::float64, DType::int8,
                              DType::uint16, DType::int32, DType::int64}) {
      pairs.push_back(strategy().all_reduce(own_number(dtype)));
      pairs.push_back(tr::cast(tr::sum(all_numbers(members)), dtype));
    }
    pairs.push_back(strategy().all_reduce(tr::zeros({0, 3})));
    pairs.push_back(tr::zeros({0, 3}));
    return pairs;
  });
}

TEST(EveryoneGathers, ScalarsAndRowsOfAnyNumber) {
  expect_pairs([](int members) -> std::vector<Tensor> {
    // Member i has i rows, which are i.
    const Tensor rows = tr::ones({members, 2}) * own_number();
    const Tensor own = rows(all_numbers(members) < own_number());
    std::vector<float> expected;
    for (int i = 0; i < members; ++i)
      expected.insert(expected.end(), 2 * static_cast<std::size_t>(i), static_cast<float>(i));
    return {strategy().all_gather(own_number()),
            all_numbers(members),
            strategy().all_gather(own),
            Tensor::copy(expected, {expected.size() / 2, 2}),
            strategy().all_gather(tr::zeros({0, 2})),
            tr::zeros({0, 2})};
  });
}

TEST(EveryonePassesOn, EachDtypeOfPlainBytes) {
  expect_pairs([](int members) {
    std::vector<Tensor> pairs;
    for (const DType dtype : {DType::boolean, DType::uint8, DType::int16, DType::float16,
                              DType::uint64, DType::complex128}) {
      const Tensor own = tr::cast(own_number() + tr::tensor({0.F, 1.F, 0.F}), dtype);
      const Tensor all =
          tr::cast(all_numbers(members).reshape({-1, 1}) + tr::tensor({0.F, 1.F, 0.F}), dtype);
      pairs.insert(pairs.end(), {strategy().all_gather(own), tr::flatten(all),
                                 strategy().broadcast(own, members - 1), all(members - 1),
                                 strategy().broadcast(own), all(0)});
    }
    return pairs;
  });
}

TEST(EveryoneReduces, RandomShapesOneAfterTheOther) {
  std::mt19937 random(1);
  const int replicas = strategy().replica_count();
  for (int round = 0; round < 25; ++round) {
    std::vector<std::int64_t> sizes(random() % 4);
    for (std::int64_t& size : sizes) size = static_cast<std::int64_t>(random() % 5);
    tr::random::set_seed(round);
    sizes.insert(sizes.begin(), replicas);
    const Tensor all = tr::random::normal(tr::Shape(sizes));
    for (const Tensor& total : strategy().run([&] {
           strategy().barrier();
           return strategy().all_reduce(all(strategy().replica_index()));
         })) {
      EXPECT_TRUE(same(total, tr::sum(all, {.axis = 0}), 1e-6));
    }
  }
}

// Member i's loss is (i + 1) times its result, and its gradient that of all losses together.
TEST(EveryoneDifferentiates, TheCollectives) {
  expect_pairs([](int members) -> std::vector<Tensor> {
    const Tensor x = tr::ones({1}) * own_number();
    const auto gradient_of = [&](const std::function<Tensor(const Tensor&)>& collective) {
      tr::GradientTape tape;
      tape.watch(x);
      return tape.gradient(tr::sum(collective(x)) * (own_number() + 1), x);
    };
    const Tensor total = tr::sum(all_numbers(members) + 1) * tr::ones({1});
    return {gradient_of([](const Tensor& y) { return strategy().all_reduce(y); }),
            total,
            gradient_of([](const Tensor& y) { return strategy().all_reduce(y, Reduction::mean); }),
            total / members,
            gradient_of([&](const Tensor& y) {
              return strategy().all_gather(y) * (all_numbers(members) + 2);
            }),
            total * (own_number() + 2),
            gradient_of([](const Tensor& y) { return strategy().broadcast(y); }),
            tr::where(own_number() == 0, total, 0)};
  });
}

TEST(EveryoneAverages, SparseGradientsAndKeepsThemSparse) {
  const int replicas = strategy().replica_count();
  const auto results = strategy().run([&] {
    const Tensor indices =
        tr::stack({strategy().replica_index() + 1, strategy().replica_index() * 0});
    const tr::Gradient own(tr::ones({2, 1}), indices, tr::tensor(replicas + 2));
    const auto means = strategy().average_gradients({own, {}, own_number()});
    EXPECT_TRUE(means[0].is_sparse());
    EXPECT_FALSE(means[1].defined());
    return std::vector{means[0].dense(), means[2].dense()};
  });
  const Tensor expected =
      tr::concat({tr::ones({1, 1}), tr::ones({replicas, 1}) / replicas, tr::zeros({1, 1})});
  EXPECT_TRUE(same(results.back()[0], expected, 1e-6));
  EXPECT_TRUE(same(results.back()[1], tr::mean(all_numbers(replicas)), 1e-6));
}

TEST(EveryoneDraws, OtherRandomNumbers) {
  const tr::nn::Dropout dropout(0.5);
  static_cast<void>(dropout(tr::ones({1, 64})));
  const auto gathered = strategy().run([&] {
    return std::vector{strategy().all_gather(tr::random::uniform({1, 64})),
                       strategy().all_gather(dropout(tr::ones({1, 64}), {.training = true}))};
  });
  for (const Tensor& rows : gathered.front()) {
    for (int i = 1; i < strategy().replica_count(); ++i) EXPECT_FALSE(same(rows(i), rows(i - 1)));
  }
}

TEST(EveryoneSynchronizes, WithTheChief) {
  const tr::Variable number(own_number() + 5);
  const tr::Variable text(
      tr::tensor(std::string(static_cast<std::size_t>(strategy().worker_index()) + 1, 'a')),
      {.trainable = false});
  strategy().synchronize({number, text});
  EXPECT_EQ(number.read().item<float>(), 5);
  EXPECT_EQ(text.read().item<std::string>(), "a");
}

TEST(EveryoneRefuses, WhatACollectiveCannotTake) {
  EXPECT_ERROR(strategy().all_reduce(tr::tensor("a")), "all_reduce", "real numbers");
  EXPECT_ERROR(strategy().all_reduce(tr::tensor(1), Reduction::mean), "floats");
  EXPECT_ERROR(strategy().all_gather(tr::tensor("a")), "all_gather", "numbers or bools");
  EXPECT_ERROR(strategy().broadcast(tr::tensor(1), 64), "the root is 64");
}

}  // namespace
