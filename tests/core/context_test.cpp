// Devices, threads and the kernel cache of eager ops.

#include <tenrill/base/aligned_vector.h>
#include <tenrill/base/limits.h>
#include <tenrill/core/buffer.h>
#include <tenrill/core/runtime.h>
#include <tenrill/io/npy.h>

#include <set>
#include <thread>

#include "core/kernel_cache.h"
#include "graph/helpers.h"
#include "ownership/loan.h"

namespace {

using support::op;
using testing::ElementsAre;
using tr::DType;

class Configured : public testing::Environment {
  void SetUp() override {
    // Its kernels abort on inputs that the others refuse.
    setenv("TF_ENABLE_ONEDNN_OPTS", "1", 1);
    tr::configure({.eager = {.cpu_devices = 2}});
  }
};
const testing::Environment* const configured = testing::AddGlobalTestEnvironment(new Configured);

// Constants of an eighth of the cache each, all different. False if none of them cleared it.
bool overfill_cache() {
  static std::atomic<int> serial{0};
  const std::uint32_t before = tr::kernel_cache_clears();
  for (int i = 0; i < 9; ++i) {
    tr::Buffer<int> value({tr::limits::max_kernel_cache_bytes / 8 / sizeof(int)});
    value[0] = ++serial;
    op("Const", {}, {{"dtype", DType::int32}, {"value", std::move(value).freeze()}});
  }
  return tr::kernel_cache_clears() > before;
}

TEST(Devices, ScopesNestAndTensorsMoveBetweenThem) {
  EXPECT_THAT(tr::devices(), ElementsAre("/device:CPU:0", "/device:CPU:1"));
  const tr::Tensor x = tr::tensor({1.F, 2.F});
  {
    const tr::DeviceScope second("cpu:1");
    {
      const tr::DeviceScope first("CPU:0");
      EXPECT_EQ(op("Neg", {x}).device(), "/device:CPU:0");
    }
    EXPECT_EQ(op("Neg", {x}).device(), "/device:CPU:1");
    std::jthread([&] { EXPECT_EQ(op("Neg", {x}).device(), "/device:CPU:0"); }).join();
  }
  EXPECT_EQ(op("Neg", {x}).device(), "/device:CPU:0");

  const tr::Tensor there = tr::to_device(x, "cpu:1");
  EXPECT_EQ(there.device(), "/device:CPU:1");
  EXPECT_EQ(tr::to_device(there, "cpu").device(), "/device:CPU:0");
  EXPECT_THAT(op("AddV2", {there, x}).view<float>(), ElementsAre(2, 4));
  EXPECT_ERROR(tr::to_device(x, "gpu:63"), R"(no device "/device:GPU:63")", "/device:CPU:1");
}

TEST(Eager, ConvolutionsOfTheWrongRankAreRefusedBeforeTheKernel) {
  const auto zeros = [](const tr::Shape& shape) { return tr::Buffer<float>(shape).freeze(); };
  const tr::Attributes conv{{"strides", {1, 1, 1, 1}}, {"padding", "VALID"}};
  const tr::Tensor image = zeros({1, 8, 8, 3});
  const tr::Tensor filter = zeros({3, 3, 3, 4});
  EXPECT_EQ(op("Conv2D", {image, filter}, conv).shape(), tr::Shape({1, 6, 6, 4}));
  EXPECT_ERROR(op("Conv2D", {zeros({8, 8}), filter}, conv),
               R"("input" is float32[8,8]; expected rank 4)");
  EXPECT_ERROR(op("Conv2D", {image, zeros({})}, conv), R"("filter")");
  EXPECT_ERROR(op("Conv2D", {filter, image}, conv), "Conv2D");
}

TEST(Graphs, AConvolutionChecksARankThatOnlyTheRunTells) {
  const tr::Graph graph;
  const tr::Tensor x = graph.placeholder(DType::float32);
  const tr::Tensor y = graph
                           .add("Conv2D", {x, tr::Buffer<float>({3, 3, 3, 4}).freeze()},
                                {{"strides", {1, 1, 1, 1}}, {"padding", "VALID"}})
                           .output();
  const tr::Session session(graph);
  const tr::Tensor image = tr::Buffer<float>({1, 8, 8, 3}).freeze();
  const tr::Tensor flat = image.reshape({8, 24});
  EXPECT_EQ(session.run({{x, image}}, {y})[0].shape(), tr::Shape({1, 6, 6, 4}));
  EXPECT_ERROR(session.run({{x, flat}}, {y}), "[8,24]", "[?,?,?,?]");
  EXPECT_ERROR(tr::Function::from_graph("convolve", {x}, {y})({flat}), "[8,24]");
}

TEST(Eager, AnOpLetsGoOfItsInputsWhetherItFailsOrNot) {
  const tr::AlignedVector<float> values{1, 2};
  int released = 0;
  const auto lend = [&] { return tr::Tensor::borrow(std::span(values), {2}, [&] { ++released; }); };
  op("AddV2", {lend(), tr::tensor(1.F)});
  EXPECT_EQ(released, 1);
  EXPECT_ERROR(op("AddV2", {lend(), tr::tensor({1.F, 2.F, 3.F})}), "shapes");
  EXPECT_EQ(released, 2);
}

TEST(Eager, UnnamedVariablesAreDistinct) {
  const tr::Tensor a = support::new_variable();
  const tr::Tensor b = support::new_variable();
  tr::dispatch("AssignVariableOp", {a, tr::tensor(1.F)});
  tr::dispatch("AssignVariableOp", {b, tr::tensor(2.F)});
  EXPECT_EQ(support::read(a).item<float>(), 1);
  EXPECT_ERROR(op("VariableV2", {}, {{"dtype", DType::float32}, {"shape", tr::Shape()}}),
               "in a graph");
}

TEST(Eager, TakesEmptyListsWhereTheOpDoes) {
  const tr::Attributes format{{"template", "none"}};
  EXPECT_EQ(op("StringFormat", {std::vector<tr::Tensor>()}, format).item<std::string>(), "none");
  // A ragged tensor with no ragged axis has no splits, whose dtype is then the default.
  const tr::Tensor encoded =
      op("RaggedTensorToVariant", {std::vector<tr::Tensor>(), tr::tensor({1, 2})},
         {{"batched_input", false}});
  const tr::Attributes flat{
      {"input_ragged_rank", 0}, {"output_ragged_rank", 0}, {"Tvalues", DType::int32}};
  EXPECT_THAT(op("RaggedTensorFromVariant", {encoded}, flat).view<int>(), ElementsAre(1, 2));
}

TEST(Eager, AnOpThatOneDnnReplacesLetsGoOfItsInputs) {
  for (int round = 0; round < 3; ++round) {
    support::Loan loan(64 * 64);
    {
      const tr::Tensor x = loan.lend({64, 64});
      EXPECT_EQ(op("MatMul", {x, x}).shape(), x.shape());
      op("Conv2D", {x.reshape({1, 64, 64, 1}), x.reshape({64, 64, 1, 1})},
         {{"strides", {1, 1, 1, 1}}, {"padding", "VALID"}});
    }
    EXPECT_EQ(loan.releases(), 1);
  }
}

TEST(Eager, AnOpThatRunsAgainTakesNothingFromItsLastRun) {
  for (int round = 0; round < 3; ++round) {
    EXPECT_EQ(op("AddN", {std::vector{tr::tensor(1), tr::tensor(2)}}).item<int>(), 3);
    EXPECT_EQ(op("AddN", {std::vector{tr::tensor(1.5), tr::tensor(2.0)}}).item<double>(), 3.5);
    EXPECT_EQ(op("AddN", {std::vector(3, tr::tensor(2))}).item<int>(), 6);
    EXPECT_ERROR(op("AddN", {std::vector{tr::tensor(1), tr::tensor({1, 2})}}), "shape");
    EXPECT_EQ(op("LeakyRelu", {tr::tensor(-1.F)}, {{"alpha", 0.5}}).item<float>(), -0.5F);
    EXPECT_EQ(op("LeakyRelu", {tr::tensor(-1.F)}).item<float>(), -0.2F);
  }
}

TEST(Eager, OpsRunAndFailOnManyThreadsWhileTheCacheIsCleared) {
  std::vector<std::jthread> threads;
  threads.reserve(5);
  threads.emplace_back([] {
    while (!overfill_cache()) {
    }
  });
  for (int id = 0; id < 4; ++id) {
    threads.emplace_back([id] {
      for (int i = 0; i < 1500; ++i) {
        const auto alpha = static_cast<float>((10'000 * id) + i);
        ASSERT_EQ(op("LeakyRelu", {tr::tensor(-1.F)}, {{"alpha", alpha}}).item<float>(), -alpha);
        if (i % 100 != 0) continue;
        EXPECT_ERROR(op("AddV2", {tr::tensor({1, 2}), tr::tensor({1, 2, 3})}), "shapes");
      }
    });
  }
}

TEST(KernelCache, ASeededOpGivesPythonsNumbersAndNeverRepeatsThem) {
  ASSERT_TRUE(overfill_cache());
  const auto draw = [] {
    return op("RandomUniform", {tr::tensor({4})},
              {{"dtype", DType::float32}, {"seed", 5}, {"seed2", 6}})
        .to_vector<float>();
  };
  const auto python = tr::load_npy(support::reference_path("graphs/draws.npy")).to_vector<float>();
  std::set<std::vector<float>> seen;
  for (const auto first : {python.begin(), python.begin() + 4}) {
    seen.emplace(first, first + 4);
    EXPECT_EQ(draw(), std::vector(first, first + 4));
  }
  for (int round = 0; round < 3; ++round) {
    ASSERT_TRUE(overfill_cache());
    EXPECT_TRUE(seen.insert(draw()).second);
  }
}

TEST(KernelCache, IsKeptWhileAFunctionWithASeededOpLives) {
  {
    const tr::Graph graph;
    const tr::Attributes seeded{{"dtype", DType::float64}, {"seed", 1}};
    const tr::Tensor number = graph.add("RandomUniform", {tr::tensor({1})}, seeded).output();
    const tr::Function draw = tr::Function::from_graph("draw", {}, {number});
    const auto first = draw()[0].item<double>();
    EXPECT_FALSE(overfill_cache());
    EXPECT_NE(draw()[0].item<double>(), first);
  }
  EXPECT_TRUE(overfill_cache());
}

TEST(KernelCache, AnUnnamedTableSurvivesAClear) {
  const tr::Tensor table =
      op("MutableHashTableV2", {}, {{"key_dtype", DType::int64}, {"value_dtype", DType::int64}});
  tr::dispatch("LookupTableInsertV2", {table, tr::tensor(1L), tr::tensor(7L)});
  ASSERT_TRUE(overfill_cache());
  EXPECT_EQ(op("LookupTableFindV2", {table, tr::tensor(1L), tr::tensor(0L)}).item<long>(), 7);
}

TEST(KernelCache, AnOpThatBlocksDoesNotStopOthers) {
  const tr::Attributes floats{{"component_types", {DType::float32}}};
  const tr::Tensor queue = op("FIFOQueueV2", {}, floats);
  const std::jthread waiting(
      [&] { EXPECT_EQ(op("QueueDequeueV2", {queue}, floats).item<float>(), 4); });
  while (overfill_cache()) {
  }
  tr::dispatch("QueueEnqueueV2", {queue, std::vector{tr::tensor(4.F)}});
}

}  // namespace
