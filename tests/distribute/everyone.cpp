#include "distribute/everyone.h"

#include <cstdlib>

namespace everyone {
namespace {

// A worker has to join before its first op.
class Joining : public testing::Environment {
  void SetUp() override { strategy(); }
};

const testing::Environment* const joining = testing::AddGlobalTestEnvironment(new Joining);

}  // namespace

const tr::distribute::Strategy& strategy() {
  static const tr::distribute::Strategy joined = [] {
    const char* devices = std::getenv("TEST_DEVICES");
    tr::configure({.eager = {.cpu_devices = devices != nullptr ? std::stoi(devices) : 3}});
    // Small packs, so that the models here need several.
    return tr::distribute::MultiWorkerMirroredStrategy(
        {.pack_bytes = 200, .data_is_sharded = data_is_sharded()});
  }();
  return joined;
}

bool data_is_sharded() { return std::getenv("TEST_SHARDED") != nullptr; }

tr::Tensor own_rows(const tr::Tensor& x) {
  if (!data_is_sharded()) return x;
  return x(std::to_string(strategy().worker_index()) +
           "::" + std::to_string(strategy().worker_count()));
}

}  // namespace everyone
