// Paths and files that are not quite what Model::load asks for.

#include <tenrill/tenrill.h>

#include <random>

#include "serve/cases.h"

namespace {

namespace fs = std::filesystem;
using namespace std::literals;
using support::model_path;
using support::read_file;
using support::write_file;

constexpr std::string_view lfs_pointer =
    "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 12\n";

class Paths : public testing::Test {
 protected:
  fs::path copy(const std::string& model, const fs::path& to = "m") {
    fs::remove_all(temp / to);
    fs::create_directories(temp / to);
    fs::copy(model_path(model + "/model"), temp / to, fs::copy_options::recursive);
    return temp / to;
  }

  // Whether the variables and the assets of the "tables" model are both in use.
  static bool has_tables(const fs::path& path) {
    const tr::TensorMap pear = tr::Model::load(path)(tr::tensor({"pear"}));
    return pear.at("id").item<std::int64_t>() == 2 && pear.at("price").item<float>() == 2.5;
  }

  support::TempDir temp;
};

TEST_F(Paths, AnyWayOfNamingTheModelWorks) {
  const fs::path folder = copy("tables");
  fs::create_directory_symlink(folder, temp / "link");
  for (const fs::path& path : {folder / "saved_model.pb", folder / "", folder / "assets/..",
                               temp / "link", fs::relative(folder)}) {
    EXPECT_TRUE(has_tables(path)) << path;
  }
}

TEST_F(Paths, AnyFolderNameWorks) {
  for (const char* name : {"my model (1)", "modèle 模型", "run[3]", "a*b?", "back\\slash", "a:b",
                           "gs://bucket", "50%"}) {
    const fs::path folder = copy("tables", name);
    EXPECT_TRUE(has_tables(folder)) << name;
    EXPECT_FALSE(tr::inspect_model(folder).variables.empty()) << name;
  }
}

TEST_F(Paths, TheFolderAboveVersionsGivesTheHighestThatIsComplete) {
  copy("counter", "m/9");
  copy("tables", "m/10");
  copy("counter", "m/temp-11");
  fs::create_directory(temp / "m/12");
  EXPECT_TRUE(has_tables(temp / "m"));
  EXPECT_EQ(tr::inspect_model(temp / "m").path, temp / "m/10");
}

TEST_F(Paths, ASavedModelInTextFormLoads) {
  const fs::path folder = copy("counter");
  fs::remove(folder / "saved_model.pb");
  fs::copy(model_path("counter/saved_model.pbtxt"), folder);
  EXPECT_EQ(tr::Model::load(folder).signature("get")().only().view<float>()[1], 2);
}

TEST_F(Paths, AFolderWithNoModelSaysWhatItHolds) {
  EXPECT_ERROR(tr::Model::load(temp / "none"), "Model::load(", "No such file");
  EXPECT_ERROR_CODE(tr::Model::load(temp / "none"), not_found);
  EXPECT_ERROR(tr::Model::load(""), "the path is empty");
  EXPECT_ERROR(tr::Model::load(temp.path()), "It is empty");
  EXPECT_ERROR(tr::Model::load(copy("counter") / "variables"), "the folder above");
  EXPECT_ERROR(tr::Model::load(temp.path()), R"(these in it do: "m")");
  EXPECT_ERROR(tr::Model::load(model_path("frozen")), "give the path of its file", "graph.pb");
  EXPECT_ERROR(tr::Model::load(model_path("checkpoint")), "It is a checkpoint");
}

TEST_F(Paths, AMissingPartIsNamedAtLoad) {
  fs::remove_all(copy("sharded") / "variables");
  EXPECT_ERROR(tr::Model::load(temp / "m"), "variables/variables.index is missing");
  EXPECT_ERROR(tr::inspect_model(temp / "m"), "variables/variables.index is missing");
  for (const char* model : {"sharded", "tables", "tagged"}) {
    const fs::path original = model_path(model + "/model"s);
    for (const auto& entry : fs::recursive_directory_iterator(original)) {
      const fs::path name = entry.path().lexically_relative(original);
      if (!name.has_parent_path()) continue;
      fs::remove(copy(model) / name);
      EXPECT_ERROR(tr::Model::load(temp / "m"), name.string() + " is missing");
    }
  }
}

TEST_F(Paths, AGitLfsPointerForAnyPartIsNamed) {
  for (const std::string name : {"saved_model.pb", "variables/variables.index",
                                 "variables/variables.data-00000-of-00001", "assets/words.txt"}) {
    write_file(copy("tables") / name, lfs_pointer);
    EXPECT_ERROR(tr::Model::load(temp / "m"), name, "Git LFS pointer", "git lfs pull");
  }
}

TEST_F(Paths, ATruncatedPartIsCalledThat) {
  std::mt19937 random(5);
  for (const char* name :
       {"saved_model.pb", "variables/variables.index", "variables/variables.data-00000-of-00001"}) {
    const fs::path file = copy("tagged") / name;
    const std::string whole = read_file(file);
    for (int round = 0; round < 20; ++round) {
      const std::size_t size = round == 0 ? 0 : random() % whole.size();
      write_file(file, whole.substr(0, size));
      EXPECT_ERROR(tr::Model::load(temp / "m"), "truncated") << name << " cut to " << size;
    }
  }
}

TEST_F(Paths, DamagedOrForeignVariablesAreRefused) {
  const fs::path data = copy("tagged") / "variables/variables.data-00000-of-00001";
  write_file(data, std::string(fs::file_size(data), 'x'));
  EXPECT_ERROR_CODE(tr::Model::load(temp / "m"), data_loss);
  fs::copy(model_path("counter/model/variables"), temp / "m/variables",
           fs::copy_options::overwrite_existing | fs::copy_options::recursive);
  EXPECT_ERROR(tr::Model::load(temp / "m"), "from another model");
}

TEST_F(Paths, VariablesOfAnotherShapeAreRefused) {
  for (const std::int64_t width : {3, 5}) {
    const tr::nn::Sequential model(tr::nn::Input({2}), tr::nn::Dense(width, {.use_bias = false}));
    model.export_saved_model(temp / std::to_string(width));
  }
  fs::copy(temp / "5/variables", temp / "3/variables",
           fs::copy_options::overwrite_existing | fs::copy_options::recursive);
  for (const bool optimize : {false, true}) {
    EXPECT_ERROR(tr::Model::load(temp / "3", {.optimize = optimize}), "from another model",
                 "float32[2,5]; expected float32[2,3]");
  }
  EXPECT_ERROR(tr::nn::load_saved_model(temp / "3"), "from another model");
}

TEST_F(Paths, DeepTextIsRefusedBeforeItIsParsed) {
  const std::string braces(200, '{');
  const std::string start = "# " + braces +
                            "\nnode { name: 'a' op: 'NoOp' attr { key: '_k' value { s: '\\'" +
                            braces + "' } } ";
  write_file(temp / "flat.pbtxt", start + "}");
  EXPECT_NO_THROW(static_cast<void>(tr::inspect_model(temp / "flat.pbtxt")));
  for (const char* level : {"attr { key: '}}}' value { func { # }}}\n", "attr < value < func < "}) {
    std::string text = start;
    for (int i = 0; i < 20'000; ++i) text += level;
    write_file(temp / "deep.pbtxt", text);
    EXPECT_ERROR(tr::inspect_model(temp / "deep.pbtxt"), "nest more than 100 deep");
  }
}

TEST_F(Paths, AnotherFormatIsNamedWhateverTheFileIsCalled) {
  const std::vector<std::pair<std::string, std::string_view>> files{
      {read_file(model_path("sharded/model.tflite")), "TensorFlow Lite"},
      // ModelProto { ir_version: 8, producer_name: "pytorch" }
      {"\x08\x08\x12\x07pytorch", "ONNX"},
      {"\x1f\x8b\x08", "gzip"},
      {"\n<!DOCTYPE html>", "web page"},
      {"\xFF\xFEn\0o\0d\0e\0"s, "UTF-16"},
      {"Dear reader,", "it is text, but"},
      {"\x89PNG\r\n\x1a\n", "is not a TensorFlow graph"}};
  for (const auto& file : files) {
    write_file(temp / "model.pb", file.first);
    EXPECT_ERROR(tr::Model::load(temp / "model.pb"), file.second);
    EXPECT_ERROR(tr::inspect_model(temp / "model.pb"), file.second);
    EXPECT_ERROR(tr::Model::from_bytes(file.first), file.second);
  }
  EXPECT_ERROR(tr::Model::load(model_path("checkpoint/ckpt.index")), "part of a checkpoint");
  EXPECT_ERROR(tr::Model::from_bytes(read_file(model_path("keras/model.keras"))), "Keras archive");
  EXPECT_ERROR(tr::Model::load(model_path("keras/model.weights.h5")), "weights only");
  EXPECT_ERROR(tr::Model::load(model_path("keras/model/fingerprint.pb")), "Load the folder");
  EXPECT_ERROR(tr::Model::from_bytes(read_file(model_path("keras/model/saved_model.pb"))),
               "Use Model::load");
}

TEST_F(Paths, AGraphPastTheLimitIsRefusedWithoutReadingIt) {
  write_file(temp / "huge.pb", "\n\x01");
  fs::resize_file(temp / "huge.pb", std::uintmax_t{1} << 36);
  EXPECT_ERROR(tr::Model::load(temp / "huge.pb"), "at most 2147483647");
}

// The format has no end mark, so a cut between two nodes leaves a valid graph of fewer nodes.
TEST(FrozenGraphs, ACutInsideANodeIsCalledTruncated) {
  const std::string whole = read_file(model_path("frozen/graph.pb"));
  const std::string text = read_file(model_path("frozen/graph.pbtxt"));
  std::size_t fields = 0;  // the text has one line with just a brace for each top-level field
  for (std::size_t at = 0; (at = text.find("\n}\n", at)) != std::string::npos; ++at) ++fields;
  std::size_t loads = 0;
  for (std::size_t size = 2; size < whole.size(); ++size) {
    try {
      tr::Model::from_bytes(std::string_view(whole).substr(0, size));
      ++loads;
    } catch (const tr::Error& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("truncated")) << "cut to " << size;
    }
  }
  EXPECT_LT(loads, fields);
  EXPECT_ERROR(tr::Model::from_bytes(text.substr(0, text.rfind('}'))), "truncated");
}

}  // namespace
