// GraphDefs and MetaGraphDefs, in and out.

#include <tenrill/io/graph_file.h>
#include <tenrill/io/npy.h>

#include "graph/helpers.h"

namespace {

namespace fs = std::filesystem;
using support::names;
using support::op;
using testing::ElementsAre;
using testing::UnorderedElementsAre;
using Importing = support::Building;

// y = -x, after "ready".
std::string small_graph() {
  const tr::Graph graph;
  const tr::GraphScope scope(graph);
  const tr::Tensor x = graph.placeholder(tr::DType::float32, {}, "x");
  const tr::ControlDependencies after({graph.add("NoOp", {}, {}, "ready")});
  graph.add("Neg", {x}, {}, "y");
  return graph.to_graph_def();
}

fs::path reference(const std::string& name) { return support::reference_path("graphs/" + name); }

TEST_F(Importing, AnExportImportsAsTheSameGraph) {
  graph.import(small_graph());
  EXPECT_THAT(names(graph.operations()), ElementsAre("x", "ready", "y"));
  EXPECT_THAT(names(graph.operation("y").control_inputs()), ElementsAre("ready"));
  // TensorFlow ties imported nodes to a source and a sink of its own, which must not show.
  EXPECT_TRUE(graph.operation("x").control_inputs().empty());
  EXPECT_TRUE(graph.operation("y").control_outputs().empty());
  EXPECT_EQ(graph_name(input("x")), "x_1:0");

  const support::TempDir temp;
  tr::save_graph(temp / "graph.pb", graph);
  const tr::Session session(tr::load_graph(temp / "graph.pb"));
  EXPECT_EQ(session.run({{"x", tr::tensor(2.F)}}, {"y"})[0].item<float>(), -2);
  EXPECT_ERROR(tr::save_graph(temp / "none/graph.pb", graph), "save_graph", "No such file");
}

TEST_F(Importing, APrefixAndMapsJoinOneGraphToAnother) {
  const tr::Operation mine = graph.add("NoOp", {}, {}, "mine");
  const tr::Tensor start = input("start");
  const tr::Imported first = graph.import(small_graph(), {.prefix = "first",
                                                          .input_map = {{"x", start}},
                                                          .control_map = {{"ready", mine}},
                                                          .return_tensors = {"y:0", "x"},
                                                          .return_operations = {"ready"}});
  EXPECT_EQ(graph_name(first.tensors.at(0)), "first/y:0");
  EXPECT_EQ(graph_name(first.tensors.at(1)), "start:0");
  EXPECT_THAT(names(first.operations), ElementsAre("first/ready"));
  EXPECT_THAT(producer(first.tensors[0]).control_inputs(), ElementsAre(mine));

  const tr::Imported second = graph.import(
      small_graph(),
      {.prefix = "b/", .input_map = {{"x:0", tr::tensor(5.F)}}, .return_tensors = {"y"}});
  const tr::Tensor sum = op("AddV2", {first.tensors[0], second.tensors[0]});
  EXPECT_EQ(tr::Session(graph).run({{start, tr::tensor(1.F)}}, {sum})[0].item<float>(), -6);
}

TEST_F(Importing, FollowsTheOpenScopes) {
  const tr::Operation before = graph.add("NoOp", {}, {}, "before");
  const tr::NameScope outer("outer");
  const tr::DeviceScope device("cpu:1");
  const tr::ControlDependencies after({before});
  graph.import(small_graph(), {.prefix = "inner"});
  EXPECT_EQ(graph.operation("outer/inner/y").device(), "/device:CPU:1");
  EXPECT_THAT(graph.operation("outer/inner/x").control_inputs(), ElementsAre(before));
}

TEST_F(Importing, ANameThatIsTakenIsAnErrorUnlessItMayChange) {
  graph.import(small_graph());
  EXPECT_ERROR(graph.import(small_graph()), "Graph::import", "already exists");
  EXPECT_EQ(graph.operations().size(), 3);
  const tr::ImportOptions renaming{.make_names_unique = true, .return_tensors = {"y"}};
  EXPECT_EQ(graph_name(graph.import(small_graph(), renaming).tensors.at(0)), "y_1:0");
}

TEST_F(Importing, SoIsANameThatIsTakenUnderAPrefix) {
  graph.import(small_graph(), {.prefix = "a"});
  EXPECT_ERROR(graph.import(small_graph(), {.prefix = "a"}), R"("a/x" already exists)");
  const auto renamed = [&](const std::string& prefix) {
    const tr::Imported imported = graph.import(
        small_graph(), {.prefix = prefix, .make_names_unique = true, .return_tensors = {"y"}});
    return graph_name(imported.tensors.at(0));
  };
  EXPECT_EQ(renamed("a"), "a_1/y:0");
  const tr::NameScope inside("a/");
  EXPECT_ERROR(graph.import(small_graph()), R"("a/x" already exists)");
  EXPECT_EQ(renamed(""), "a/y_1:0");
  EXPECT_EQ(tr::Session(graph).run({{"a/x_1", tr::tensor(2.F)}}, {"a/y_1"})[0].item<float>(), -2);
}

TEST(Imports, AnEagerReplacementTakesNoNameThatTheGraphDefHas) {
  std::string bytes = [] {
    const tr::Graph graph;
    graph.add("AddV2", {graph.placeholder(tr::DType::float32, {}, "x"), tr::tensor(1.F)}, {}, "y");
    return graph.to_graph_def();
  }();
  // The second round imports the constant that the first one made.
  for (int round = 0; round < 2; ++round) {
    const tr::Graph graph;
    graph.import(bytes, {.input_map = {{"x", tr::tensor(2.F)}}});
    EXPECT_EQ(tr::Session(graph).run({}, {"y"})[0].item<float>(), 3);
    bytes = graph.to_graph_def();
  }
}

TEST_F(Importing, TwoCopiesShareAResourceVariableAsInPython) {
  const std::string bytes = support::read_file(reference("variable.pb"));
  graph.import(bytes, {.prefix = "a"});
  graph.import(bytes, {.prefix = "b"});
  const tr::Session session(graph);
  session.run({{"a/x", tr::tensor(1.F)}}, {}, {"a/set"});
  session.run({{"b/x", tr::tensor(2.F)}}, {}, {"b/set"});
  EXPECT_TRUE(support::same(session.run({}, {"a/get"})[0], tr::load_npy(reference("shared.npy"))));
}

TEST_F(Importing, RefusesWhatIsNotThereOrDoesNotFit) {
  const tr::Tensor text = graph.placeholder(tr::DType::string);
  const auto import = [&](const tr::ImportOptions& options) {
    graph.import(small_graph(), options);
  };
  EXPECT_ERROR(import({.input_map = {{"z", text}}}), R"(no "z" to replace)");
  EXPECT_ERROR(import({.control_map = {{"z", producer(text)}}}), R"(no "z" to replace)");
  EXPECT_ERROR(import({.control_map = {{"^ready", producer(text)}}}), R"(no "^ready" to replace)");
  EXPECT_ERROR(import({.input_map = {{"^x", text}}}), R"(no "^x" to replace)");
  EXPECT_ERROR(import({.input_map = {{"x", tr::tensor(1.F)}, {"x:0", tr::tensor(2.F)}}}),
               R"(replaces "x:0" twice)");
  EXPECT_ERROR(import({.input_map = {{"x", text}}}), "string");
  EXPECT_ERROR(import({.input_map = {{"x", tr::Graph().constant(tr::tensor(1.F))}}}),
               "another graph");
  EXPECT_ERROR(import({.return_tensors = {"z"}}), "z");
  EXPECT_ERROR(import({.return_tensors = {"y:1"}}), "y");
  EXPECT_ERROR(import({.return_tensors = {"ready"}}), "ready");
  EXPECT_ERROR(import({.return_operations = {"z"}}), "z");
  EXPECT_ERROR(import({.prefix = "a b"}), "a b");
  EXPECT_ERROR(graph.import("\x0a\x7f"), "not a GraphDef");
  EXPECT_EQ(graph.operations().size(), 1);
  EXPECT_ERROR(import({.input_map = {{"x:3", text}}}), R"(no "x:3" to replace)");
}

testing::AssertionResult restores(const tr::MetaGraph& meta, const fs::path& checkpoint,
                                  const std::string& answer) {
  const tr::Session session(meta.graph());
  meta.restore(session, checkpoint);
  const tr::Tensor y = session.run({{"x", tr::tensor({1.F, 5.F})}}, {"y"})[0];
  return support::same(y, tr::load_npz(reference("answers.npz")).at(answer), 1e-6);
}

TEST(MetaGraphs, RestoreACheckpointByAnyOfItsNames) {
  const tr::MetaGraph meta = tr::MetaGraph::load(reference("trained/modèle-1.meta"));
  for (const std::string suffix : {"", ".index", ".meta", ".data-00000-of-00001"}) {
    EXPECT_TRUE(restores(meta, reference("trained/modèle-1" + suffix), "y1")) << suffix;
  }
  EXPECT_TRUE(restores(tr::MetaGraph::load(reference("text.meta")), reference("trained"), "y2"));

  const support::TempDir temp;
  fs::copy(reference("trained"), temp / "moved [1]");
  support::write_file(temp / "moved [1]/checkpoint",
                      R"(model_checkpoint_path: "C:\\runs\\0\\mod\303\250le-1")"
                      "\r\n");
  EXPECT_TRUE(restores(meta, temp / "moved [1]", "y1"));
  support::write_file(temp / "moved [1]/checkpoint",
                      "# model_checkpoint_path: \"modèle-1\"\n"
                      "all_model_checkpoint_paths: \"modèle-1\"\n"
                      "model_checkpoint_path: 'modèle-2'\n");
  EXPECT_TRUE(restores(meta, temp / "moved [1]", "y2"));
}

TEST(MetaGraphs, GoOnTrainingAsPythonDid) {
  const tr::MetaGraph meta = tr::MetaGraph::load(reference("trained/modèle-1.meta"));
  const tr::Session session(meta.graph());
  meta.restore(session, reference("trained/modèle-1"));
  session.run({{"x", tr::tensor({1.F})}}, {}, {meta.collection("train_op").at(0)});
  const auto y = session.run({{"x", tr::tensor({1.F, 5.F})}}, {meta.collection("outputs").at(0)});
  EXPECT_TRUE(support::same(y[0], tr::load_npz(reference("answers.npz")).at("y2"), 1e-6));
}

TEST(MetaGraphs, ListTheirCollectionsAndCanForgetDevices) {
  const fs::path path = reference("trained/modèle-2.meta");
  const tr::MetaGraph meta = tr::MetaGraph::load(path);
  EXPECT_THAT(meta.collection_names(), UnorderedElementsAre("note", "outputs", "train_op",
                                                            "trainable_variables", "variables"));
  EXPECT_THAT(meta.collection("trainable_variables"), ElementsAre("old:0", "new:0"));
  EXPECT_ERROR(meta.collection("note"), "neither tensors");
  EXPECT_ERROR(meta.collection("inputs"), "It has:");
  EXPECT_NE(meta.graph().operation("x").device(), "");
  EXPECT_EQ(tr::load_graph(path, {.clear_devices = true}).operation("x").device(), "");
}

TEST(MetaGraphs, SayWhatIsWrong) {
  const tr::MetaGraph meta = tr::MetaGraph::load(reference("text.meta"));
  const support::TempDir temp;
  EXPECT_ERROR(meta.restore(tr::Session(meta.graph()), temp / "none"), "none.index\" is missing");
  EXPECT_ERROR(meta.restore(tr::Session(meta.graph()), temp.path()), R"(no file "checkpoint")");
  EXPECT_ERROR(meta.restore(tr::Session(tr::Graph()), reference("trained")), "another graph");
  EXPECT_ERROR(tr::MetaGraph::load(reference("collatz.pb")), "not a");
  EXPECT_ERROR(tr::MetaGraph::load(temp / "none.meta"), "No such file");
}

}  // namespace
