#include <tenrill/core/literal.h>
#include <tenrill/function/jit.h>
#include <tenrill/graph/graph.h>
#include <tenrill/graph/session.h>
#include <tenrill/state/lookup_table.h>

#include <map>
#include <random>

#include "support/support.h"

namespace {

using support::same;
using tr::DType;
using tr::LookupTable;
using tr::tensor;
using tr::Tensor;

TEST(Tables, LookUpKeysOfAnyShape) {
  const LookupTable ids(tensor({"a", "straße", ""}), tensor({1L, 2L, 3L}), -1);
  EXPECT_TRUE(
      same(ids.lookup(tensor({{"", "b"}, {"straße", "a"}})), tensor({{3L, -1L}, {2L, 1L}})));
  const LookupTable rows(tensor({7L}), tensor({{1.F, 2.F}}), 0);
  EXPECT_TRUE(same(rows.lookup(tensor({0L, 7L})), tensor({{0.F, 0.F}, {1.F, 2.F}})));
  const LookupTable words(DType::int64, "?");
  EXPECT_EQ(words.lookup(tensor(1L)).item<std::string>(), "?");
}

TEST(Tables, BehaveAsAMapDoes) {
  std::mt19937 random(2);
  const LookupTable table(DType::int64, -1L);
  const LookupTable untouched(DType::int64, -1L);
  std::map<long, long> expected;
  for (long step = 0; step < 200; ++step) {
    const auto key = static_cast<long>(random() % 20);
    if (random() % 3 == 0) {
      table.remove(tensor(key));
      expected.erase(key);
    } else {
      table.insert(tensor({key, key}), tensor({0L, step}));
      expected[key] = step;
    }
    ASSERT_EQ(table.size().item<long>(), expected.size());
  }
  const auto [keys, values] = table.entries();
  std::map<long, long> found;
  for (std::size_t i = 0; i < keys.size(); ++i)
    found[keys.view<long>()[i]] = values.view<long>()[i];
  EXPECT_EQ(found, expected);
  EXPECT_EQ(untouched.size().item<long>(), 0);
}

TEST(Tables, KeepProgramOrderInsideJit) {
  const LookupTable table(DType::string, 0L);
  const auto swap = tr::jit([&](const Tensor& key, const Tensor& value) {
    const Tensor old = table.lookup(key);
    EXPECT_EQ(old.shape(), key.shape());
    table.insert(key, value);
    return std::pair(old, table.lookup(key));
  });
  for (long i = 1; i < 50; ++i) {
    const auto [before, after] = swap(tensor("k"), tensor(i));
    ASSERT_EQ(before.item<long>(), i - 1);
    ASSERT_EQ(after.item<long>(), i);
  }
}

TEST(Tables, KeepTheirEntriesBetweenRunsOfAGraph) {
  const tr::Graph graph;
  const tr::GraphScope scope(graph);
  const LookupTable table(tensor({"a"}), tensor({5L}), 0);
  const tr::Operation fill = *tr::last_operation();
  const LookupTable other(DType::string, 0L);
  const tr::Session session(graph);
  session.run({}, {}, {fill});
  EXPECT_EQ(session.run({}, {table.lookup(tensor("a"))})[0].item<long>(), 5);
  EXPECT_EQ(session.run({}, {other.size()})[0].item<long>(), 0);
}

TEST(Tables, NameTheirMistakes) {
  const LookupTable table(DType::string, 0L);
  EXPECT_ERROR(table.lookup(tensor(1)), "keys of string");
  EXPECT_ERROR(table.insert(tensor({"a"}), tensor({1L, 2L})), "int64[1]");
  EXPECT_ERROR(LookupTable(DType::float32, 0L), "no table from float32 to int64");
  EXPECT_ERROR(LookupTable(DType::string, tensor({{1L}})), "a scalar or a vector");
  EXPECT_ERROR(tr::jit([] { return LookupTable(DType::string, 0L).size(); })(), "traced function");
}

}  // namespace
