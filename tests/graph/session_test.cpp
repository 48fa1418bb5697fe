#include <tenrill/base/aligned_vector.h>

#include "graph/helpers.h"

namespace {

using namespace std::literals;
using support::op;
using testing::ElementsAre;
using Sessions = support::Building;

TEST_F(Sessions, FeedAndFetchByTensorOrByName) {
  const tr::Tensor x = input("x", {-1});
  const tr::Tensor doubled = tr::named(op("AddV2", {x, x}), "doubled");
  const tr::Tensor y = op("Neg", {doubled});
  const tr::Session session(graph);
  const auto results = session.run({{x, tr::tensor({1.F, 2.F})}}, {y, "doubled:0", x, y});
  ASSERT_EQ(results.size(), 4);
  EXPECT_THAT(results[0].view<float>(), ElementsAre(-2, -4));
  EXPECT_THAT(results[1].view<float>(), ElementsAre(2, 4));
  EXPECT_THAT(results[2].view<float>(), ElementsAre(1, 2));
  EXPECT_THAT(results[3].view<float>(), ElementsAre(-2, -4));
  EXPECT_EQ(session.run({{"doubled", tr::tensor({7.F})}}, {y})[0].item<float>(), -7);
  EXPECT_TRUE(session.run({}, {}).empty());
}

TEST_F(Sessions, RefuseFeedsThatTensorFlowWouldAcceptOrCrashOn) {
  const tr::Tensor x = input("x", {2});
  const tr::Tensor y = op("Neg", {x});
  const tr::Tensor pair = tr::tensor({1.F, 2.F});
  const tr::Session session(graph);
  EXPECT_ERROR(session.run({{x, tr::tensor({1.F})}}, {y}),
               R"(Session::run: input "x:0" is float32[1]; expected float32[2].)");
  EXPECT_ERROR(session.run({{x, tr::tensor({1, 2})}}, {y}), "is int32[2]");
  EXPECT_ERROR(session.run({{x, tr::Tensor()}}, {y}), "undefined");
  EXPECT_ERROR(session.run({{x, y}}, {y}), "symbolic");
  EXPECT_ERROR(session.run({{x, pair}, {"x", pair}}, {x}), R"("x:0" is fed twice)");
  EXPECT_ERROR(session.run({}, {y}), "feed a value");
  EXPECT_ERROR(session.run({}, {pair}), "is eager");
  const tr::Tensor handle = session.run({}, {support::new_variable()})[0];
  EXPECT_ERROR(session.run({{graph.placeholder(tr::DType::resource), handle}}, {y}), "a resource");
  EXPECT_ERROR(session.run({}, {"x:1"}), "no tensor");
  EXPECT_ERROR(session.run({}, {}, {std::optional<tr::Operation>()}), "ran eagerly");
}

TEST_F(Sessions, PassStringsOfAnyLengthAndNumber) {
  const tr::Tensor x = graph.placeholder(tr::DType::string);
  const tr::Tensor y = op("StringJoin", {std::vector{x}});
  const tr::Session session(graph);
  for (const tr::Tensor& text :
       {tr::tensor({{""s, "a\0b"s}, {std::string(5000, 'z'), "é"s}}), tr::tensor("one"),
        tr::Tensor::copy(std::span<const std::string_view>(), {0, 2})}) {
    EXPECT_TRUE(support::same(session.run({{x, text}}, {y})[0], text));
  }
}

TEST_F(Sessions, ReportTheCodeAndTheNodeOfAFailureAndGoOn) {
  const tr::Tensor x = input("x");
  const tr::Tensor y = graph.add("CheckNumerics", {x}, {{"message", "mine"}}, "check").output();
  const tr::Session session(graph);
  const auto run = [&](float value) { return session.run({{x, tr::tensor(value)}}, {y})[0]; };
  constexpr float infinity = std::numeric_limits<float>::infinity();
  EXPECT_ERROR(run(infinity), "Session::run", "mine", "check");
  EXPECT_ERROR_CODE(run(infinity), invalid_argument);
  const tr::Tensor unset =
      op("VariableV2", {}, {{"dtype", tr::DType::int32}, {"shape", tr::Shape()}});
  EXPECT_ERROR_CODE(session.run({}, {op("Neg", {unset})}), failed_precondition);
  EXPECT_EQ(run(2).item<float>(), 2);
}

TEST_F(Sessions, SeeNewNodesAndKeepTheirOwnVariables) {
  const tr::Session first(graph);
  const tr::Session second(graph);
  const tr::Tensor x = input("x", {2});
  EXPECT_EQ(first.run({{x, tr::tensor({1.F, 1.F})}}, {op("Neg", {x})})[0].size(), 2);

  const tr::Tensor variable = support::new_variable();
  const tr::Tensor other = support::new_variable();
  const tr::Operation set = graph.add("AssignVariableOp", {variable, x});
  const tr::Operation set_other = graph.add("AssignVariableOp", {other, op("Neg", {x})});
  tr::AlignedVector<float> values{3, 4};
  first.run({{x, tr::Tensor::borrow(std::span(values), {2}, nullptr)}}, {}, {set, set_other});
  values[0] = 5;
  second.run({{x, tr::tensor(values)}}, {}, {"AssignVariableOp"});
  EXPECT_THAT(first.run({}, {support::read(variable)})[0].view<float>(), ElementsAre(3, 4));
  EXPECT_THAT(second.run({}, {support::read(variable)})[0].view<float>(), ElementsAre(5, 4));
}

TEST_F(Sessions, FollowControlDependencies) {
  const tr::Tensor variable = support::new_variable();
  const tr::ControlDependencies set({graph.add("AssignVariableOp", {variable, tr::tensor(1.F)})});
  const tr::ControlDependencies add(
      {graph.add("AssignAddVariableOp", {variable, tr::tensor(2.F)})});
  EXPECT_EQ(tr::Session(graph).run({}, {support::read(variable)})[0].item<float>(), 3);
}

TEST_F(Sessions, RunTensorFlow1Variables) {
  const tr::Tensor variable =
      op("VariableV2", {}, {{"dtype", tr::DType::int32}, {"shape", tr::Shape()}});
  EXPECT_EQ(variable.dtype(), tr::DType::int32);
  const tr::Session session(graph);
  session.run({}, {}, {op("Assign", {variable, tr::tensor(1)})});
  const tr::Tensor before = session.run({}, {variable})[0];
  EXPECT_EQ(session.run({}, {op("AssignAdd", {variable, tr::tensor(2)})})[0].item<int>(), 3);
  EXPECT_EQ(before.item<int>(), 1);
}

TEST_F(Sessions, TimeOut) {
  const tr::Attributes floats{{"component_types", {tr::DType::float32}}};
  const tr::Tensor never = op("QueueDequeueV2", {op("FIFOQueueV2", {}, floats)}, floats);
  EXPECT_ERROR(tr::Session(graph, {.timeout = 20ms}).run({}, {never}), "timeout of 20 ms");
  EXPECT_ERROR_CODE(tr::Session(graph).run({}, {never}, {}, {.timeout = 10ms}), deadline_exceeded);
}

TEST_F(Sessions, ReportWhereAndWhenEachNodeRan) {
  const tr::Tensor x = input("x");
  const tr::Tensor y = op("Sin", {x});
  const tr::DeviceScope second("cpu:1");
  const tr::Tensor z = op("Exp", {y});
  const tr::Session session(graph, {.cpu_devices = 2});
  EXPECT_THAT(session.devices(), ElementsAre("/device:CPU:0", "/device:CPU:1"));

  tr::RunMetadata metadata;
  EXPECT_EQ(session.run({{x, tr::tensor(0.F)}}, {z}, {}, {.metadata = &metadata})[0].item<float>(),
            1);
  std::vector<std::string> ran;
  for (const tr::NodeTiming& node : metadata.nodes) {
    if (node.name != "Sin" && node.name != "Exp") continue;
    ran.push_back(node.name + node.device);
    EXPECT_GT(node.duration.count(), 0);
  }
  EXPECT_THAT(ran, ElementsAre("Sin/device:CPU:0", "Exp/device:CPU:1"));
  EXPECT_EQ(metadata.partition_graphs.size(), 2);
  EXPECT_THAT(metadata.serialized, testing::HasSubstr(metadata.partition_graphs.at(0)));
  EXPECT_ERROR(tr::Session(graph, {.allow_soft_placement = false}).run({{x, tr::tensor(0.F)}}, {z}),
               "CPU:1");
}

}  // namespace
