#include <tenrill/data/text.h>

#include "base/fail.h"
#include "core/print_text.h"
#include "data/file_source.h"
#include "io/text_lines.h"

namespace tenrill::data {

Dataset from_text_lines(const Paths& files, const TextOptions& options) {
  Stage stage;
  stage.spec = {{DType::string, {}}};
  const auto open = [options](const std::filesystem::path& path) {
    return string_rows([options, lines = io::TextLines(path)](std::string& line) mutable {
      while (lines.read(line)) {
        if (options.skip_blank && line.find_first_not_of(" \t") == line.npos) continue;
        if (options.check_utf8 && !printing::is_utf8(line)) {
          fail("line {} is not UTF-8. Save the file as UTF-8, or pass .check_utf8 = false.",
               lines.number());
        }
        return true;
      }
      return false;
    });
  };
  return read_files("data::from_text_lines", std::move(stage), files, open);
}

}  // namespace tenrill::data
