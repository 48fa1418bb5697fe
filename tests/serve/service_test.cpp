// Asynchronous calls, batching and swapping.

#include <tenrill/tenrill.h>

#include <atomic>
#include <thread>

#include "serve/call_runs.h"
#include "serve/cases.h"

namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

tr::Model version(int number) {
  return tr::Model::load(support::optimizer_model("served-" + std::to_string(number)));
}

tr::TensorMap row(float value) { return {{"x", tr::tensor({{value}})}}; }

float value_of(std::future<tr::TensorMap>& answer) { return answer.get().only().item<float>(); }

// With so long a wait, only a full batch runs.
tr::ServiceOptions batches_of(std::size_t rows) { return {.max_batch = rows, .max_wait = 1h}; }

TEST(Service, JoinsRequestsAndGivesEachItsRows) {
  const tr::Service service(version(2), batches_of(4));
  constexpr int rounds = 6;  // more than are checked request by request
  for (int round = 0; round < rounds; ++round) {
    const auto n = static_cast<float>(round);
    auto first = service.submit(row(n));
    auto second = service.submit({{"x", tr::tensor({{10.F}, {20.F}})}});
    auto third = service.submit(row(n + 30));
    EXPECT_EQ(value_of(first), 2 * n);
    EXPECT_TRUE(support::same(second.get().only(), tr::tensor({{20.F}, {40.F}})));
    EXPECT_EQ(value_of(third), (2 * n) + 60);
  }
  EXPECT_EQ(service.stats().requests, 3 * rounds);
  EXPECT_EQ(service.stats().batches, rounds);
  EXPECT_EQ(service.stats().why_batching_stopped, "");
}

TEST(Service, RunsWhatDoesNotFillOrFitABatch) {
  const tr::Service service(version(2), {.max_batch = 3, .max_wait = 1ms});
  auto narrow = service.submit(row(1));
  auto wide = service.submit({{"x", tr::tensor({{1.F, 2.F}})}});
  auto tall = service.submit({{"x", tr::ones({5, 1})}});
  auto empty = service.submit({{"x", tr::ones({0, 1})}});
  EXPECT_EQ(value_of(narrow), 2);
  EXPECT_THAT(wide.get().only().view<float>(), ElementsAre(2, 4));
  EXPECT_THAT(tall.get().only().view<float>(), ElementsAre(2, 2, 2, 2, 2));
  EXPECT_EQ(empty.get().only().shape(), tr::Shape({0, 1}));
}

TEST(Service, OneBadRequestFailsAlone) {
  const tr::Service service(version(1), batches_of(3));
  auto before = service.submit(row(1));
  EXPECT_ERROR(service.submit({{"x", tr::tensor({1.F})}}), "expected float32[?,?]");
  auto bad = service.submit(row(-1));
  auto after = service.submit(row(3));
  EXPECT_EQ(value_of(before), 1);
  EXPECT_ERROR(bad.get(), "x is negative");
  EXPECT_EQ(value_of(after), 3);
}

TEST(Service, RefusesWhenItsQueueIsFull) {
  const tr::Model model = tr::Model::load(support::model_path("assorted/model"));
  const tr::Service service(model.signature("count"), {.max_queue = 2, .threads = 1});
  std::vector<std::future<tr::TensorMap>> answers;
  const auto flood = [&] {
    while (answers.size() < 100'000)
      answers.push_back(service.submit({{"n", tr::tensor(std::int64_t{5000})}}));
  };
  EXPECT_ERROR_CODE(flood(), resource_exhausted);
  EXPECT_EQ(service.stats().refused, 1);
  for (auto& answer : answers) EXPECT_EQ(answer.get().only().item<std::int64_t>(), 5000);
}

TEST(Service, AnswersWhatIsWaitingBeforeItStops) {
  std::future<tr::TensorMap> answer = tr::Service(version(2), batches_of(8)).submit(row(4));
  EXPECT_EQ(value_of(answer), 8);
}

TEST(Service, StopsJoiningRowsThatTheModelMixes) {
  const tr::Service service(version(1).signature("centre"), batches_of(2));
  auto first = service.submit(row(1));
  auto second = service.submit(row(5));
  EXPECT_EQ(value_of(first), 0);
  EXPECT_EQ(value_of(second), 0);
  EXPECT_THAT(service.stats().why_batching_stopped, HasSubstr("output \"y\""));
}

TEST(Service, RefusesToBatchWhatCannotBe) {
  const tr::Model counter = tr::Model::load(support::model_path("counter/model"));
  EXPECT_ERROR(tr::Service(counter.signature("add"), batches_of(2)), "stateful");
  EXPECT_ERROR(tr::Service(version(1).signature("fixed"), batches_of(2)), "float32[1,1]");
  EXPECT_ERROR(tr::Service(version(1), batches_of(0)), "max_batch is 0");
}

TEST(Service, RunsAStatefulModelsRequestsInOrder) {
  const tr::Model counter = tr::Model::load(support::model_path("counter/model"));
  const tr::Service service(counter.signature("add"), {.threads = 4});
  std::vector<std::future<tr::TensorMap>> answers(200);
  for (auto& answer : answers) answer = service.submit({{"x", tr::ones({2})}});
  for (float total = 1; auto& answer : answers)
    EXPECT_EQ(answer.get().only().view<float>()[0], ++total);
}

TEST(Service, RefusesAModelThatItsClientsCouldNotUse) {
  tr::Service service(tr::Model::load(support::optimizer_model("dense")));
  EXPECT_ERROR(service.swap_model(version(1).signature("centre")), "float32[?,200]");
  EXPECT_ERROR(service.swap_model(version(1).signature("renamed")), "y: float32[?,3]");
}

TEST(Service, SwapsWithoutCallingTheModel) {
  tr::Service service(version(1));
  service.swap_model(version(1).signature("doubling"));  // which would never end on zeros
  EXPECT_EQ(service(row(0.375F)).only().item<float>(), 1.5);
}

TEST(Service, LosesNoCallWhileItsModelIsSwapped) {
  tr::Service service(version(1), {.max_batch = 4, .max_wait = 200us});
  std::atomic<bool> is_swapping = true;
  std::atomic<std::size_t> calls = 0;
  const auto client = [&](float x) {
    do {
      EXPECT_THAT(service(row(x)).only().item<float>(), testing::AnyOf(x, 2 * x));
      ++calls;
    } while (is_swapping);
  };
  {
    std::vector<std::jthread> clients;
    for (const float x : {1.F, 3.F, 5.F, 7.F, 9.F}) clients.emplace_back(client, x);
    for (const int number : {2, 1, 2}) service.swap_model(version(number));
    is_swapping = false;
  }
  EXPECT_EQ(service.stats().requests, calls);
  EXPECT_ERROR(service.swap_model(tr::Model::load(support::model_path("tables/model"))), "word");
  EXPECT_EQ(service(row(1)).only().item<float>(), 2);
}

}  // namespace
