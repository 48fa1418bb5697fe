#include "python.h"

#include <fmt/format.h>

#include <filesystem>

namespace bench {

bool has_python() { return std::filesystem::exists(TENRILL_PYTHON); }

Child start_python() { return Child({TENRILL_PYTHON, "-B", TENRILL_SOURCE_DIR "/bench/peer.py"}); }

Comparison compare_with(const Child& python, std::string_view name, const Work& work, int batch,
                        int rounds) {
  const std::string line = fmt::format("{}\t{}", name, batch);
  Comparison comparison(batch);
  comparison.add_rounds([&] { python.ask(line); },
                        [&] {
                          for (int i = 0; i < batch; ++i) work();
                        },
                        rounds);
  return comparison;
}

void compare_with_python(std::string_view title, const Work& work, std::string_view name) {
  if (has_python()) return compare_with(start_python(), name, work, 100, 100).report(title);
  fmt::print("  {}: `make test` installs the Python to compare with\n", title);
}

}  // namespace bench
