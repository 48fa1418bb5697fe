// Building a graph, and reading it back.

#include <tenrill/base/aligned_vector.h>
#include <tenrill/core/print.h>
#include <tenrill/io/npy.h>

#include <set>
#include <thread>

#include "graph/helpers.h"

namespace {

using namespace std::literals;
using support::Building;
using support::names;
using support::op;
using testing::ElementsAre;
using testing::HasSubstr;
using tr::DType;

TEST_F(Building, OpsGiveSymbolicTensorsWithStaticShapes) {
  const tr::Tensor x = input("x", {-1, 3});
  const tr::Tensor y = op("MatMul", {x, tr::tensor({{1.F, 2.F}, {3.F, 4.F}, {5.F, 6.F}})});
  EXPECT_TRUE(y.is_symbolic());
  EXPECT_EQ(y.shape(), tr::Shape({-1, 2}));
  EXPECT_EQ(to_string(y), R"(<symbolic float32[?,2] "MatMul:0">)");
  EXPECT_EQ(y.reshape({2, -1}).bitcast(DType::uint8).shape(), tr::Shape({2, -1, 4}));
  EXPECT_FALSE(graph.placeholder(DType::string).shape().has_rank());
  EXPECT_ERROR(y.size(), "has no size");
  EXPECT_ERROR(y.view<float>(), R"("MatMul:0" is a symbolic tensor)", "Session");
  EXPECT_ERROR(y.item<float>(), "symbolic");
  EXPECT_ERROR(y.bytes(), "symbolic");
  EXPECT_ERROR(tr::Tensor(y).thaw<float>(), "symbolic");
}

TEST_F(Building, AShapeIsNarrowedByAnOpThatAlsoChecksIt) {
  const auto narrow = [](const tr::Tensor& x, const tr::Shape& shape) {
    return op("EnsureShape", {x}, {{"shape", shape}});
  };
  const tr::Tensor x = graph.placeholder(DType::int32);
  const tr::Tensor y = narrow(narrow(x, {2, -1}), {-1, 1});
  EXPECT_EQ(y.shape(), tr::Shape({2, 1}));
  EXPECT_EQ(narrow(x, {}).rank(), 0);
  EXPECT_ERROR(narrow(y, {3, 1}), "3 and 2");
  EXPECT_ERROR(tr::Session(graph).run({{x, tr::tensor({{1}})}}, {y}), "not compatible");
}

TEST_F(Building, ARefusedOpLeavesNoNodeAndTakesNoName) {
  const tr::Tensor x = input("x", {2, 3});
  EXPECT_ERROR(op("MatMul", {x, x}), "MatMul", "3 and 2");
  EXPECT_ERROR(op("AddV2", {x, graph.placeholder(DType::int32)}), "AddV2", "int32");
  EXPECT_ERROR(op("Cast", {x}), "DstT");
  EXPECT_ERROR(op("Cast", {x}, {{"DstT", 1}}), "DstT");
  EXPECT_ERROR(op("Neg", {x}, {{"axis", 1}}), R"(no attribute "axis")");
  EXPECT_ERROR(op("AddN", {std::vector<tr::Tensor>()}), "empty list");
  EXPECT_ERROR(op("Unpack", {x}, {{"num", 1 << 30}}), R"(attribute "num")");
  EXPECT_ERROR(input("bad", {-2}), "-2");
  for (const char* name : {"a b", "_a", "a:0", "é"})
    EXPECT_ERROR(input(name), name, "cannot be a name");
  op("MatMul", {x, x}, {{"transpose_b", true}});
  EXPECT_THAT(names(graph.operations()), ElementsAre("x", "Placeholder", "MatMul"));
}

TEST_F(Building, NamesAreMadeUniqueAsInPython) {
  tr::Tensor a;
  {
    const tr::NameScope layer("layer");
    a = input("a");
    op("Neg", {a});
    graph.add("Neg", {a}, {}, "Neg_2");
    op("Neg", {a});
    op("Neg", {a});
  }
  {
    const tr::NameScope layer("layer");
    const tr::NameScope inner("inner");
    op("Neg", {a});
  }
  {
    const tr::NameScope elsewhere("elsewhere");
    const tr::NameScope again("layer/");
    op("Neg", {a});
  }
  EXPECT_EQ(graph_name(tr::named(a, "layer")), "layer_2:0");
  EXPECT_EQ(names(graph.operations()),
            tr::load_npy(support::reference_path("graphs/names.npy")).to_vector<std::string>());
}

TEST_F(Building, AnOperationKnowsItsNeighbours) {
  const tr::Tensor x = input("x", {4});
  const tr::Operation split = graph.add("Split", {tr::tensor(0), x}, {{"num_split", 2}}, "split");
  const tr::Operation sum = graph.add("AddN", {std::vector{split.output(1), split.output(1)}});
  const tr::Operation negated = graph.add("Neg", {split.output(1)});

  EXPECT_EQ(split.type(), "Split");
  EXPECT_EQ(split.graph(), graph);
  EXPECT_EQ(split.input(0).dtype(), DType::int32);
  EXPECT_EQ(producer(split.inputs().at(1)), producer(x));
  EXPECT_EQ(split.outputs().size(), 2);
  EXPECT_EQ(output_index(sum.input(0)), 1);
  EXPECT_TRUE(consumers(split.output(0)).empty());
  const std::vector<tr::Consumer> uses = consumers(graph.tensor("split:1"));
  ASSERT_EQ(uses.size(), 3);
  EXPECT_EQ(uses[1].operation, sum);
  EXPECT_EQ(uses[1].input, 1);
  EXPECT_EQ(uses[2].operation, negated);

  EXPECT_EQ(graph.operation("split"), split);
  EXPECT_EQ(graph.find("splat"), std::nullopt);
  EXPECT_ERROR(graph.operation("a/Split"), R"(Similar names: "split")");
  EXPECT_ERROR(graph.tensor("split:2"), "no tensor");
  EXPECT_ERROR(split.output(2), "no output 2: it has 2");
  EXPECT_ERROR(split.input(2), "no input 2");
  EXPECT_ERROR(x.shape()[1], "no axis 1");
  EXPECT_ERROR(producer(tr::tensor(1)), "is eager");
}

TEST_F(Building, InputsAndOutputsGoByTheirOpsNamesForThem) {
  const tr::Tensor x = input("x", {4});
  const tr::Operation joined = graph.add("ConcatV2", {std::vector{x, x, x}, tr::tensor(0)});
  EXPECT_EQ(joined.inputs("values").size(), 3);
  ASSERT_EQ(joined.inputs("axis").size(), 1);
  EXPECT_EQ(joined.inputs("axis")[0].dtype(), DType::int32);
  EXPECT_EQ(graph.add("Unpack", {x}, {{"num", 4}}).outputs("output").size(), 4);
  const tr::Operation top = graph.add("TopKV2", {x, tr::tensor(2)});
  EXPECT_EQ(graph_name(top.outputs("indices").at(0)), "TopKV2:1");
  EXPECT_TRUE(graph.add("StringFormat", {std::vector<tr::Tensor>()}, {{"template", ""}})
                  .inputs("inputs")
                  .empty());
  const tr::Function same = tr::Function::from_graph("same", {x}, {x}, {.output_names = {"y"}});
  EXPECT_EQ(producer(same({x})[0]).outputs("y").size(), 1);
  EXPECT_ERROR(top.outputs("index"), R"(no output "index". It has: "values", "indices")");
  EXPECT_ERROR(producer(x).inputs("x"), R"(no input "x". It has: none)");
}

TEST_F(Building, AGraphDefHoldsEachNodeDefInOrder) {
  graph.add("Neg", {input("x")});
  const std::string bytes = graph.to_graph_def();
  // Attributes are a map, whose order is not fixed, and follow the name, op and inputs.
  const std::size_t first = bytes.find("\x0a\x01x\x12\x0bPlaceholder");
  const std::size_t second = bytes.find(graph.operation("Neg").to_node_def());
  EXPECT_LT(first, second);
  EXPECT_NE(second, bytes.npos);
}

TEST_F(Building, ControlDependenciesAddUp) {
  const tr::Operation first = graph.add("NoOp", {}, {}, "first");
  const tr::Operation second = graph.add("NoOp", {}, {}, "second");
  {
    const tr::ControlDependencies outer({second});
    const tr::ControlDependencies inner({first, second});
    tr::dispatch("NoOp", {});
  }
  const tr::Operation last = tr::last_operation().value();
  EXPECT_THAT(names(last.control_inputs()), ElementsAre("first", "second"));
  EXPECT_THAT(first.control_outputs(), ElementsAre(last));
  EXPECT_TRUE(first.control_inputs().empty());
  EXPECT_TRUE(graph.add("NoOp", {}).control_inputs().empty());
}

TEST_F(Building, DevicesAndColocation) {
  const tr::Tensor anywhere = input("anywhere");
  const tr::DeviceScope gpu("gpu:3");
  const tr::Operation there = producer(input("there"));
  const tr::DeviceScope worker("/job:worker/task:1");
  EXPECT_EQ(op("Neg", {anywhere}).device(), "/job:worker/task:1");
  const tr::ColocationScope beside(there);
  const tr::Operation follower = graph.add("Neg", {anywhere});
  EXPECT_EQ(anywhere.device(), "");
  EXPECT_EQ(follower.device(), "/device:GPU:3");
  EXPECT_THAT(follower.attribute("_class").as_list<std::string>(), ElementsAre("loc:@there"));
}

TEST_F(Building, ColocationsAddUpFromScopesAndTheAttribute) {
  const auto groups = [&](const tr::Attributes& attributes) {
    return graph.add("NoOp", {}, attributes).attribute("_class").as_list<std::string>();
  };
  const tr::Operation a = producer(input("a"));
  const tr::Operation b = producer(input("b"));
  EXPECT_THAT(groups({{"_class", {"loc:@b"}}}), ElementsAre("loc:@b"));
  EXPECT_ERROR(groups({{"_class", std::vector<std::string>()}}), R"(no attribute "_class")");
  const tr::ColocationScope beside_a(a);
  EXPECT_THAT(groups({{"_class", {"loc:@b"}}}), ElementsAre("loc:@a", "loc:@b"));
  const tr::ColocationScope beside_b(b);
  EXPECT_THAT(groups({}), ElementsAre("loc:@a", "loc:@b"));
}

TEST_F(Building, AttributesOfEveryKindReadBack) {
  const tr::Tensor text = tr::tensor({{"a\0b"s, ""s}});
  const tr::Operation node = graph.add("NoOp", {},
                                       {{"_int", -3},
                                        {"_float", 0.5},
                                        {"_bool", false},
                                        {"_string", "a\0b"s},
                                        {"_dtype", DType::int8},
                                        {"_shape", tr::Shape{-1, 2}},
                                        {"_tensor", text},
                                        {"_ints", {1, -2}},
                                        {"_floats", {0.25}},
                                        {"_bools", {true, false}},
                                        {"_strings", {"", "é"}},
                                        {"_dtypes", {DType::string}},
                                        {"_shapes", {tr::Shape(), tr::Shape::unknown_rank()}},
                                        {"_tensors", {tr::tensor(1.5)}},
                                        {"_none", std::vector<int>()}});
  EXPECT_EQ(node.attributes().size(), 15);
  EXPECT_EQ(node.attribute("_int").as<std::int64_t>(), -3);
  EXPECT_EQ(node.attribute("_float").as<float>(), 0.5);
  EXPECT_FALSE(node.attribute("_bool").as<bool>());
  EXPECT_EQ(node.attribute("_string").as<std::string>(), "a\0b"s);
  EXPECT_EQ(node.attribute("_dtype").as<DType>(), DType::int8);
  EXPECT_EQ(node.attribute("_shape").as<tr::Shape>(), tr::Shape({-1, 2}));
  EXPECT_TRUE(support::same(node.attribute("_tensor").as<tr::Tensor>(), text));
  EXPECT_THAT(node.attribute("_ints").as_list<std::int64_t>(), ElementsAre(1, -2));
  EXPECT_THAT(node.attribute("_floats").as_list<float>(), ElementsAre(0.25));
  EXPECT_THAT(node.attribute("_bools").as_list<bool>(), ElementsAre(true, false));
  EXPECT_THAT(node.attribute("_strings").as_list<std::string>(), ElementsAre("", "é"));
  EXPECT_THAT(node.attribute("_dtypes").as_list<DType>(), ElementsAre(DType::string));
  EXPECT_THAT(node.attribute("_shapes").as_list<tr::Shape>(),
              ElementsAre(tr::Shape(), tr::Shape::unknown_rank()));
  EXPECT_EQ(node.attribute("_tensors").as_list<tr::Tensor>().at(0).item<double>(), 1.5);
  EXPECT_TRUE(node.attribute("_none").as_list<float>().empty());

  EXPECT_EQ(node.attribute("_ints").kind(), tr::AttributeKind::integer);
  EXPECT_TRUE(node.attribute("_none").is_list());
  // AttrValue { type: DT_INT8 }
  EXPECT_EQ(node.attribute("_dtype").serialized(), "\x30\x06");
  EXPECT_EQ(tr::Attribute::from_serialized("\x30\x06"), tr::Attribute(DType::int8));
  EXPECT_ERROR(tr::Attribute::from_serialized("\x30"), "from_serialized");
  EXPECT_ERROR(node.attribute("_ints").as<std::int64_t>(), "a list of int");
  EXPECT_ERROR(node.attribute("_ints").as_list<float>(), "a list of int");
  EXPECT_ERROR(node.attribute("int"), R"(no attribute "int")", "_bool");
}

TEST_F(Building, InferredAndDefaultAttributesAreThere) {
  const tr::Tensor x = input("x", {2, 2});
  const tr::Operation product = graph.add("MatMul", {x, x});
  EXPECT_EQ(product.attribute("T").as<DType>(), DType::float32);
  EXPECT_FALSE(product.attribute("transpose_a").as<bool>());
  EXPECT_THAT(product.to_node_def(), testing::StartsWith("\x0a\x06MatMul\x12\x06MatMul\x1a\x01x"));
}

TEST_F(Building, AConstantIsACopy) {
  tr::AlignedVector<float> values{1, 2};
  bool released = false;
  const tr::Tensor y =
      op("Neg", {tr::Tensor::borrow(std::span(values), {2}, [&] { released = true; })});
  EXPECT_TRUE(released);
  values[0] = 9;
  EXPECT_THAT(tr::Session(graph).run({}, {y})[0].view<float>(), ElementsAre(-1, -2));
}

TEST_F(Building, NothingOfAnotherGraphIsAccepted) {
  const tr::Graph other;
  const tr::Tensor foreign = other.placeholder(DType::float32, {}, "foreign");
  EXPECT_ERROR(op("Neg", {foreign}), R"("foreign:0" belongs to another graph)");
  EXPECT_ERROR(tr::ControlDependencies({producer(foreign)}), "another graph");
  EXPECT_ERROR(tr::ColocationScope(producer(foreign)), "another graph");
  EXPECT_ERROR(tr::Session(graph).run({}, {foreign}), "another graph");
  EXPECT_ERROR(tr::Session(graph).run({}, {}, {producer(foreign)}), "another graph");
  EXPECT_ERROR(tr::Function::from_graph("f", {foreign}, {input("x")}), "another graph");
  EXPECT_EQ(other.operations().size(), 1);
}

TEST_F(Building, DotEscapesWhateverANameHolds) {
  const tr::Operation first = graph.add("NoOp", {}, {}, "first");
  const tr::ControlDependencies after({first});
  const tr::Tensor x = input("x");
  graph.add_function(tr::Function::from_graph("a\"b\\c&d\né", {x}, {x}));
  const std::string dot = graph.to_dot();
  EXPECT_THAT(dot, HasSubstr(R"(n1 [label="x\nPlaceholder"];)"));
  EXPECT_THAT(dot, HasSubstr("n0 -> n1 [style=dashed];"));
  EXPECT_THAT(dot, HasSubstr(R"(label="a\"b\\c&amp;d\\x0aé";)"));
}

TEST(Scopes, ASymbolicTensorCannotBeUsedOnceItsScopeHasEnded) {
  const tr::Graph graph;
  const tr::Tensor x = graph.placeholder(DType::float32, {}, "x");
  EXPECT_ERROR(op("AddV2", {x, tr::tensor(1.F)}), R"("x:0" is a tensor of a graph)", "GraphScope");
  EXPECT_ERROR(tr::named(x, "y"), "GraphScope");
  const tr::NameScope ignored("eagerly");
  EXPECT_EQ(tr::named(op("Neg", {tr::tensor(1)}), "y").item<int>(), -1);
  EXPECT_EQ(tr::last_operation(), std::nullopt);
  const tr::Tensor variable = support::new_variable();
  const tr::GraphScope scope(graph);
  EXPECT_ERROR(support::read(variable), "an eager resource");
}

TEST(Scopes, BelongToOneThread) {
  const tr::Graph graph;
  const tr::GraphScope scope(graph);
  std::jthread([] { EXPECT_FALSE(op("Neg", {tr::tensor(1)}).is_symbolic()); }).join();
}

TEST(Handles, KeepTheirGraphAlive) {
  const tr::Operation node = tr::Graph().add("NoOp", {}, {}, "node");
  const tr::Tensor tensor = tr::Graph().constant(tr::tensor(7));
  EXPECT_THAT(names(node.graph().operations()), ElementsAre("node"));
  EXPECT_EQ(tr::Session(producer(tensor).graph()).run({}, {tensor})[0].item<int>(), 7);
}

TEST(Threads, BuildReadAndRunOneGraphAtOnce) {
  const tr::Graph graph;
  const tr::Session session(graph);
  const tr::Tensor x = graph.placeholder(DType::int32, {}, "x");
  {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int id = 0; id < 4; ++id) {
      threads.emplace_back([&] {
        const tr::GraphScope scope(graph);
        for (int i = 0; i < 20; ++i) {
          const tr::Tensor y = op("AddV2", {x, tr::tensor(i)});
          ASSERT_GT(consumers(x).size(), i);
          ASSERT_EQ(session.run({{x, tr::tensor(100)}}, {y})[0].item<int>(), 100 + i);
        }
      });
    }
  }
  const std::vector<std::string> all = names(graph.operations());
  EXPECT_EQ(std::set(all.begin(), all.end()).size(), 161);
}

}  // namespace
