#include <tenrill/base/aligned_vector.h>
#include <tenrill/io/graph_file.h>

#include <thread>

#include "graph/helpers.h"

namespace {

using support::op;
using testing::ElementsAre;
using tr::DType;
using tr::Function;
using Tensors = std::vector<tr::Tensor>;

// A function of `count` float inputs.
Function make(std::string_view name, std::size_t count,
              const std::function<Tensors(const Tensors&)>& body,
              const tr::Shape& shape = tr::Shape::unknown_rank()) {
  const tr::Graph graph;
  const tr::GraphScope scope(graph);
  Tensors inputs(count);
  for (tr::Tensor& input : inputs) input = graph.placeholder(DType::float32, shape, "x");
  return Function::from_graph(name, inputs, body(inputs));
}

Function unary(std::string_view name, const std::string& type) {
  return make(name, 1, [&](const Tensors& x) { return Tensors{op(type, {x[0]})}; });
}

// Calls it eagerly, and from a graph that has been through a GraphDef, and expects one answer.
std::vector<float> call(const Function& function, const std::vector<float>& arguments) {
  Tensors inputs;
  inputs.reserve(arguments.size());
  for (const float argument : arguments) inputs.push_back(tr::tensor(argument));
  const Tensors eager = function(inputs);
  const tr::Graph graph;
  std::vector<tr::Endpoint> fetches;
  {
    const tr::GraphScope scope(graph);
    for (const tr::Tensor& output : function(inputs)) fetches.emplace_back(graph_name(output));
  }
  const tr::Graph copy;
  copy.import(graph.to_graph_def());
  const Tensors traced = tr::Session(copy).run({}, fetches);
  std::vector<float> results;
  for (std::size_t i = 0; i < eager.size(); ++i) {
    EXPECT_TRUE(support::same(traced.at(i), eager[i]));
    results.push_back(eager[i].item<float>());
  }
  return results;
}

TEST(Functions, TakeAndGiveAnyNumberOfTensors) {
  const auto nothing = [](const Tensors&) { return Tensors{}; };
  const auto constant = [](const Tensors&) { return Tensors{op("Neg", {tr::tensor(4.F)})}; };
  const auto swap = [](const Tensors& x) { return Tensors{x[1], x[0]}; };
  const auto twice = [](const Tensors& x) {
    const tr::Tensor sum = op("AddN", {x});
    return Tensors{sum, sum};
  };
  EXPECT_THAT(call(make("nothing", 1, nothing), {1}), ElementsAre());
  EXPECT_THAT(call(make("constant", 0, constant), {}), ElementsAre(-4));
  EXPECT_THAT(call(make("swap", 2, swap), {1, 2}), ElementsAre(2, 1));
  EXPECT_THAT(call(make("twice", 3, twice), {1, 2, 3}), ElementsAre(6, 6));
}

TEST(Functions, KeepTheirOutputsNamesEvenIfAnInputHasOne) {
  const tr::Graph graph;
  const tr::Tensor x = graph.placeholder(DType::float32, {}, "x");
  const tr::Tensor y = graph.placeholder(DType::float32, {}, "y");
  const tr::Tensor difference = graph.add("Sub", {x, y}).output();
  const Function made = Function::from_graph("f", {x, y}, {y, difference, difference},
                                             {.output_names = {"x", "y", "z"}});
  for (const Function& f : {made, Function::from_function_def(made.to_function_def())}) {
    std::vector<std::string> names;
    for (const tr::FunctionArgument& output : f.outputs()) names.push_back(output.name);
    EXPECT_THAT(names, ElementsAre("x", "y", "z"));
    EXPECT_THAT(call(f, {5, 3}), ElementsAre(3, 2, 2));
  }
}

TEST(Functions, GiveOnlySomeOutputsOfAnOperation) {
  const auto ends = [](const Tensors& x) {
    const Tensors parts = tr::dispatch("Unpack", {op("Pack", {x})}, {{"num", 3}});
    return Tensors{parts[2], parts[0]};
  };
  EXPECT_THAT(call(make("ends", 3, ends), {1, 2, 3}), ElementsAre(3, 1));
}

TEST(Functions, AreStatefulIfAnythingInThemIs) {
  const Function draw = make("draw", 0, [](const Tensors&) {
    return Tensors{op("RandomUniform", {tr::tensor({8})}, {{"dtype", DType::float32}})};
  });
  const Function outer = make("outer", 0, [&](const Tensors&) { return draw(); });
  const tr::Graph graph;
  const tr::GraphScope scope(graph);
  // The optimiser merges equal calls of a function that has no state.
  for (const Function& function : {draw, outer}) {
    const Tensors both = tr::Session(graph).run({}, {function()[0], function()[0]});
    EXPECT_FALSE(support::same(both[0], both[1])) << function.name();
  }
}

TEST(Functions, CanBeCompiledByXla) {
  const Function branches = make("branches", 2, [](const Tensors& x) {
    return Tensors{op("StatelessIf", {op("Less", {x[0], x[1]}), Tensors{x[0]}},
                      {{"then_branch", unary("negate", "Neg")},
                       {"else_branch", unary("square", "Square")},
                       {"Tout", {DType::float32}}})};
  });
  const auto compiled = [](const Function& function) {
    return make("compiled", 2, [&](const Tensors& x) {
      return Tensors{op("PartitionedCall", {x},
                        {{"f", function}, {"Tout", {DType::float32}}, {"_XlaMustCompile", true}})};
    });
  };
  EXPECT_THAT(call(compiled(branches), {3, 4}), ElementsAre(-3));
  EXPECT_THAT(call(compiled(branches), {3, 2}), ElementsAre(9));
  // XLA has no strings, so this shows that it is what runs them.
  const Function text = make("text", 2, [](const Tensors& x) {
    return Tensors{op("StringToNumber", {op("AsString", {x[0]})})};
  });
  EXPECT_ERROR(call(compiled(text), {1, 2}), "XLA");
}

TEST(Functions, AreListedByAGraphAndItsCopies) {
  const tr::Graph graph;
  EXPECT_TRUE(graph.functions().empty());
  const Function negate = unary("negate", "Neg").with_attribute("_note", "first");
  graph.add_function(unary("square", "Square"));
  graph.add_function(negate.with_attribute("_note", "second"));
  const tr::Graph copy;
  copy.import(graph.to_graph_def());
  const std::vector<Function> listed = copy.functions();
  ASSERT_EQ(listed.size(), 2);
  EXPECT_EQ(listed[0].attributes().at("_note").as<std::string>(), "second");
  EXPECT_THAT(call(listed[0], {3}), ElementsAre(-3));
  EXPECT_THAT(call(listed[1], {3}), ElementsAre(9));
}

TEST(Functions, CanBeAPartOfAGraph) {
  const tr::Graph graph;
  std::optional<tr::GraphScope> scope(graph);
  const tr::Tensor x = graph.placeholder(DType::float32, {2}, "x");
  const Tensors parts = tr::dispatch("Unpack", {op("Exp", {x})}, {{"num", 2}});
  const tr::Tensor y = op("Neg", {op("Sub", {parts[0], parts[1]})});
  scope.reset();
  const Function tail = Function::from_graph("tail", parts, {y}, {.output_names = {"result"}});
  EXPECT_THAT(call(tail, {5, 3}), ElementsAre(-2));
  EXPECT_EQ(tail.outputs().at(0).name, "result");

  // The other output of the same operation is still computed inside.
  const Function mixed = Function::from_graph("mixed", {x, parts[1]}, {y});
  EXPECT_EQ(mixed({tr::tensor({0.F, 0.F}), tr::tensor(7.F)})[0].item<float>(), 6);

  EXPECT_ERROR(Function::from_graph("f", {parts[0]}, {y}), R"(needs the placeholder "x")");
  EXPECT_ERROR(Function::from_graph("f", {x, x}, {y}), "more than once");
  EXPECT_ERROR(Function::from_graph("f", {x}, {y}, {.output_names = {"a", "b"}}), "2 names");
  EXPECT_ERROR(Function::from_graph("f", {x}, {y, y}, {.output_names = {"a", "a"}}), "'a'");
  EXPECT_ERROR(Function::from_graph("f", {x}, {tr::tensor(1)}), "is eager");
  EXPECT_ERROR(Function::from_graph("f", {tr::Tensor()}, {y}), "undefined");
  EXPECT_ERROR(Function::from_graph("f", {x}, {tr::Tensor()}), "undefined");
  EXPECT_ERROR(Function::from_graph("Neg", {x}, {y}), "the name of an op");
  EXPECT_ERROR(Function::from_graph("", {x}, {y}), "no name");
}

TEST(Functions, RefuseTensorFlow1Variables) {
  const tr::Graph graph;
  const tr::Tensor variable =
      graph.add("VariableV2", {}, {{"dtype", DType::float32}, {"shape", tr::Shape()}}).output();
  EXPECT_ERROR(Function::from_graph("f", {variable}, {variable}), "ref");
}

TEST(Functions, CheckTheirInputsAndKnowTheirShapes) {
  const Function square =
      make("square", 1, [](const Tensors& x) { return Tensors{op("Square", {x[0]})}; }, {-1, 2});
  EXPECT_EQ(square.inputs().at(0).shape, tr::Shape({-1, 2}));
  EXPECT_EQ(square.outputs().at(0).dtype, DType::float32);
  EXPECT_ERROR(square({tr::tensor(1.F)}),
               R"(square: input "x" is float32[]; expected float32[?,2])");
  EXPECT_ERROR(square({tr::tensor({{1, 2}})}), "is int32[1,2]");
  EXPECT_ERROR(square(), "got 0 inputs");

  const tr::Graph graph;
  const tr::GraphScope scope(graph);
  const tr::Tensor y = square({tr::tensor({{1.F, 2.F}})})[0];
  EXPECT_EQ(producer(y).type(), "square");
  EXPECT_EQ(op("Neg", {y}).shape(), tr::Shape({1, 2}));
}

TEST(Functions, TakeNoShapeFromTheValueOfAnInput) {
  const tr::Graph graph;
  const tr::GraphScope scope(graph);
  const tr::Tensor sizes = graph.constant(tr::tensor({2, 3}));
  const Function ones = Function::from_graph("ones", {sizes}, {op("Fill", {sizes, tr::tensor(1)})});
  EXPECT_TRUE(ones({graph.placeholder(DType::int32, {2})})[0].shape().is_compatible_with({1, 1}));
}

TEST(Functions, NestAndSurviveTheirCalleesHandles) {
  const auto outer = [](const char* type) {
    const Function inner = unary("inner", type);
    return make("outer", 1, [&](const Tensors& x) { return inner(inner(x)); });
  };
  // Both have the same names.
  const Function fourth_power = outer("Square");
  const Function fourth_root = outer("Sqrt");
  EXPECT_THAT(call(fourth_power, {2}), ElementsAre(16));
  EXPECT_THAT(call(fourth_root, {16}), ElementsAre(2));

  const tr::Graph graph;
  graph.add_function(fourth_power);
  graph.add_function(outer("Square"));
  EXPECT_EQ(graph.functions().size(), 2);
  EXPECT_ERROR(graph.add_function(fourth_root), "inner", "different function");
}

TEST(Functions, GoToAndFromAFunctionDef) {
  const Function inner = unary("inner", "Neg");
  const Function outer = make("outer", 1, [&](const Tensors& x) {
                           return inner(x);
                         }).with_attribute("_noinline", true);
  const Function again = Function::from_function_def(outer.to_function_def(), outer.callees());
  EXPECT_EQ(again.name(), "outer");
  EXPECT_TRUE(again.attributes().at("_noinline").as<bool>());
  EXPECT_TRUE(inner.attributes().empty());
  EXPECT_THAT(call(again, {3}), ElementsAre(-3));
  EXPECT_ERROR(Function::from_function_def(outer.to_function_def()), R"(refers to "inner")");
  EXPECT_ERROR(Function::from_function_def("\x0a\x09x"), "from_function_def");
  EXPECT_ERROR(Function::from_function_def(""), "no name");
}

TEST(Functions, KeepTheirInputShapesInAFunctionDef) {
  const tr::Graph graph;
  const tr::Tensor x = graph.placeholder(DType::float32, {tr::Shape::unknown, 2});
  const Function again =
      Function::from_function_def(Function::from_graph("f", {x}, {x}).to_function_def());
  EXPECT_EQ(again.inputs()[0].shape, x.shape());
  EXPECT_ERROR(again({tr::tensor({1.F})}), "expected float32[?,2]");
}

TEST(Functions, RunTheirTargetsAndCopyWhatTheyKeep) {
  const tr::Graph graph;
  const tr::Tensor handle = graph.placeholder(DType::resource, {});
  const tr::Tensor x = graph.placeholder(DType::float32);
  const Function set = Function::from_graph(
      "set", {handle, x}, {}, {.targets = {graph.add("AssignVariableOp", {handle, x})}});
  const Function outer = [&] {
    const tr::GraphScope scope(graph);
    set({handle, x});
    return Function::from_graph("outer", {handle, x}, {}, {.targets = {*tr::last_operation()}});
  }();
  for (const Function& function : {set, outer}) {
    const tr::Tensor variable = support::new_variable();
    tr::AlignedVector<float> values{1};
    function({variable, tr::Tensor::borrow(std::span(values), {1}, nullptr)});
    values[0] = 2;
    EXPECT_EQ(support::read(variable).item<float>(), 1) << function.name();
  }
}

TEST(Functions, RunTheirTargetsInASession) {
  const tr::Graph graph;
  const tr::GraphScope scope(graph);
  const tr::Tensor handle = graph.placeholder(DType::resource, {});
  const tr::Tensor x = graph.placeholder(DType::float32);
  const Function set = Function::from_graph(
      "set", {handle, x}, {}, {.targets = {graph.add("AssignVariableOp", {handle, x})}});
  const tr::Tensor variable = support::new_variable();
  set({variable, op("Neg", {x})});
  const tr::Operation call = *tr::last_operation();
  const tr::Tensor value = support::read(variable);
  const tr::Session session(graph);
  session.run({{x, tr::tensor(3.F)}}, {}, {call});
  EXPECT_EQ(session.run({}, {value})[0].item<float>(), -3);
}

TEST(Functions, AreAttributesOfControlFlowOps) {
  const Function small = make(
      "small", 1, [](const Tensors& x) { return Tensors{op("Less", {x[0], tr::tensor(100.F)})}; });
  const Function square = unary("square", "Square");
  const Function both = make("both", 1, [&](const Tensors& x) {
    return Tensors{
        op("While", {x}, {{"cond", small}, {"body", square}}),
        op("Case", {tr::tensor(1), x},
           {{"branches", {square, unary("negate", "Neg")}}, {"Tout", {DType::float32}}})};
  });
  EXPECT_THAT(call(both, {2}), ElementsAre(256, -2));
  const tr::Attributes branches{
      {"then_branch", square}, {"else_branch", unary("square", "Neg")}, {"Tout", {DType::float32}}};
  EXPECT_EQ(op("If", {tr::tensor(false), Tensors{tr::tensor(3.F)}}, branches).item<float>(), -3);
  EXPECT_EQ(branches.at("then_branch").as<std::string>(), "square");
}

TEST(Functions, ThatPythonWroteCanBeCalled) {
  const tr::Graph graph = tr::load_graph(support::reference_path("graphs/collatz.pb"));
  constexpr int steps_from_27 = 111;
  const Function whole =
      Function::from_graph("whole", {graph.tensor("n")}, {graph.tensor("steps")});
  EXPECT_EQ(whole({tr::tensor(27)})[0].item<int>(), steps_from_27);

  const tr::Operation node = producer(graph.operation("steps").input(0));
  const tr::Attributes attributes{{"f", node.attribute("f")}, {"Tout", node.attribute("Tout")}};
  EXPECT_EQ(op(node.type(), {Tensors{tr::tensor(27)}}, attributes).item<int>(), steps_from_27);
  EXPECT_EQ(graph.functions().size(), 5);
}

TEST(Functions, KeepControlDependenciesAndADescription) {
  const tr::Graph graph;
  const tr::GraphScope scope(graph);
  const tr::Tensor x = graph.placeholder(DType::float32, {}, "x");
  const tr::Tensor positive = op("Greater", {x, tr::tensor(0.F)});
  const tr::ControlDependencies checked({graph.add("Assert", {positive, Tensors{x}}), producer(x)});
  const Function root = Function::from_graph("root", {x}, {op("Sqrt", {x})}, {.description = "√x"});
  EXPECT_THAT(root.to_function_def(), testing::HasSubstr("√x"));
  std::jthread([&] {
    EXPECT_THAT(call(root, {9}), ElementsAre(3));
    EXPECT_ERROR(root({tr::tensor(-9.F)}), "assertion failed");
  }).join();
}

TEST(Functions, CanHoldAnAttributeThatEachCallSets) {
  const Function negate = Function::from_function_def(
      support::read_file(support::reference_path("graphs/polymorphic.pb")));
  EXPECT_EQ(negate({tr::tensor(2)}, {{"T", DType::int32}})[0].item<int>(), -2);
  EXPECT_EQ(negate({tr::tensor(2.5)}, {{"T", DType::float64}})[0].item<double>(), -2.5);
}

TEST(Functions, AreMadeCalledAndDroppedOnManyThreads) {
  const Function shared = unary("f", "Neg");
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int id = 0; id < 4; ++id) {
    threads.emplace_back([&, id] {
      for (int i = 0; i < 10; ++i) {
        const auto offset = static_cast<float>((100 * id) + i);
        const Function own = make("f", 1, [&](const Tensors& x) {
          return Tensors{op("AddV2", {x[0], tr::tensor(offset)})};
        });
        ASSERT_EQ(shared(own({tr::tensor(1.F)}))[0].item<float>(), -1 - offset);
      }
    });
  }
}

}  // namespace
