#include "serve/optimizer/optimize.h"

#include <algorithm>

#include "serve/optimizer/cost.h"
#include "serve/optimizer/kernels.h"

namespace tenrill::optimizer {
namespace {

using Notes = std::vector<std::string>;

void note_count(Notes& notes, std::string_view what, std::size_t count) {
  if (count > 0) notes.push_back(fmt::format("{}: {}", what, count));
}

void rewrite_portably(Flattened& flat, Notes& notes) {
  note_count(notes, "variables frozen", flat.frozen.size());
  note_count(notes, "variables and tables that calls change", flat.written.size());
  note_count(notes, "calls inlined", flat.calls);
  note_count(notes, "loops unrolled", flat.loops);
  Rewriter pass(*flat.flow, flat.entries);
  note_count(notes, "products made MatMuls", pass.apply(to_matmul));
  note_count(notes, "products moved out of loops", pass.apply(hoist_matmul));
  note_count(notes, "scales and biases folded", pass.apply(fold_affine));
  note_count(notes, "paddings absorbed", pass.apply(absorb_padding));
}

void choose(Settings& settings, const Cost& cost, Notes& notes) {
  constexpr double worth_threads = 300;
  notes.push_back(fmt::format("estimate: {} ops, {:.0f} us on one core{}", cost.ops, cost.total,
                              cost.has_functions ? ", without its loops and branches" : ""));
  const auto settle = [&](std::optional<bool>& setting, bool choice, std::string_view yes,
                          std::string_view no, std::string_view reason) {
    notes.push_back(fmt::format("{}: {}", setting.value_or(choice) ? yes : no,
                                setting ? "set by tuning or by an option" : reason));
    setting = setting.value_or(choice);
  };
  const bool branches = cost.side_by_side > std::max(worth_threads, cost.total / 4);
  settle(settings.calling_thread, !branches, "runs on the calling thread",
         "runs on TensorFlow's threads",
         branches ? "much of its work can run side by side"
                  : "handing its ops to other threads would cost more than it saves");
  const bool is_small = cost.total < worth_threads;
  settle(settings.one_thread, is_small && cost.is_fixed && !cost.has_functions,
         "each op uses one thread", "each op may use every core",
         "its ops are small for every input only if its shapes are fixed");
  settle(settings.grappler, !is_small || cost.has_functions, "TensorFlow's optimiser runs as well",
         "TensorFlow's optimiser is skipped", "it pays for large graphs, and for loops that remain");
}

void choose_kernels(Rewriter pass, const Settings& settings, Notes& notes) {
  if (settings.widen.value_or(true))
    note_count(notes, "convolutions widened", pass.apply(widen_convolution));
  if (settings.onednn.value_or(true) && can_use_onednn())
    note_count(notes, "ops given to oneDNN", pass.apply(fuse_onednn));
  if (settings.grappler != true)
    note_count(notes, "small products kept from oneDNN", pass.apply(keep_small_product_plain));
}

}  // namespace

Optimized optimize(const Outline& graph, const State& state,
                   std::span<const SignatureInfo> signatures, Settings settings) {
  Optimized result;
  std::vector<SignatureInfo> all(signatures.begin(), signatures.end());
  for (std::size_t i = 0; i < signatures.size(); ++i) result.signatures.push_back(i);
  for (std::size_t i = 0; i < signatures.size(); ++i) {
    const auto shapes = settings.shapes.find(signatures[i].name);
    if (shapes == settings.shapes.end()) continue;
    for (TensorInfo& input : all.emplace_back(signatures[i]).inputs) {
      const auto shape = shapes->second.find(input.name);
      if (shape != shapes->second.end() && input.shape.is_compatible_with(shape->second))
        input.shape = shape->second;
    }
    result.signatures.push_back(i);
    result.notes.push_back(fmt::format("signature \"{}\" has a graph for its tuned shapes{}",
                                       signatures[i].name, settings.xla ? ", compiled by XLA" : ""));
  }
  Flattened flat = flatten(graph, state, all);
  rewrite_portably(flat, result.notes);
  choose(settings, estimate(flat.entries), result.notes);
  const std::size_t plain = settings.xla ? signatures.size() : all.size();
  choose_kernels({*flat.flow, std::span(flat.entries).first(plain)}, settings, result.notes);
  result.emitted = emit(graph, state, flat.entries, plain);
  note_count(result.notes, "large constants kept as variables", result.emitted.weights.size());
  result.written = std::move(flat.written);
  result.settings = std::move(settings);
  return result;
}

Emitted optimize_portably(const Outline& graph, const State& state,
                          std::span<const SignatureInfo> signatures, const Names& kept) {
  Flattened flat = flatten(graph, state, signatures, kept);
  Notes unused;
  rewrite_portably(flat, unused);
  // A signature's output has to be a node of its own, and to wait for the call's effects.
  for (Entry& entry : flat.entries) {
    for (Value& output : entry.outputs) {
      output = flat.flow->add_stateful({"output", "Identity", {output}, {}, entry.effects}).output();
    }
    entry.effects = {&flat.flow->add_stateful({"effects", "NoOp", {}, {}, entry.effects})};
  }
  return emit(graph, state, flat.entries, flat.entries.size());
}

}  // namespace tenrill::optimizer
