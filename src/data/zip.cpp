#include <algorithm>
#include <map>

#include "base/fail.h"
#include "data/stage.h"

namespace tenrill::data {
namespace {

std::vector<std::string> zipped_names(const std::vector<Dataset>& datasets) {
  std::vector<std::string> names;
  for (const Dataset& dataset : datasets) {
    const std::size_t end = names.size() + dataset.spec().size();
    names.insert(names.end(), dataset.names().begin(), dataset.names().end());
    names.resize(end);
  }
  std::map<std::string, int> uses;
  for (const std::string& name : names) ++uses[name];
  for (std::string& name : names) {
    if (uses[name] > 1) name.clear();
  }
  if (std::ranges::all_of(names, &std::string::empty)) names.clear();
  return names;
}

std::optional<std::int64_t> shortest_size(const std::vector<Dataset>& datasets) {
  std::optional<std::int64_t> shortest;
  for (const Dataset& dataset : datasets) {
    if (dataset.is_endless()) continue;
    const std::optional<std::int64_t> size = dataset.size();
    if (!size) return std::nullopt;
    shortest = std::min(shortest.value_or(*size), *size);
  }
  return shortest;
}

}  // namespace

Dataset zip(const std::vector<Dataset>& datasets) {
  if (datasets.empty()) fail("data::zip: got no datasets; expected one or more");
  Stage stage;
  stage.names = zipped_names(datasets);
  stage.size = shortest_size(datasets);
  stage.is_endless = std::ranges::all_of(datasets, &Dataset::is_endless);
  for (const Dataset& dataset : datasets) {
    const Stage& input = stage_of(dataset);
    stage.spec.insert(stage.spec.end(), input.spec.begin(), input.spec.end());
    stage.count += input.count;
    if (stage.passes == nullptr) stage.passes = input.passes;
    stage.needs_seed = stage.needs_seed || input.needs_seed;
    stage.repeats_randomly = stage.repeats_randomly || input.repeats_randomly;
  }
  stage.build = [datasets](const Stage& self, PassState& pass) {
    std::vector<Tensor> inputs;
    inputs.reserve(datasets.size());
    for (const Dataset& dataset : datasets) inputs.push_back(build(dataset, pass));
    return dataset_op("ZipDataset", {std::move(inputs)}, self.spec);
  };
  return DatasetAccess::make(std::move(stage));
}

}  // namespace tenrill::data
