// What a checkpoint's next writer tidies away, besides what every writer promises.

#include <set>

#include "io/training_files.h"
#include "writers/interrupted.h"

namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using training::names_in;
using training::step_of;
using training::weights_at;

TEST_F(Interrupted, ASaveLeavesNothingOrTheOldOrTheNew) {
  std::set<int> steps;
  for (const fs::path& left : moments_of([&] {
         tr::save_checkpoint(live / "best", weights_at(1));
         tr::save_checkpoint(live / "best", weights_at(2));
       })) {
    const int step = fs::exists(left / "best") ? step_of(left / "best") : 0;
    EXPECT_TRUE(steps.upper_bound(step) == steps.end()) << left;
    steps.insert(step);
    tr::save_checkpoint(left / "best", weights_at(3));
    EXPECT_EQ(step_of(left / "best"), 3);
    EXPECT_THAT(names_in(left), ElementsAre("best"));
    EXPECT_EQ(names_in(left / "best").size(), 3);
  }
  EXPECT_THAT(steps, ElementsAre(0, 1, 2));
}

TEST_F(Interrupted, AManagerLeavesTheOldOrTheNewAndTheNextOneTidies) {
  tr::CheckpointManager manager(live, {.max_to_keep = 1});
  manager.save(weights_at(1));
  std::set<int> steps;
  for (const fs::path& left : moments_of([&] { manager.save(weights_at(2)); })) {
    steps.insert(step_of(left));
    tr::CheckpointManager later(left, {.max_to_keep = 1});
    EXPECT_EQ(names_in(left).size(), later.all().size() + 1);
    EXPECT_EQ(step_of(later.latest().value()), step_of(left));
    const fs::path next = later.save(weights_at(3));
    EXPECT_THAT(names_in(left), ElementsAre("checkpoint", next.filename().string()));
  }
  EXPECT_THAT(steps, ElementsAre(1, 2));
}

TEST_F(Interrupted, ASaveThatFindsNoRoomLeavesTheOld) {
  run_out_of_room([&](int step) { tr::save_checkpoint(live, weights_at(step)); },
                  [&] { return step_of(live); });
  EXPECT_EQ(names_in(live).size(), 3);
}

TEST_F(Interrupted, AManagerThatFindsNoRoomLeavesTheOld) {
  tr::CheckpointManager manager(live, {.max_to_keep = 1});
  run_out_of_room([&](int step) { manager.save(weights_at(step)); },
                  [&] {
                    EXPECT_EQ(step_of(manager.latest().value()), step_of(live));
                    return step_of(live);
                  });
  EXPECT_EQ(names_in(live).size(), 2);
}

TEST_F(Interrupted, ClearingLeavesTheLatestOrNone) {
  tr::CheckpointManager manager(live);
  manager.save(weights_at(1));
  manager.save(weights_at(2));
  std::set<int> steps;
  for (const fs::path& left : moments_of([&] { manager.clear(); })) {
    const std::optional<fs::path> latest = tr::CheckpointManager(left).latest();
    steps.insert(latest ? step_of(left) : 0);
    EXPECT_EQ(fs::is_empty(left), !latest);
  }
  EXPECT_THAT(steps, ElementsAre(0, 2));
}

}  // namespace
