// Which ops have gradient rules, and the page of the manual that lists those that have none.

#include <tenrill/autodiff/rule.h>

#include <algorithm>

#include "autodiff/rule_case.h"
#include "proto/saved_model.h"
#include "support/support.h"

namespace {

using cases::python_ops;
using tr::GradientSupport;
using Names = std::set<std::string>;

Names having(GradientSupport support, Names ops) {
  std::erase_if(ops, [&](const std::string& op) { return tr::gradient_support(op) != support; });
  return ops;
}

std::string section(const std::string& title, const Names& ops) {
  constexpr std::size_t width = 120;
  std::string text = "\n## " + title + " (" + std::to_string(ops.size()) + ")\n\n";
  std::size_t column = 0;
  for (const std::string& op : ops) {
    const bool fits = column + op.size() + 3 <= width;
    if (column > 0) text += fits ? ' ' : '\n';
    column = (fits ? column : 0) + op.size() + 3;
    text += '`' + op + '`';
  }
  return text + '\n';
}

std::string page() {
  const Names in_python = python_ops("with_rule");
  const Names lacking = having(GradientSupport::missing, in_python);
  Names all = python_ops("on_floats");
  all.insert(in_python.begin(), in_python.end());
  Names others = having(GradientSupport::missing, all);
  std::erase_if(others, [&](const std::string& op) { return in_python.contains(op); });
  return "# Ops without a gradient\n\n"
         "<!-- Generated from the registries by tests/autodiff/coverage_test.cpp. -->\n\n"
         "tenrill covers " +
         std::to_string(in_python.size() - lacking.size()) + " of the " +
         std::to_string(in_python.size()) +
         " ops that Python TensorFlow has a gradient function for. A gradient that reaches an op\n"
         "without a rule is an error that names it; [Gradients](gradients.md#your-own-gradients) "
         "says how to give it one.\n"
         "`tr::gradient_support(op)` answers for any op.\n" +
         section("Their results count as constants", having(GradientSupport::stops, all)) +
         section("No rule, though Python has one", lacking) +
         section("Other ops on floats that have no rule", others);
}

TEST(RuleCoverage, IsMostOfPythons) {
  const Names all = python_ops("with_rule");
  EXPECT_GE(having(GradientSupport::rule, all).size(), 300);
}

TEST(RuleCoverage, IsWhatTheManualSays) {
  const std::filesystem::path fresh = support::reference_path("gradients/no-gradient.md");
  support::write_file(fresh, page());
  EXPECT_TRUE(support::read_file(support::source_path("docs/no-gradient.md")) == page())
      << "copy " << fresh << " into docs";
}

TEST(RuleCoverage, IncludesWhatThirdPartyModelsUse) {
  if (!std::filesystem::exists(TENRILL_SHARED_MODELS))
    GTEST_SKIP() << "there is no " << TENRILL_SHARED_MODELS;
  const Names in_python = python_ops("with_rule");
  Names used;
  const auto add = [&](const std::vector<tr::proto::NodeDef>& nodes) {
    for (const tr::proto::NodeDef& node : nodes) {
      if (in_python.contains(node.op)) used.insert(node.op);
    }
  };
  for (const auto& entry : std::filesystem::directory_iterator(TENRILL_SHARED_MODELS)) {
    const std::filesystem::path file = entry.path() / "model/saved_model.pb";
    if (!std::filesystem::exists(file)) continue;
    const auto model = tr::proto::parse<tr::proto::SavedModel>(support::read_file(file));
    const auto graph = tr::proto::parse<tr::proto::GraphDef>(model.meta_graphs.at(0).graph_def);
    add(graph.node);
    for (const auto& function : graph.library.value_or(tr::proto::FunctionDefLibrary()).function)
      add(function.node_def);
  }
  EXPECT_GT(used.size(), 50);
  // Keras saves it as the GPU's alternative to a loop, and no call reaches it.
  EXPECT_EQ(having(GradientSupport::missing, used), Names{"CudnnRNN"});
}

}  // namespace
