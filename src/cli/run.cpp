#include <tenrill/core/print.h>
#include <tenrill/io/npy.h>
#include <tenrill/serve/inspect.h>

#include "base/fail.h"
#include "cli/call.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/conversion.h"
#include "cli/inputs.h"

namespace tenrill::cli {
namespace {

struct Results {
  TensorMap tensors;
  std::vector<std::string> order;
};

// TensorFlow says only that a variable or a table has no value, not what would give it one.
[[noreturn]] void fail_suggesting_targets(const Error& error, const std::string& path) {
  const ModelInfo info = inspect_model(path);
  if (info.graphs.front().targets.empty()) throw error;
  fail(error.code(),
       "{}\nSet the graph's variables and tables first, with --target. Its targets are: {}.",
       error.what(), quoted_list(info.graphs.front().targets));
}

Results compute(const RunCommand& command) {
  const StdoutDiversion diversion;
  const Model model = load_model(command.model);
  const Call call(model, command.model);
  const TensorMap inputs = gather_inputs(command.inputs, call);
  try {
    call.run_targets(inputs);
    return {call.fetch(inputs), call.output_names()};
  } catch (const Error& error) {
    if (error.code() != ErrorCode::failed_precondition || !is_frozen_graph(model)) throw;
    fail_suggesting_targets(error, command.model.path);
  }
}

// NumPy has no dtype for these, but has wider ones that hold all their values.
DType numpy_dtype(DType dtype) {
  if (dtype == DType::int4) return DType::int8;
  if (dtype == DType::uint4) return DType::uint8;
  const bool is_small_float = dtype == DType::bfloat16 || to_string(dtype).starts_with("float8");
  return is_small_float ? DType::float32 : dtype;
}

void save(const std::string& path, TensorMap results) {
  for (auto& [name, result] : results) {
    const DType dtype = numpy_dtype(result.dtype());
    if (dtype == result.dtype()) continue;
    note(fmt::format("saving \"{}\" as {}, since NumPy has no {}.", name, to_string(dtype),
                     to_string(result.dtype())));
    result = convert(result, dtype);
  }
  save_npz(path, results);
}

void show(const Results& results) {
  for (const std::string& name : results.order) {
    const Tensor& result = results.tensors.at(name);
    print(fmt::format("{}: {}\n{}\n", escaped(name), describe(result.dtype(), result.shape()),
                      to_string(result)));
  }
}

}  // namespace

void execute(const RunCommand& command) {
  const Results results = compute(command);
  if (results.order.empty()) {
    note(command.model.targets.empty() ? "the signature ran. It has no outputs."
                                       : "the targets ran. There are no results without --fetch.");
  }
  if (command.output) {
    save(*command.output, results.tensors);
  } else {
    show(results);
  }
}

}  // namespace tenrill::cli
