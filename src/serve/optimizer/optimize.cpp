#include "serve/optimizer/optimize.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "graph/onednn.h"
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

void choose(Settings& settings, const std::vector<Cost>& costs, Notes& notes) {
  constexpr double worth_threads = 300;
  const Cost cost = costs.empty() ? Cost() : std::ranges::max(costs, {}, &Cost::total);
  const bool has_functions = std::ranges::any_of(costs, &Cost::has_functions);
  notes.push_back(fmt::format("estimate: {} ops, {:.0f} us on one core{}", cost.ops, cost.total,
                              has_functions ? ", without its loops and branches" : ""));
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
  settle(settings.grappler, has_functions, "TensorFlow's optimiser runs as well",
         "TensorFlow's optimiser is skipped",
         has_functions ? "it pays for the loops and branches that remain"
                       : "no loops or branches remain");
}

// An op has to be this long, by the estimate, to make up for waking other threads.
double one_thread_up_to(const Cost& cost, const Settings& settings) {
  constexpr double worth_cores = 250;
  constexpr double always = std::numeric_limits<double>::infinity();
  if (cost.is_fixed && settings.one_thread) return *settings.one_thread ? always : 0;
  if (cost.has_functions || !cost.follows_inputs || cost.dearest_op > worth_cores) return 0;
  return cost.is_fixed || cost.ops == 0 ? always : worth_cores / cost.dearest_op;
}

std::string threads_note(const std::string& signature, double limit, bool is_tuned) {
  std::string choice = "every core for each op";
  if (limit > 0) choice = "one thread for each op";
  if (limit > 0 && std::isfinite(limit))
    choice += fmt::format(", and every core once its open sizes multiply to over {:.0f}", limit);
  return fmt::format("signature \"{}\"{} gets {}", signature,
                     is_tuned ? ", with its tuned shapes," : "", choice);
}

SignatureInfo with_shapes(SignatureInfo signature, const proto::Map<Shape>& shapes) {
  for (TensorInfo& input : signature.inputs) {
    const auto shape = shapes.find(input.name);
    if (shape != shapes.end() && input.shape.is_compatible_with(shape->second))
      input.shape = shape->second;
  }
  return signature;
}

void choose_kernels(Rewriter pass, const Settings& settings, Notes& notes) {
  if (settings.widen.value_or(true)) {
    note_count(notes, "convolutions widened", pass.apply(widen_convolution));
    note_count(notes, "short last axes lengthened", pass.apply(lengthen_last_axis));
  }
  if (settings.onednn.value_or(true) && can_use_onednn()) {
    note_count(notes, "ops given to oneDNN", pass.apply(fuse_onednn));
    pass.apply(allow_empty_batch);
  }
  pass.apply(take_detour);
  if (settings.grappler != true)
    note_count(notes, "small products kept from oneDNN", pass.apply(keep_small_product_plain));
}

}  // namespace

Optimized optimize(const Outline& graph, const State& state,
                   std::span<const SignatureInfo> signatures, Settings settings,
                   bool chooses_threads) {
  Optimized result;
  std::vector<SignatureInfo> all(signatures.begin(), signatures.end());
  for (std::size_t i = 0; i < signatures.size(); ++i) result.signatures.push_back(i);
  const auto add_tuned = [&](bool is_compiled) {
    for (std::size_t i = 0; i < signatures.size(); ++i) {
      const std::string& name = signatures[i].name;
      if (!settings.shapes.contains(name) || settings.xla.contains(name) != is_compiled) continue;
      all.push_back(with_shapes(signatures[i], settings.shapes.at(name)));
      result.signatures.push_back(i);
      result.notes.push_back(fmt::format("signature \"{}\" has a graph for its tuned shapes{}",
                                         name, is_compiled ? ", compiled by XLA" : ""));
    }
  };
  add_tuned(false);
  const std::size_t plain = all.size();
  add_tuned(true);
  Flattened flat = flatten(graph, state, all);
  rewrite_portably(flat, result.notes);
  std::vector<Cost> costs(all.size());
  std::ranges::transform(flat.entries, costs.begin(), estimate);
  choose(settings, costs, result.notes);
  for (const Cost& cost : costs)
    result.one_thread_up_to.push_back(one_thread_up_to(cost, settings));
  // State lives in one session, and a session has one set of threads.
  const auto is_limited = [](double limit) { return std::isfinite(limit); };
  if (!flat.written.empty() && std::ranges::any_of(result.one_thread_up_to, is_limited))
    std::ranges::fill(result.one_thread_up_to, 0);
  for (std::size_t i = 0; chooses_threads && i < all.size(); ++i) {
    result.notes.push_back(
        threads_note(all[i].name, result.one_thread_up_to[i], i >= signatures.size()));
  }
  if (!chooses_threads) std::ranges::fill(result.one_thread_up_to, 0);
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
      output =
          flat.flow->add_stateful({"output", "Identity", {output}, {}, entry.effects}).output();
    }
    entry.effects = {&flat.flow->add_stateful({"effects", "NoOp", {}, {}, entry.effects})};
  }
  return emit(graph, state, flat.entries, flat.entries.size());
}

}  // namespace tenrill::optimizer
