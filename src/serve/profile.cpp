#include <algorithm>
#include <limits>

#include "io/model_file.h"
#include "proto/config.h"
#include "serve/trial.h"

namespace tenrill {
namespace {

// A label is "node = Op(inputs)".
std::string op_in(const proto::NodeExecStats& stats) {
  const std::string& label = stats.timeline_label;
  const std::size_t equals = label.find(" = ");
  if (equals == std::string::npos) return stats.node_name;
  const std::size_t start = equals + 3;
  return label.substr(start, label.find('(', start) - start);
}

Profile profile_of(const proto::RunMetadata& metadata) {
  std::vector<const proto::NodeExecStats*> all;
  for (const proto::DeviceStepStats& device : metadata.step_stats.dev_stats) {
    for (const proto::NodeExecStats& stats : device.node_stats) {
      if (stats.node_name != "_SOURCE") all.push_back(&stats);
    }
  }
  std::ranges::stable_sort(all, {}, &proto::NodeExecStats::all_start_nanos);
  Profile profile;
  std::map<std::int32_t, int> threads;
  for (const proto::NodeExecStats* stats : all) {
    const int next_thread = static_cast<int>(threads.size());
    profile.events.push_back(
        {stats->node_name, op_in(*stats),
         std::chrono::nanoseconds(stats->all_start_nanos - all[0]->all_start_nanos),
         std::chrono::nanoseconds(stats->all_end_rel_nanos),
         threads.try_emplace(stats->thread_id, next_thread).first->second});
  }
  return profile;
}

}  // namespace

std::vector<OpTime> Profile::by_op() const {
  std::vector<OpTime> times;
  for (const ProfileEvent& event : events) {
    const auto found = std::ranges::find(times, event.op, &OpTime::op);
    OpTime& time = found != times.end() ? *found : times.emplace_back(OpTime{event.op});
    ++time.count;
    time.total += event.duration;
  }
  std::ranges::stable_sort(times, std::ranges::greater(), &OpTime::total);
  return times;
}

Profile profile(const detail::BoundSignature& signature, const TensorMap& inputs) {
  std::vector<const Tensor*> places(signature.info().inputs.size());
  signature.arrange(inputs, places);
  const Runner& runner = signature.runner();
  runner.prepare(signature.index());
  std::string metadata;
  const auto trace = [&](const Engine& engine, int calls) {
    std::vector<Tensor> results(signature.info().outputs.size());
    for (int call = 0; call < calls; ++call) {
      engine.run(engine.route(signature.index(), places), places, {}, results,
                 {.metadata = &metadata});
    }
  };
  constexpr int until_warm = 4;
  runner.shared([&](const Engine& engine) {
    if (!engine.is_optimized()) return trace(engine, engine.is_stateful() ? 1 : until_warm);
    // The fastest executor times nothing, so a twin of the engine runs on another.
    const Source& source = runner.source();
    trace(*Engine::optimized(source, io::parse_graph_def(source.graph_def), engine.snapshot(),
                             engine.settings(), true),
          until_warm);
  });
  return profile_of(proto::parse<proto::RunMetadata>(metadata));
}

}  // namespace tenrill
