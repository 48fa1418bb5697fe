// Functions that are exported and then served. tests/nn/export_test.py has other programs' view.
#include <tenrill/ops/raw.h>
#include <tenrill/tenrill.h>

#include "support/support.h"

namespace {

namespace fs = std::filesystem;
using support::same;
using tr::DType;

// The optimiser's graph, and the one that was saved.
std::array<tr::Model, 2> both_ways(const fs::path& folder) {
  return {tr::Model::load(folder), tr::Model::load(folder, {.optimize = false})};
}

tr::ExportedFunction times(double factor) {
  return tr::exported([=](const tr::Tensor& x) { return x * factor; }, {{"x"}});
}

TEST(Export, NamesAJittedFunctionsInputsAndOutputs) {
  const support::TempDir folder;
  const tr::Variable w(tr::tensor({2.f, 3.f}));
  const tr::Tensor offset = tr::tensor({10.f, 20.f});
  const auto function = tr::jit([&](const tr::Tensor& z, const tr::Tensor& a) {
    return std::tuple(z * w + offset - a, a, a);
  });
  tr::export_saved_model(folder / "m", tr::exported(function, {{"z", DType::float32, {-1, 2}},
                                                               {"ä b", DType::float32, {}}}));
  w.assign(0);
  for (const tr::Model& model : both_ways(folder / "m")) {
    ASSERT_EQ(model.signatures().size(), 2);
    for (const char* name : {"serve", "serving_default"}) {
      EXPECT_TRUE(same(model.signature(name)({{"z", tr::ones({1, 2})}, {"ä b", tr::tensor(1.f)}}),
                       {{"output_0", tr::tensor({{11.f, 22.f}})},
                        {"output_1", tr::tensor(1.f)},
                        {"output_2", tr::tensor(1.f)}}));
    }
    EXPECT_ERROR(model({{"z", tr::ones({1, 3})}, {"ä b", tr::tensor(1.f)}}), "float32[?,2]");
  }
}

TEST(Export, SharesStateBetweenSignatures) {
  const support::TempDir folder;
  const tr::Variable total(tr::tensor(5.f));
  const tr::LookupTable seen(tr::tensor({"a"}), tr::tensor({1.f}), -1);
  const auto add = [&](const tr::Tensor& key, const tr::Tensor& x) {
    total.assign_add(x);
    seen.insert(key, total);
    return tr::TensorMap{{"total", total}};
  };
  tr::export_saved_model(
      folder / "m",
      {{"add", tr::exported(add, {{"key", DType::string, {}}, {"x", DType::float32, {}}})},
       {"find", tr::exported([&](const tr::Tensor& keys) { return seen.lookup(keys); },
                             {{"keys", DType::string, {-1}}})},
       {"reset", tr::exported([&] { total.assign(0); })}});
  EXPECT_EQ(total.read().item<float>(), 5);
  for (const tr::Model& model : both_ways(folder / "m")) {
    const auto added = [&](const char* key) {
      return model.signature("add")({{"key", tr::tensor(key)}, {"x", tr::tensor(2.f)}}).at("total");
    };
    EXPECT_EQ(added("b").item<float>(), 7);
    EXPECT_TRUE(model.signature("reset")({}).empty());
    EXPECT_EQ(added("c").item<float>(), 2);
    EXPECT_TRUE(same(model.signature("find")({{"keys", tr::tensor({"a", "b", "c", "d"})}}).only(),
                     tr::tensor({1.f, 7.f, 2.f, -1.f})));
  }
}

TEST(Export, KeepsTablesThatAreEmptyOrHoldVectors) {
  const support::TempDir folder;
  const tr::LookupTable empty(DType::string, tr::tensor(4.f));
  const tr::LookupTable rows(tr::tensor({"a"}), tr::tensor({{1.f, 2.f}}), 0);
  const auto find = [&](const tr::Tensor& key) { return rows.lookup(key) + empty.lookup(key); };
  tr::export_saved_model(folder / "m", tr::exported(find, {{"key", DType::string, {}}}));
  for (const tr::Model& model : both_ways(folder / "m"))
    EXPECT_TRUE(same(model({{"key", tr::tensor("a")}}).only(), tr::tensor({5.f, 6.f})));
}

TEST(Export, TakesAssetsAlong) {
  const support::TempDir folder;
  std::vector<tr::Tensor> files;
  for (const std::string language : {"de", "fr"}) {
    fs::create_directory(folder / language);
    support::write_file(folder / language / "words.txt", language);
    files.push_back(tr::asset(folder / language / "words.txt"));
  }
  const auto read = tr::jit(
      [&] { return tr::stack({tr::raw::ReadFile(files[0]), tr::raw::ReadFile(files[1])}); });
  tr::export_saved_model(folder / "m", tr::exported(read));
  for (const char* language : {"de", "fr"}) fs::remove_all(folder / language);
  fs::rename(folder / "m", folder / "moved");
  for (const tr::Model& model : both_ways(folder / "moved"))
    EXPECT_TRUE(same(model({}).only(), tr::tensor({"de", "fr"})));
  EXPECT_ERROR(tr::asset(folder / "de"), "no such file");
}

TEST(Export, KeepsLoopsWithinLoops) {
  const support::TempDir folder;
  const auto power = [](const tr::Tensor& x, const tr::Tensor& n) {
    const auto repeat = [&](const tr::Tensor& first, const auto& step) {
      using State = std::pair<tr::Tensor, tr::Tensor>;
      return tr::while_loop(
                 [&](const tr::Tensor&, const tr::Tensor& i) { return i < n; },
                 [&](const tr::Tensor& y, const tr::Tensor& i) { return State(step(y), i + 1); },
                 State(first, tr::tensor(0)))
          .first;
    };
    return repeat(tr::tensor(1.f), [&](const tr::Tensor& outer) {
      return repeat(outer, [&](const tr::Tensor& inner) { return inner * x; });
    });
  };
  tr::export_saved_model(folder / "m",
                         tr::exported(power, {{"x", DType::float32, {}}, {"n", DType::int32, {}}}));
  for (const tr::Model& model : both_ways(folder / "m"))
    EXPECT_EQ(model({{"x", tr::tensor(2.f)}, {"n", tr::tensor(3)}}).only().item<float>(), 512);
}

TEST(Export, ReplacesOnlyAnEarlierExport) {
  const support::TempDir folder;
  const auto answer = [&](const char* name) {
    return tr::Model::load(folder / name)({{"x", tr::tensor(1.f)}}).only().item<float>();
  };
  tr::export_saved_model(folder / "m", times(2));
  tr::export_saved_model(folder / "m", times(3));
  const auto broken = [](const tr::Tensor& x) { return x + tr::tensor(1); };
  EXPECT_ERROR(tr::export_saved_model(folder / "m", tr::exported(broken, {{"x"}})), "serve");
  EXPECT_EQ(answer("m"), 3);

  const tr::Model model = tr::Model::load(folder / "m");
  EXPECT_ERROR(model.save_optimized(folder / "m"), "did not write");
  model.save_optimized(folder / "fast");
  EXPECT_ERROR(tr::export_saved_model(folder / "fast", times(4)), "did not write");
  support::write_file(folder / "m/notes.txt", "mine");
  EXPECT_ERROR(tr::export_saved_model(folder / "m", times(4)), "notes.txt");
  EXPECT_EQ(answer("m"), 3);
  EXPECT_EQ(answer("fast"), 3);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
}

TEST(Export, RefusesWhatCannotBeSaved) {
  const support::TempDir folder;
  const fs::path path = folder / "m";
  using Signatures = std::map<std::string, tr::ExportedFunction>;
  const auto sum = [](const tr::Tensor& a, const tr::Tensor& b) { return a + b; };
  EXPECT_ERROR(tr::export_saved_model(path, Signatures()), "no signature");
  EXPECT_ERROR(tr::export_saved_model(path, tr::ExportedFunction()), "no function");
  EXPECT_ERROR(tr::export_saved_model(path, {{"variables", times(1)}}), "variables", "another use");
  EXPECT_ERROR(tr::export_saved_model(path, tr::exported(sum, {{"a"}, {"a"}})), "two inputs");
  EXPECT_ERROR(tr::export_saved_model(path, tr::exported(sum, {{"a"}, {""}})), "no name");
  EXPECT_ERROR(tr::export_saved_model(path, tr::exported([] { return tr::Tensor(); })),
               "undefined");
  const tr::Variable v(tr::tensor(1.f));
  EXPECT_ERROR(tr::export_saved_model(path, tr::exported([&] { return v.handle(); })), "resource");
  const tr::Tensor list = tr::raw::TensorListFromTensor(tr::ones({2}), tr::tensor(-1));
  const auto length = [&] { return tr::raw::TensorListLength(list); };
  EXPECT_ERROR(tr::export_saved_model(path, tr::exported(length)), "variant", "cannot be saved");
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

}  // namespace
