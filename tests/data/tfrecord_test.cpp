// TFRecord files and examples, to and from Python.

#include <spawn.h>
#include <sys/wait.h>

#include "data/helpers.h"

namespace data_test {
namespace {

using TFRecords = WithFiles;

std::vector<data::Feature> features() {
  return {{"id", DType::int64},
          {"point", DType::float32, {2, 2}},
          {"tags", DType::string, {-1}, "-"},
          {.name = "weight", .missing = 1}};
}

Strings records_of(const std::filesystem::path& path) {
  return elements<std::string>(data::from_tfrecords(path));
}

bool python_accepts(const std::filesystem::path& folder) {
  Strings words{TENRILL_PYTHON,
                "-B",
                support::source_path("tests/data/tfrecord_peer.py"),
                folder,
                "TF_CPP_MIN_LOG_LEVEL=3",
                "KERAS_HOME=" + folder.string()};
  std::array<char*, 5> arguments{words[0].data(), words[1].data(), words[2].data(),
                                 words[3].data()};
  // Nothing is inherited: what is preloaded for the runtime under test does not suit Python.
  std::array<char*, 3> environment{words[4].data(), words[5].data()};
  pid_t child = 0;
  int status = 0;
  return ::posix_spawn(&child, arguments[0], nullptr, nullptr, arguments.data(),
                       environment.data()) == 0 &&
         ::waitpid(child, &status, 0) == child && status == 0;
}

TEST_F(TFRecords, GivePythonsFeatures) {
  for (const std::string compression : {"", "GZIP", "ZLIB"}) {
    expect_items(data::from_tfrecords(sample("examples" + compression + ".tfrecord"), features()),
                 "examples");
  }
  const Dataset batches = data::from_tfrecords(sample("examples.tfrecord")).batch(3);
  expect_items(batches.map([](const Tensor& x) { return data::parse_example(x, features()); }),
               "example_batches");
  const Item eager = data::parse_example((*batches.begin())[0], features());
  EXPECT_TRUE(same(eager.at("tags"), answer("example_batches.0.2")));
}

TEST_F(TFRecords, AnExampleCanBeLookedInto) {
  const tr::Example example = tr::Example::parse(records_of(sample("examples.tfrecord"))[3]);
  EXPECT_EQ(example.names(), (Strings{"id", "point", "tags", "weight"}));
  EXPECT_TRUE(same(example.at("id"), answer("examples.3.0").reshape({1})));
  EXPECT_TRUE(same(example.at("point"), answer("examples.3.1").reshape({4})));
  EXPECT_TRUE(same(example.at("tags"), answer("examples.3.2")));
  EXPECT_ERROR(example.at("label"), "no feature \"label\"", "\"weight\"");
  EXPECT_ERROR_CODE(tr::Example::parse("\x0A\x7F"), data_loss);
}

TEST_F(TFRecords, ALengthThatLooksCompressedIsNot) {
  for (const std::size_t length : {0x088B1FU, 0x9C78U}) {
    EXPECT_TRUE(records_of(sample(std::to_string(length) + ".tfrecord")) ==
                Strings{std::string(length, 'x')});
  }
}

TEST_F(TFRecords, PythonReadsWhatIsWritten) {
  Strings records{"", std::string("a\0b", 3), ""};
  for (std::int64_t i = 0; i < 200'000; ++i) records[2] += static_cast<char>(i * i % 251);
  data::TFRecordWriter writer(folder / "plain");
  for (const std::string& record : records) writer.write(record);
  writer.close();
  const Dataset strings = data::from_tensor_slices(tr::tensor(records));
  EXPECT_EQ(data::write_tfrecords(folder / "packed", strings, {.compress = true}), 3);
  const tr::TensorMap columns{{"id", tr::tensor({-1, 7})},
                              {"name", tr::tensor({"straße", ""})},
                              {"point", tr::tensor({{0.5F, 1.5F}, {2.5F, -3.5F}})}};
  data::write_tfrecords(folder / "examples", data::from_tensor_slices(columns));
  EXPECT_TRUE(python_accepts(folder.path()));
  EXPECT_TRUE(records_of(folder / "packed") == records);
}

TEST_F(TFRecords, AFileAppearsWholeOrNotAtAll) {
  const std::filesystem::path path = folder / "records";
  data::TFRecordWriter(path).write("old");
  try {
    data::TFRecordWriter writer(path);
    writer.write(std::string(100'000, 'x'));
    EXPECT_EQ(records_of(path), Strings{"old"});
    throw std::runtime_error("interrupted");
  } catch (const std::runtime_error&) {
    EXPECT_EQ(records_of(path), Strings{"old"});
  }
  EXPECT_ERROR(data::write_tfrecords(path, data::range(3)), "tensor 0 has no name");
  EXPECT_ERROR(data::write_tfrecords(path, data::range(3).repeat()), "endless");
  EXPECT_EQ(records_of(path), Strings{"old"});
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);

  data::TFRecordWriter empty(path, {.compress = true});
  empty.close();
  EXPECT_EQ(records_of(path), Strings());
  EXPECT_ERROR(empty.write("late"), "closed");
  EXPECT_ERROR_CODE(data::TFRecordWriter(folder / "absent/records"), not_found);
}

TEST_F(TFRecords, EveryChangedOrMissingByteIsNoticed) {
  data::write_tfrecords(folder / "whole", data::from_tensor_slices(tr::tensor({"one", "two"})));
  const std::string whole = support::read_file(folder / "whole");
  for (std::size_t i = 0; i < whole.size(); ++i) {
    std::string changed = whole;
    changed[i] ^= 0x10;
    EXPECT_ERROR_CODE(records_of(file(changed)), data_loss) << i;
    if (i % (whole.size() / 2) == 0) continue;  // between records
    EXPECT_ERROR_CODE(records_of(file(whole.substr(0, i))), data_loss) << i;
  }
  EXPECT_ERROR(records_of(file(whole.substr(0, 30))), "données", "truncated in record 2");
  EXPECT_ERROR(records_of(file("name,price\nbolt,1\n")), "not a TFRecord file");
}

TEST_F(TFRecords, WrongFeaturesAreNamed) {
  const auto read = [](const data::Feature& feature) {
    return elements<float>(data::from_tfrecords(sample("examples.tfrecord"), {feature}));
  };
  EXPECT_ERROR(read({"weight"}), "weight", "required");
  EXPECT_ERROR(read({"id"}), "id", "int64");
  EXPECT_ERROR(read({.name = "point", .shape = {3}}), "point");
  EXPECT_ERROR(read({"id", DType::int32}), "feature \"id\"", "float32, int64 or string");
  EXPECT_ERROR(read({.name = "point", .shape = {2, -1}}), "only the first can be unknown");
  EXPECT_ERROR(data::to_example(tr::TensorMap{{"x", tr::tensor(0.1)}}), "\"x\" is float64");
}

}  // namespace
}  // namespace data_test
