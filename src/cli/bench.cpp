#include <tenrill/core/runtime.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <tuple>

#include "base/fail.h"
#include "cli/call.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/guesses.h"
#include "cli/json.h"
#include "cli/sample.h"

namespace tenrill::cli {
namespace {

class Stopwatch {
 public:
  [[nodiscard]] double microseconds() const {
    return std::chrono::duration<double, std::micro>(Clock::now() - start_).count();
  }
  [[nodiscard]] double milliseconds() const { return microseconds() / 1e3; }
  [[nodiscard]] double seconds() const { return microseconds() / 1e6; }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// getrusage would report the parent's peak if that was higher, as it survives exec.
std::uintmax_t peak_memory_bytes() {
  std::ifstream status("/proc/self/status");
  std::uintmax_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return kibibytes * 1024;
}

std::vector<std::string> initialisers_to_run(const Model& model, const ModelArguments& arguments) {
  if (!is_frozen_graph(model) || !arguments.targets.empty()) return {};
  std::vector<std::string> targets = likely_initialisers(inspect_model(arguments.path));
  if (!targets.empty())
    note(fmt::format("running {} to initialise the graph.", quoted_list(targets)));
  return targets;
}

void time_first_call(const Call& call, const TensorMap& inputs, Measurements& measured) {
  call.run_targets(inputs);
  const Stopwatch watch;
  try {
    std::ignore = call.fetch(inputs);
    measured.first_call_ms += watch.milliseconds();
  } catch (const Error&) {
    // A refused attempt has paid for preparing the graph, which the next one then finds done.
    measured.first_call_ms += watch.milliseconds();
    throw;
  }
}

void time_later_calls(const Call& call, double seconds, Measurements& measured) {
  constexpr std::size_t most_calls = 100'000;  // or the times would show in the peak memory
  std::vector<double> times;
  const Stopwatch total;
  do {
    const Stopwatch watch;
    std::ignore = call.fetch(measured.inputs);
    times.push_back(watch.microseconds());
  } while (total.seconds() < seconds && times.size() < most_calls);
  std::ranges::sort(times);
  measured.calls = times.size();
  measured.median_us = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  measured.p99_us = times[times.size() - 1 - (times.size() / 100)];
}

Measurements measure(const BenchCommand& command) {
  const StdoutDiversion diversion;
  Measurements measured;
  const Stopwatch runtime_watch;
  runtime();
  measured.runtime_ms = runtime_watch.milliseconds();
  const Stopwatch load_watch;
  const Model model = load_model(command.model);
  measured.load_ms = load_watch.milliseconds();

  const Call call(model, with_some_signature(model, command.model, command.inputs));
  for (const std::string& target : initialisers_to_run(model, command.model)) {
    model.run({}, {}, {target});
  }
  measured.inputs = tried_inputs(command.inputs, call, [&](const TensorMap& inputs) {
    time_first_call(call, inputs, measured);
  });
  measured.made_up_inputs = !has_inputs(command.inputs) && !measured.inputs.empty();
  time_later_calls(call, command.seconds, measured);
  measured.peak_memory_bytes = peak_memory_bytes();
  if (command.explain) measured.explanation = model.explain();
  if (command.profile || command.trace) {
    const Profile profile = call.signature().profile(measured.inputs);
    if (command.profile) measured.ops = profile.by_op();
    if (command.trace) profile.save_chrome_trace(*command.trace);
  }
  return measured;
}

std::string to_text(const std::vector<OpTime>& ops) {
  if (ops.empty()) return "";
  double total = 0;
  for (const OpTime& op : ops) total += microseconds_in(op);
  std::string text = fmt::format("\n{:<40}{:>7}{:>12}{:>8}\n", "op", "count", "us", "share");
  for (const OpTime& op : ops) {
    text += fmt::format("{:<40}{:>7}{:>12.1f}{:>7.1f}%\n", escaped(op.op), op.count,
                        microseconds_in(op), 100 * microseconds_in(op) / total);
  }
  return text;
}

std::string to_text(const Measurements& measured) {
  std::string text;
  for (const auto& [name, input] : measured.inputs) {
    text += fmt::format("input        {}: {}{}\n", escaped(name),
                        describe(input.dtype(), input.shape()),
                        measured.made_up_inputs ? ", made up" : "");
  }
  text += fmt::format("runtime      {:.1f} ms\n", measured.runtime_ms);
  text += fmt::format("load         {:.1f} ms\n", measured.load_ms);
  text += fmt::format("first call   {:.1f} ms\n", measured.first_call_ms);
  text += fmt::format("later calls  {}\n", measured.calls);
  text += fmt::format("median       {:.1f} us\n", measured.median_us);
  text += fmt::format("p99          {:.1f} us\n", measured.p99_us);
  text += fmt::format("peak memory  {}\n", readable_size(measured.peak_memory_bytes));
  if (!measured.explanation.empty()) text += '\n';
  for (const std::string& line : measured.explanation) text += line + '\n';
  return text + to_text(measured.ops);
}

}  // namespace

void execute(const BenchCommand& command) {
  const Measurements measured = measure(command);
  print(command.json ? to_json(measured) : to_text(measured));
}

}  // namespace tenrill::cli
