// Every gradient rule, against Python's GradientTape and against finite differences.

#include <tenrill/autodiff/rule.h>

#include <algorithm>
#include <map>
#include <set>

#include "autodiff/registry.h"
#include "autodiff/rule_case.h"
#include "support/support.h"

namespace {

using tr::GradientSupport;
using Names = std::set<std::string>;

// By the first op that they name.
const std::map<std::string, std::vector<cases::Case>>& table() {
  static const auto all = [] {
    std::map<std::string, std::vector<cases::Case>> by_op;
    for (cases::Case& each : cases::read_cases(support::reference_path("gradients/cases.bin"))) {
      by_op[cases::words(each.name)[0]].push_back(std::move(each));
    }
    return by_op;
  }();
  return all;
}

std::vector<std::string> ops_in_table() {
  std::vector<std::string> names;
  for (const auto& [name, all] : table()) names.push_back(name);
  return names;
}

// The ops whose rules have run since it was last cleared.
Names& reached() {
  static Names names;
  static const bool is_counting = [] {
    for (const std::string& name : tr::op_names()) {
      if (tr::gradient_support(name) != GradientSupport::rule ||
          tr::require_op(name).control != tr::Control::none)
        continue;
      tr::register_gradient(
          name, [name, rule = tr::require_rule(tr::require_op(name))](const tr::RecordedOp& op) {
            names.insert(name);
            return (*rule)(op);
          });
    }
    return true;
  }();
  static_cast<void>(is_counting);
  return names;
}

// Beyond Python's, a second derivative may be refused, but must not be wrong.
cases::Derivatives eagerly(const cases::RuleCase& test) {
  try {
    return test.eagerly(true);
  } catch (const tr::Error& error) {
    if (test.python_orders() == 2 || error.code() != tr::ErrorCode::unimplemented) throw;
    return test.eagerly(false);
  }
}

void check(const cases::Case& given) {
  const cases::RuleCase test(given);
  reached().clear();
  static_cast<void>(test.eagerly(false));
  const std::optional<cases::Derivatives> in_graph = test.in_graph();
  for (const std::string& name : cases::words(given.name)) {
    const bool has_own_rule = tr::gradient_support(name) == GradientSupport::rule &&
                              tr::require_op(name).control == tr::Control::none;
    EXPECT_TRUE(has_own_rule ? reached().contains(name)
                             : given.call.text("graph").find(name) != std::string::npos)
        << "the case does not reach " << name;
  }
  const cases::Derivatives eager = eagerly(test);
  test.expect_pythons(eager);
  test.expect_slopes(eager);
  for (const bool knows_sizes : {true, false}) {
    SCOPED_TRACE(knows_sizes ? "under jit" : "under jit, with unknown sizes");
    test.expect_same(test.jitted(!eager.second.empty(), knows_sizes), eager);
  }
  SCOPED_TRACE("in the imported graph");
  if (in_graph) test.expect_same(*in_graph, eager);
}

class Rules : public testing::TestWithParam<std::string> {};

TEST_P(Rules, AgreeWithPythonAndWithDifferences) {
  for (int number = 0; const cases::Case& each : table().at(GetParam())) {
    SCOPED_TRACE("case " + std::to_string(number++) + " of " + GetParam());
    const auto is_known = [](const std::string& op) { return tr::has_op(op); };
    ASSERT_TRUE(std::ranges::all_of(cases::words(each.name), is_known));
    EXPECT_NO_THROW(check(each));
  }
}

INSTANTIATE_TEST_SUITE_P(, Rules, testing::ValuesIn(ops_in_table()),
                         [](const auto& test) { return test.param; });

TEST(RuleTable, HasEveryRule) {
  Names covered;
  for (const auto& [first, all] : table()) {
    for (const cases::Case& each : all) {
      for (const std::string& name : cases::words(each.name)) covered.insert(name);
    }
  }
  // Its rule is an error, and tape_test.cpp expects that.
  covered.insert("PreventGradient");
  const Names constant_in_python = cases::python_ops("constant");
  for (const std::string& name : tr::op_names()) {
    const GradientSupport support = tr::gradient_support(name);
    if (support == GradientSupport::stops && constant_in_python.contains(name)) continue;
    EXPECT_EQ(covered.contains(name), support != GradientSupport::missing) << name;
  }
}

}  // namespace
