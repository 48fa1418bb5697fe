#include "base/fail.h"
#include "cli/call.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/sample.h"

namespace tenrill::cli {
namespace {

TuneReport tune(const Model& model, const OptimizeCommand& command) {
  const StdoutDiversion diversion;
  const Call call(model, with_some_signature(model, command.model, command.inputs));
  const Signature& signature = call.signature();
  const TensorMap inputs =
      tried_inputs(command.inputs, call, [&](const TensorMap& tried) { signature.warmup(tried); });
  if (!has_inputs(command.inputs) && !inputs.empty()) {
    note("tuning on made-up inputs, with 1 for each open size. --inputs gives real ones.");
  }
  return model.tune(inputs, {.signature = signature.name(), .tolerance = command.tolerance});
}

std::string line_for(const TuneCandidate& candidate) {
  if (!candidate.refusal.empty()) {
    return fmt::format("{:<28}refused: {}\n", candidate.name, excerpt(candidate.refusal));
  }
  return fmt::format("{:<28}{:.2f}x{}\n", candidate.name, candidate.speed_up,
                     candidate.kept ? "  kept" : "");
}

}  // namespace

void execute(const OptimizeCommand& command) {
  const Model model = load_model(command.model);
  const TuneReport report = tune(model, command);
  std::string text;
  for (const TuneCandidate& candidate : report.candidates) text += line_for(candidate);
  if (const TuneCandidate& first = report.candidates.at(0); !first.kept) {
    fail(ErrorCode::failed_precondition, "nothing was written, since the model {}", first.refusal);
  }
  model.save_optimized(command.output);
  print(text + fmt::format("Wrote {}, which is {:.2f}x as fast as the graph as it was saved.\n",
                           escaped(command.output), report.speed_up));
}

}  // namespace tenrill::cli
