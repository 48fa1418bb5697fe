// The transformations that run a user's function.

#include <tenrill/base/limits.h>

#include "data/pass_state.h"
#include "data/traced.h"
#include "ops/common.h"

namespace tenrill::data {
namespace {

// Takes the seeds off items again.
Function without_seed(const Dataset& input, const Traced& predicate) {
  Stage seeded;
  seeded.spec = argument_spec(input, predicate);
  return trace_for(DatasetAccess::make(std::move(seeded)),
                   [](const Item& item) {
                     return Item(std::vector(item.tensors().begin(), item.tensors().end() - 1));
                   })
      .function;
}

}  // namespace

Dataset Dataset::map_items(const detail::ItemFunction& function, const MapOptions& options) const {
  return with_context("Dataset::map", [&] {
    if (options.parallel < 0 || options.parallel > limits::max_threads) {
      fail("parallel is {}; expected 0 to {}", options.parallel, limits::max_threads);
    }
    const Traced traced = trace_for(*this, function);
    int parallel = options.parallel;
    if (parallel == 0) parallel = traced.is_light || traced.changes_state ? 1 : core_count();
    Stage stage = stage_after(*this);
    stage.spec = traced.spec;
    stage.names = traced.names;
    if (traced.is_random) make_random(stage, traced.needs_seed);
    stage.build = [input = *this, traced, parallel](const Stage& self, PassState& pass) {
      const Tensor arguments = build_arguments(input, traced, pass);
      // Without `preserve_cardinality`, some errors would pass for the end of the data.
      Attributes attributes{{"f", traced.function}, {"preserve_cardinality", true}};
      if (parallel == 1) {
        // Never in parallel: there it blocks a pool's thread on a nested call, which needs another.
        attributes.emplace("use_inter_op_parallelism", !traced.is_light);
        return dataset_op("MapDataset", {arguments, traced.captures}, self.spec, attributes);
      }
      attributes.emplace("deterministic", "true");
      return dataset_op("ParallelMapDatasetV2",
                        {arguments, traced.captures, ops::index_scalar(parallel)}, self.spec,
                        attributes);
    };
    return DatasetAccess::make(std::move(stage));
  });
}

Dataset Dataset::filter_items(const detail::ItemFunction& predicate) const {
  return with_context("Dataset::filter", [&] {
    const Traced traced = trace_for(*this, predicate);
    if (traced.spec.size() != 1 || traced.spec[0].dtype != DType::boolean ||
        !traced.spec[0].shape.is_compatible_with({})) {
      fail("the function gave {}; expected bool[]", spec_text(traced.spec));
    }
    Stage stage = stage_after(*this);
    if (stage.size != 0) stage.size.reset();
    std::optional<Function> strip;
    if (traced.is_random) {
      make_random(stage, traced.needs_seed);
      strip = without_seed(*this, traced);
    }
    stage.build = [input = *this, traced, strip](const Stage& self, PassState& pass) {
      Tensor kept =
          dataset_op("FilterDataset", {build_arguments(input, traced, pass), traced.captures},
                     argument_spec(input, traced), {{"predicate", traced.function}});
      if (!strip) return kept;
      return dataset_op("MapDataset", {kept, std::vector<Tensor>()}, self.spec, {{"f", *strip}});
    };
    return DatasetAccess::make(std::move(stage));
  });
}

}  // namespace tenrill::data
