// What Python reads and writes is checked in training_files_test.py.

#include <tenrill/core/dispatch.h>
#include <tenrill/core/literal.h>
#include <tenrill/function/jit.h>
#include <tenrill/io/checkpoint.h>

#include <atomic>
#include <thread>

#include "io/training_files.h"

namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::IsEmpty;
using training::names_in;
using training::step_of;
using training::weights_at;

const std::string first_index = "tenrill-1.index";
const std::string first_data = "tenrill-1.data-00000-of-00001";

TEST(Checkpoint, IsReplacedAndKeepsOtherFiles) {
  const support::TempDir temp;
  const fs::path path = temp / "runs/a [1]/best.index";
  tr::save_checkpoint(path / "", weights_at(1));
  EXPECT_THAT(names_in(path), ElementsAre("checkpoint", first_data, first_index));
  EXPECT_EQ(step_of(path / "tenrill-1"), 1);
  support::write_file(path / "notes.txt", "mine");
  tr::save_checkpoint(path, weights_at(2));
  EXPECT_EQ(step_of(path), 2);
  EXPECT_THAT(names_in(path), ElementsAre("checkpoint", "notes.txt",
                                          "tenrill-2.data-00000-of-00001", "tenrill-2.index"));
  EXPECT_THAT(names_in(path.parent_path()), ElementsAre("best.index"));
}

TEST(Checkpoint, GoesInAnEmptyFolderAndThroughALink) {
  const support::TempDir temp;
  fs::create_directory(temp / "real");
  fs::create_directory_symlink("real", temp / "link");
  tr::save_checkpoint(temp / "link", weights_at(1));
  EXPECT_TRUE(fs::is_symlink(temp / "link"));
  EXPECT_EQ(step_of(temp / "real"), 1);
}

TEST(Checkpoint, ListsItsTensorsByName) {
  const support::TempDir temp;
  tr::save_checkpoint(temp.path(), {{"b", tr::tensor({"x", "y"})}, {"a/w", tr::tensor(1.5)}});
  std::vector<std::string> lines;
  for (const auto& [name, dtype, shape] : tr::list_checkpoint(temp.path())) {
    lines.push_back(name + ' ' + std::string(to_string(dtype)) + to_string(shape));
  }
  EXPECT_THAT(lines, ElementsAre("a/w float64[]", "b string[2]"));
}

TEST(Checkpoint, ReplacesNothingOfAnothers) {
  const support::TempDir temp;
  support::write_file(temp / "file", "mine");
  EXPECT_ERROR(tr::save_checkpoint(temp / "file", weights_at(1)), "save_checkpoint(", "is a file");
  EXPECT_ERROR(tr::save_checkpoint(temp.path(), weights_at(1)), R"(has "file")");
  EXPECT_ERROR(tr::save_checkpoint(temp / "file/below", weights_at(1)), "cannot use");
  EXPECT_ERROR(tr::CheckpointManager(temp / "file"), "is a file");

  tr::CheckpointManager early(temp.path());
  const std::string pythons = "model_checkpoint_path: \"ckpt-1\"\n";
  support::write_file(temp / "checkpoint", pythons);
  EXPECT_ERROR_CODE(tr::save_checkpoint(temp.path(), weights_at(1)), already_exists);
  EXPECT_ERROR_CODE(tr::CheckpointManager(temp.path()), already_exists);
  EXPECT_ERROR_CODE(early.save(weights_at(1)), already_exists);
  early.clear();
  EXPECT_THAT(names_in(temp.path()), ElementsAre("checkpoint", "file"));
  EXPECT_EQ(support::read_file(temp / "checkpoint"), pythons);

  const fs::path managed = tr::CheckpointManager(temp / "run").save(weights_at(1));
  EXPECT_ERROR(tr::save_checkpoint(temp / "run", weights_at(2)), "CheckpointManager's");
  EXPECT_ERROR(tr::save_checkpoint(managed, weights_at(2)), "CheckpointManager's");
}

TEST(Checkpoint, RefusesWhatItCannotHold) {
  const support::TempDir temp;
  const auto save = [&](const std::string& name, const tr::Tensor& value) {
    tr::save_checkpoint(temp / "c", {{name, value}});
  };
  EXPECT_ERROR(tr::save_checkpoint("", weights_at(1)), "path is empty");
  EXPECT_ERROR(tr::save_checkpoint(temp / "c", {}), "no tensors");
  EXPECT_ERROR(save("", tr::tensor(1)), "not empty");
  EXPECT_ERROR(save({"a\0b", 3}, tr::tensor(1)), R"('a\x00b')");
  EXPECT_ERROR(save("\xff", tr::tensor(1)), "UTF-8");
  EXPECT_ERROR(save("w", {}), R"("w" is undefined)");
  EXPECT_ERROR(save("w", tr::dispatch("MutexV2", {})[0]), "resource");
  const tr::Tensor one = tr::tensor(std::int64_t{1});
  const tr::Tensor dataset = tr::dispatch("RangeDataset", {one, one, one},
                                          {{"output_types", std::vector{tr::DType::int64}},
                                           {"output_shapes", std::vector<tr::Shape>(1)}})[0];
  EXPECT_ERROR(save("w", dataset), "variant");
  const auto traced = tr::jit([&](const tr::Tensor& x) {
    save("w", x);
    return x;
  });
  EXPECT_ERROR(traced(one), "symbolic");
  EXPECT_THAT(names_in(temp.path()), IsEmpty());
}

TEST(Checkpoint, SaysWhenThereIsNone) {
  const support::TempDir temp;
  EXPECT_ERROR_CODE(tr::load_checkpoint(temp / "none"), not_found);
  EXPECT_ERROR_CODE(tr::list_checkpoint(temp.path()), not_found);
  support::write_file(temp / "w.npz", std::string(100, 'x'));
  EXPECT_ERROR(tr::load_checkpoint(temp / "w.npz"), "load_checkpoint(", "no checkpoint");
}

TEST(Checkpoint, NoDamageGoesUnnoticed) {
  const support::TempDir temp;
  const tr::TensorMap saved{{"s", tr::tensor({"ab", "c"})}, {"w", tr::tensor({1.F, 2.F})}};
  tr::save_checkpoint(temp.path(), saved);
  for (const fs::path& file : {temp / first_index, temp / first_data}) {
    const std::string whole = support::read_file(file);
    for (std::size_t at = 0; at < whole.size(); ++at) {
      SCOPED_TRACE(file.string() + " at " + std::to_string(at));
      support::write_file(file, whole.substr(0, at));
      EXPECT_ERROR_CODE(tr::load_checkpoint(temp.path()), data_loss);
      std::string altered = whole;
      altered[at] ^= 0x55;
      support::write_file(file, altered);
      try {  // the footer's padding means nothing
        EXPECT_TRUE(support::same(tr::load_checkpoint(temp.path()), saved));
      } catch (const tr::Error& error) {
        EXPECT_EQ(error.code(), tr::ErrorCode::data_loss) << error.what();
      }
    }
    support::write_file(file, whole);
  }
  fs::remove(temp / first_data);
  EXPECT_ERROR(tr::load_checkpoint(temp.path()), "damaged", first_data);
}

TEST(Checkpoint, DamageDeepInALongIndexLosesNoTensorsInSilence) {
  const support::TempDir temp;
  tr::TensorMap saved;
  for (char c = 'a'; c <= 'z'; ++c) saved.emplace(std::string(40'000, c), tr::tensor(1));
  tr::save_checkpoint(temp.path(), saved);
  EXPECT_EQ(tr::list_checkpoint(temp.path()).size(), saved.size());
  std::string index = support::read_file(temp / first_index);
  index[index.size() / 2] ^= 1;
  support::write_file(temp / first_index, index);
  EXPECT_ERROR_CODE(tr::list_checkpoint(temp.path()), data_loss);
}

TEST(Checkpoint, AFullDiskLeavesThePreviousOne) {
  const support::TempDir temp;
  tr::CheckpointManager manager(temp / "run", {.max_to_keep = 1});
  manager.save(weights_at(1));
  tr::save_checkpoint(temp / "best", weights_at(1));
  const tr::TensorMap tiny{{"step", tr::tensor(2)}};
  // The first fails in the data, and the second in the index.
  for (const tr::TensorMap& tensors : {weights_at(2), tiny}) {
    EXPECT_ERROR_CODE(training::with_room(64, [&] { manager.save(tensors); }), resource_exhausted);
    for (const fs::path& path : {temp / "best", temp / "new"}) {
      EXPECT_ERROR_CODE(training::with_room(64, [&] { tr::save_checkpoint(path, tensors); }),
                        resource_exhausted);
    }
  }
  EXPECT_EQ(step_of(temp / "run"), 1);
  EXPECT_EQ(step_of(temp / "best"), 1);
  EXPECT_THAT(names_in(temp.path()), ElementsAre("best", "run"));
  EXPECT_THAT(names_in(temp / "run"), ElementsAre("checkpoint", "ckpt-1"));
  EXPECT_THAT(names_in(temp / "best"), ElementsAre("checkpoint", first_data, first_index));
}

// A write that is buffered fails only when its file is closed, where an error is easily lost.
TEST(Checkpoint, ADiskThatIsOneByteShortIsFull) {
  const support::TempDir temp;
  for (const unsigned count : {1U, 500U, 3'000'000U}) {
    const tr::TensorMap saved{{"w", tr::Tensor::copy(std::vector(count, 7), {count})}};
    const fs::path path = temp / std::to_string(count);
    tr::save_checkpoint(path, saved);
    const auto room = std::max(fs::file_size(path / first_index), fs::file_size(path / first_data));
    EXPECT_ERROR_CODE(training::with_room(room - 1, [&] { tr::save_checkpoint(path, saved); }),
                      resource_exhausted);
    EXPECT_THAT(names_in(path), ElementsAre("checkpoint", first_data, first_index));
    EXPECT_TRUE(support::same(tr::load_checkpoint(path), saved));
  }
}

TEST(Checkpoint, WritersAndReadersCanShareAFolder) {
  const support::TempDir temp;
  const auto save = [&](int step) {
    tr::save_checkpoint(temp / "best", weights_at(step));
    tr::CheckpointManager(temp / "run", {.max_to_keep = 1}).save(weights_at(step));
  };
  save(0);
  std::atomic<int> writing = 2;
  const auto write = [&] {
    for (int step = 1; step <= 5; ++step) EXPECT_NO_THROW(save(step));
    --writing;
  };
  const std::jthread first(write);
  const std::jthread second(write);
  while (writing > 0) {
    EXPECT_GE(step_of(temp / "best"), 0);
    EXPECT_GE(step_of(temp / "run"), 0);
    EXPECT_NE(tr::CheckpointManager(temp / "run").latest(), std::nullopt);
  }
  EXPECT_THAT(names_in(temp / "run"), ElementsAre("checkpoint", "ckpt-11"));
}

TEST(CheckpointManager, KeepsTheNewestAndGoesOnAfterAMove) {
  const support::TempDir temp;
  tr::CheckpointManager manager(temp / "run", {.max_to_keep = 2});
  EXPECT_EQ(manager.latest(), std::nullopt);
  manager.clear();
  EXPECT_FALSE(fs::exists(temp / "run"));
  for (int step = 1; step <= 10; ++step) EXPECT_EQ(step_of(manager.save(weights_at(step))), step);
  EXPECT_THAT(manager.all(), ElementsAre(temp / "run/ckpt-9", temp / "run/ckpt-10"));

  fs::rename(temp / "run", temp / "moved");
  EXPECT_EQ(step_of(temp / "moved"), 10);
  tr::CheckpointManager later(temp / "moved", {.max_to_keep = std::nullopt});
  EXPECT_EQ(later.latest(), temp / "moved/ckpt-10");
  EXPECT_EQ(later.save(weights_at(11)), temp / "moved/ckpt-11");
  EXPECT_EQ(later.all().size(), 3);
  EXPECT_ERROR(tr::CheckpointManager(temp.path(), {.max_to_keep = 0}), "max_to_keep is 0");
}

TEST(CheckpointManager, RemovesOnlyItsOwnFiles) {
  const support::TempDir temp;
  tr::save_checkpoint(temp / "ckpt-2", weights_at(7));
  support::write_file(temp / "ckpt-3", "mine");
  tr::CheckpointManager manager(temp.path(), {.max_to_keep = 1});
  support::write_file(manager.save(weights_at(1)) / "notes.txt", "mine");
  EXPECT_EQ(manager.save(weights_at(2)), temp / "ckpt-4");
  fs::copy(temp / "ckpt-4", temp / "best");
  fs::create_directory_symlink("best", temp / "ckpt-9");
  manager.clear();
  EXPECT_EQ(manager.latest(), std::nullopt);
  EXPECT_THAT(names_in(temp.path()), ElementsAre("best", "ckpt-1", "ckpt-2", "ckpt-3", "ckpt-9"));
  EXPECT_THAT(names_in(temp / "ckpt-1"), ElementsAre("notes.txt"));
  EXPECT_EQ(step_of(temp / "ckpt-2"), 7);
  EXPECT_EQ(step_of(temp / "best"), 2);
}

TEST(CheckpointManager, DoesNotPassOverADamagedCheckpoint) {
  const support::TempDir temp;
  tr::CheckpointManager manager(temp.path());
  manager.save(weights_at(1));
  const fs::path last = manager.save(weights_at(2));
  for (const fs::path& file : fs::directory_iterator(last)) fs::resize_file(file, 0);
  EXPECT_EQ(manager.latest(), last);
  EXPECT_ERROR_CODE(tr::load_checkpoint(last), data_loss);
  EXPECT_ERROR_CODE(tr::load_checkpoint(temp.path()), data_loss);
}

}  // namespace
