#include <tenrill/keras/files.h>

#include "base/fail.h"
#include "cli/call.h"
#include "cli/commands.h"
#include "cli/console.h"

namespace tenrill::cli {

void execute(const ConvertCommand& command) {
  for (const char* ending : {".keras", ".h5", ".hdf5", ".tflite", ".onnx", ".pbtxt"}) {
    if (command.output.ends_with(ending))
      fail("convert writes a SavedModel's folder or a .pb file, and no {} file", ending);
  }
  const bool freezes = command.output.ends_with(".pb");
  if (freezes) {
    load_model(command.model).save_frozen(command.output, command.model.signature.value_or(""));
  } else {
    std::error_code ignored;
    if (std::filesystem::exists(std::filesystem::path(command.model.path) / "saved_model.pb",
                                ignored))
      fail("it is a SavedModel already. For a frozen graph, end the new name in \".pb\".");
    keras::load(command.model.path, {.compile = false}).export_saved_model(command.output);
  }
  print(fmt::format("Wrote the {} {}\n", freezes ? "frozen graph" : "SavedModel",
                    escaped(command.output)));
}

}  // namespace tenrill::cli
