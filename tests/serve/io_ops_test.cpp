// Finding and refusing the ops that reach outside the process. None of them is run.

#include "io/io_kinds.h"

#include <tenrill/tenrill.h>

#include <regex>
#include <set>

#include "support/support.h"

namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::filesystem::path made(const std::string& name) {
  return support::reference_path("io_ops/" + name);
}

std::vector<std::string> flagged_in(const std::filesystem::path& model) {
  std::vector<std::string> all;
  for (const tr::GraphInfo& graph : tr::inspect_model(model).graphs) {
    for (const tr::IoOp& each : graph.io_ops)
      all.push_back(each.op + " " + std::string(to_string(each.kind)) + " " +
                    std::to_string(each.count));
  }
  return all;
}

TEST(IoOps, AModelsOwnVariablesAndAssetsDoNotCount) {
  for (const char* name : {"harmless", "saved_again"}) {
    EXPECT_THAT(flagged_in(made(name)), IsEmpty()) << name;
  }
  const tr::Model model = tr::Model::load(made("harmless"), {.refuse_io = true});
  EXPECT_EQ(model(tr::tensor("b")).only().item<float>(), 1);
  EXPECT_THAT(flagged_in(support::source_path("examples/demo/model")), IsEmpty());
  for (const char* name : {"tables", "tagged", "sharded", "keras"})
    EXPECT_THAT(flagged_in(support::reference_path("models") / name / "model"), IsEmpty()) << name;
}

TEST(IoOps, AreListedWhereverTheyAre) {
  EXPECT_THAT(flagged_in(made("reads")), ElementsAre("ReadFile reads_files 1"));
  EXPECT_THAT(flagged_in(made("writes")), ElementsAre("WriteFile writes_files 2"));
  EXPECT_THAT(flagged_in(made("prints")), ElementsAre("PrintV2 writes_files 1"));
  EXPECT_THAT(flagged_in(made("python")), ElementsAre("EagerPyFunc hides_code 1"));
}

TEST(IoOps, TheOpsOfLoadingAndSavingCountWhenTheyAreMisused) {
  EXPECT_THAT(flagged_in(made("table_from_elsewhere")),
              ElementsAre("InitializeTableFromTextFileV2 reads_files 1"));
  EXPECT_THAT(flagged_in(made("restores_from_elsewhere")), ElementsAre("RestoreV2 reads_files 1"));
  for (const char* name : {"saves_as_it_loads", "saves_when_called"}) {
    EXPECT_THAT(flagged_in(made(name)),
                ElementsAre("MergeV2Checkpoints writes_files 1", "SaveV2 writes_files 1"));
  }
}

TEST(IoOps, AreRefusedOnlyOnRequest) {
  EXPECT_ERROR(tr::Model::load(made("writes"), {.refuse_io = true}), "WriteFile", "writes files");
  EXPECT_ERROR_CODE(tr::Model::load(made("reads"), {.refuse_io = true}), permission_denied);
  EXPECT_ERROR(tr::nn::load_saved_model(made("reads"), {.refuse_io = true}), "ReadFile");
  const tr::Tensor words = tr::tensor(made("words.txt").string());
  EXPECT_EQ(tr::Model::load(made("reads"))(words).only().item<std::string>(), "a\nb\n");
}

TEST(IoOps, AreRefusedInAFrozenGraph) {
  const tr::Graph graph;
  graph.add("ReadFile", {graph.placeholder(tr::DType::string, {}, "path")}, {}, "read");
  EXPECT_ERROR(tr::Model::from_bytes(graph.to_graph_def(), {.refuse_io = true}),
               R"(ReadFile at "read" (reads files))");
}

TEST(IoOps, AnAssetCannotBeOutsideItsFolder) {
  EXPECT_ERROR(tr::Model::load(made("asset_outside")), "../../words.txt", "outside");
}

TEST(IoOps, CoverEveryOpThatIsGivenAPlace) {
  const std::regex place("(^|_)(file|filenames?|path|dir|directory|logdir|address|urls?|uri)(_|$)");
  std::set<std::string> missed;
  int found = 0;
  for (const std::string& name : tr::op_names()) {
    const auto op = tr::proto::parse<tr::proto::OpDef>(tr::op_def(name));
    tr::proto::NodeDef node;
    node.op = name;
    bool has_place = std::ranges::any_of(op.input_arg, [&](const auto& input) {
      return input.type == tr::DType::string && std::regex_search(input.name, place);
    });
    for (const auto& attribute : op.attr) {
      if (attribute.type.find("string") == std::string::npos ||
          !std::regex_search(attribute.name, place))
        continue;
      has_place = true;
      node.attr[attribute.name].s = "somewhere";
    }
    if (has_place && !tr::io::io_kind_of(node)) missed.insert(name);
    found += has_place ? 1 : 0;
  }
  EXPECT_GT(found, 40);
  EXPECT_THAT(missed, IsEmpty());
}

}  // namespace
