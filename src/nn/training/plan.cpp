#include "nn/training/plan.h"

#include <tenrill/nn/model.h>

#include <algorithm>
#include <set>

#include "nn/layer_state.h"
#include "nn/node.h"

namespace tenrill::nn {
namespace {

void require_outputs(const char* what, const auto& by_name, const std::vector<std::string>& names) {
  for (const auto& [name, value] : by_name) {
    if (std::ranges::count(names, name) > 0) continue;
    fail("there is {} for \"{}\", but the outputs are {}", what, name, quoted_list(names));
  }
}

std::optional<Loss> loss_for(const Losses& losses, std::size_t position, const std::string& name) {
  const std::vector<Loss>& list = losses.in_order();
  if (!list.empty()) return list[list.size() == 1 ? 0 : position];
  const auto found = losses.by_name().find(name);
  return found == losses.by_name().end() ? std::nullopt : std::optional(found->second);
}

void weigh_losses(std::vector<Target>& targets, const std::vector<double>& weights) {
  if (weights.empty()) return;
  const auto count =
      std::ranges::count_if(targets, [](const Target& t) { return t.loss.has_value(); });
  if (count != std::ssize(weights))
    fail("there are {} loss_weights for {} losses", weights.size(), count);
  auto weight = weights.begin();
  for (Target& target : targets) {
    if (target.loss) target.loss_weight = *weight++;
  }
}

// With Keras's names.
void add_metrics(Plan& plan, const CompileOptions& options) {
  std::set<std::string> taken{"loss"};
  const auto add = [&](Target& target, const std::vector<Metric>& metrics, bool is_weighted) {
    const std::string prefix = plan.output_count > 1 ? target.name + "_" : "";
    for (const Metric& metric : metrics) {
      MetricDefinition definition = metric.definition();
      const bool clashes = is_weighted && taken.contains(prefix + definition.name);
      definition.name = claim_name(prefix + (clashes ? "weighted_" : "") + definition.name, taken);
      target.metrics.push_back({std::move(definition), is_weighted});
    }
  };
  for (const Target& target : plan.targets) taken.insert(target.name + "_loss");
  for (Target& target : plan.targets) {
    add(target, options.metrics, false);
    const auto own = options.output_metrics.find(target.name);
    if (own != options.output_metrics.end()) add(target, own->second, false);
  }
  for (Target& target : plan.targets) add(target, options.weighted_metrics, true);
}

}  // namespace

const MetricDefinition* Plan::find_metric(std::string_view name) const {
  for (const Target& target : targets) {
    for (const PlannedMetric& metric : target.metrics) {
      if (metric.definition.name == name) return &metric.definition;
    }
  }
  return nullptr;
}

std::vector<std::string> output_names(const Model& model, std::size_t count) {
  const LayerState& state = LayerAccess::state(model);
  if (!state.output_names.empty()) return state.output_names;
  const std::vector<Symbol>& symbols = state.outputs;
  std::set<std::string> taken;
  std::vector<std::string> names;
  names.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    names.push_back(symbols.empty() ? fmt::format("output_{}", i + 1)
                                    : claim_name(name_of(symbols[i]), taken));
  }
  return names;
}

Plan make_plan(const Losses& losses, const CompileOptions& options,
               const std::vector<std::string>& names, const std::vector<Shape>& shapes) {
  const std::size_t listed = losses.in_order().size();
  if (listed > 1 && listed != names.size()) {
    fail("there are {} losses, but the outputs are {}", listed, quoted_list(names));
  }
  require_outputs("a loss", losses.by_name(), names);
  require_outputs("a metric", options.output_metrics, names);
  const bool measures_all =
      losses.by_name().empty() && !(options.metrics.empty() && options.weighted_metrics.empty());
  Plan plan{names.size(), {}};
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::optional<Loss> loss = loss_for(losses, i, names[i]);
    if (loss || measures_all || options.output_metrics.contains(names[i])) {
      plan.targets.push_back({i, names[i], shapes[i], loss});
    }
  }
  weigh_losses(plan.targets, options.loss_weights);
  add_metrics(plan, options);
  return plan;
}

}  // namespace tenrill::nn
