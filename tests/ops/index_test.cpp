#include <tenrill/core/index.h>
#include <tenrill/core/literal.h>
#include <tenrill/graph/session.h>
#include <tenrill/ops/creation.h>
#include <tenrill/ops/gather.h>

#include <sstream>

#include "ops/cases.h"
#include "support/support.h"

namespace {

using support::same;
using tr::Slice;

// make_ops_index.py describes both encodings.
std::vector<tr::Index> typed(const cases::Call& c) {
  const std::vector<std::int64_t> rows = c.integers("rows");
  const auto part = [&](std::size_t i) {
    return rows[i] == 999 ? std::nullopt : std::optional(rows[i]);
  };
  std::vector<tr::Index> indices;
  std::size_t input = 0;
  for (std::size_t i = 0; i < rows.size(); i += 4) {
    if (rows[i] == 0) indices.emplace_back(rows[i + 1]);
    if (rows[i] == 1)
      indices.emplace_back(Slice{part(i + 1), part(i + 2), part(i + 3).value_or(1)});
    if (rows[i] == 2) indices.emplace_back(tr::ellipsis);
    if (rows[i] == 3) indices.emplace_back(tr::newaxis);
    if (rows[i] == 4) indices.emplace_back(c[++input]);
  }
  return indices;
}

std::vector<tr::Index> expression(const cases::Call& c) {
  if (c.flag("typed")) return typed(c);
  std::istringstream notation(c.text("notation") + ",");
  std::vector<tr::Index> indices;
  std::size_t input = 0;
  for (std::string text; std::getline(notation, text, '@');) {
    if (!indices.empty()) indices.emplace_back(c[++input]);
    indices.emplace_back(text.starts_with(',') ? text.substr(1) : text);
  }
  return indices;
}

tr::Tensor counting(const tr::Shape& shape) {
  return tr::arange(shape.num_elements(), tr::DType::int32).reshape(shape);
}

const std::vector<cases::Entry> table{
    ENTRY("read", c[0](expression(c))),
    ENTRY("set", c[0].at(expression(c)).set(c.value(c.inputs.size() - 1))),
    ENTRY("add", c[0].at(expression(c)).add(c.value(c.inputs.size() - 1)))};

TEST(Index, AgreesWithNumPy) { cases::check("index", {}, table); }

TEST(Misuse, NeverCrashes) { cases::misuse("index", table); }

TEST(Index, TakesEverySpelling) {
  const tr::Tensor x = counting({2, 4});
  EXPECT_TRUE(
      same(x(0, Slice{1, -1}, tr::ellipsis, tr::newaxis), tr::tensor({1, 2}).reshape({2, 1})));
  EXPECT_TRUE(same(x(" -1 , None:+3:2, "), tr::tensor({4, 6})));
  EXPECT_TRUE(same(x[1][Slice{.step = -2}], tr::tensor({7, 5})));
  EXPECT_TRUE(same(x(":", tr::tensor(3)), tr::tensor({3, 7})));
  EXPECT_TRUE(same(x(), x));
}

TEST(Index, LeavesTheTensorAsItIs) {
  const tr::Tensor x = counting({3});
  EXPECT_TRUE(same(x.at(Slice{0, 2}).set(9.0), tr::tensor({9, 9, 2})));
  EXPECT_TRUE(same(x.at(tr::tensor({1, 1})).add(5), tr::tensor({0, 11, 2})));
  EXPECT_TRUE(same(x, tr::tensor({0, 1, 2})));
}

TEST(Index, SharesAnAlignedRun) {
  const tr::Tensor x = counting({4, 6, 8});
  const int* first = x.view<int>().data();
  EXPECT_EQ(x(1).view<int>().data(), first + 48);
  EXPECT_EQ(x(Slice{2}).view<int>().data(), first + 96);
  EXPECT_EQ(x("1, None, 2:4").view<int>().data(), first + 64);
  EXPECT_TRUE(same(x("1, 1, :2"), tr::tensor({56, 57})));
}

TEST(Index, NamesWhatIsWrong) {
  const tr::Tensor x = counting({2, 4});
  EXPECT_ERROR(x(0, -5), "index -5 is out of range for axis 1 with size 4");
  EXPECT_ERROR(x(SIZE_MAX), "out of range for axis 0 with size 2");
  EXPECT_ERROR(x(tr::newaxis, 0, tr::tensor({1, 4})),
               "index 4 is out of range for axis 1 with size 4");
  EXPECT_ERROR(x.at(tr::tensor({-3})).set(0), "at(...).set", "index -3", "axis 0 with size 2");
  EXPECT_ERROR(x(tr::tensor({true})), "mask bool[1] does not match axis 0 with size 2");
  EXPECT_ERROR(x(0, 0, 0), "too many indices: 3 for int32[2,4]");
  EXPECT_ERROR(x("..., ..."), "only one ellipsis");
  EXPECT_ERROR(x("::0"), "step", "axis 0");
  EXPECT_ERROR(x(tr::tensor(1.F)), "got float32[]; expected integers or bools");
  EXPECT_ERROR(x.at(0).set(0.5), "0.5 does not fit int32");
  EXPECT_ERROR(x.at(0).set(tr::tensor({1, 2})), "int32[2] does not broadcast to [4]");
  for (const char* bad :
       {"1:2:3:4", "a", "1,,2", ",", "1 2", "1.5", "+-1", "99999999999999999999"}) {
    EXPECT_ERROR(x(bad), bad, "expected a 64-bit integer");
  }
}

TEST(Index, NamesTheAxisWhenAGraphRuns) {
  const tr::Graph graph;
  tr::Tensor indices;
  std::vector<tr::Tensor> results;
  {
    const tr::GraphScope scope(graph);
    const tr::Tensor x = counting({2, 4});
    indices = graph.placeholder(tr::DType::int32, {-1});
    results = {x(":", indices), x.at(":", indices).set(0), tr::take(x, indices, 1)};
  }
  const tr::Session session(graph);
  for (const tr::Tensor& result : results) {
    EXPECT_ERROR(session.run({{indices, tr::tensor({0, -5})}}, {result}), "axis 1 with size 4");
  }
}

}  // namespace
