// libFuzzer's entry points: `fuzzer --target=NAME [libFuzzer's flags] FOLDER...`.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "fuzz/targets.h"

namespace {

const fuzz::Target* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  for (const fuzz::Target& target : fuzz::targets()) {
    if (std::count(*argv, *argv + *argc, "--target=" + std::string(target.name)) > 0)
      chosen = &target;
  }
  if (chosen != nullptr) return 0;
  std::cerr << "usage: fuzzer --target=NAME, where NAME is a folder of tests/fuzz/corpus\n";
  std::exit(2);
}

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  fuzz::accepts(*chosen, {data, size});
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                    unsigned seed) {
  if (chosen->reads_json && seed % 4 != 0) {
    std::mt19937 chance(seed);
    const std::string text = fuzz::mutated_json({reinterpret_cast<char*>(data), size}, chance);
    if (!text.empty() && text.size() <= room) return text.copy(reinterpret_cast<char*>(data), room);
  }
  return LLVMFuzzerMutate(data, size, room);
}
}
// NOLINTEND(readability-identifier-naming)
