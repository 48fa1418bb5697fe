// What including tenrill costs a source file, against the standard headers that it includes.

#include <fmt/format.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <set>
#include <string>

#include "benchmarks.h"
#include "measure.h"

namespace bench {
namespace {

namespace fs = std::filesystem;

constexpr const char* include_folder = TENRILL_SOURCE_DIR "/include";

std::string standard_includes() {
  std::set<std::string> lines;
  for (const auto& entry : fs::recursive_directory_iterator(include_folder)) {
    std::ifstream header(entry.path());
    for (std::string line; entry.is_regular_file() && std::getline(header, line);) {
      if (line.starts_with("#include <") && !line.starts_with("#include <tenrill/")) {
        lines.insert(line + '\n');
      }
    }
  }
  std::string source;
  for (const std::string& line : lines) source += line;
  return source;
}

Work compiling(const std::string& source) {
  return [source] {
    const std::string command = fmt::format("'{}' -std=c++20 -O2 '-I{}' -x c++ -c - -o /dev/null",
                                            TENRILL_COMPILER, include_folder);
    std::FILE* compiler = popen(command.c_str(), "w");
    require(compiler != nullptr, "a compiler");
    std::fputs(source.c_str(), compiler);
    require(pclose(compiler) == 0, "the source to compile");
  };
}

}  // namespace

void compile() {
  heading("Compiling", "tenrill.h", "std headers");
  Comparison comparison;
  comparison.add_rounds(compiling("#include <tenrill/tenrill.h>\n"), compiling(standard_includes()),
                        9);
  comparison.report("a file with only the includes");
}

}  // namespace bench
