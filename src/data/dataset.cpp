// What a dataset knows of itself, and starting a pass.

#include <tenrill/data/dataset.h>
#include <tenrill/ops/random.h>

#include "base/fail.h"
#include "core/thread_state.h"
#include "data/pass_state.h"

namespace tenrill::data {

Dataset::Dataset(std::shared_ptr<const Stage> stage) : stage_(std::move(stage)) {}

const std::vector<TensorSpec>& Dataset::spec() const { return stage_->spec; }

const std::vector<std::string>& Dataset::names() const { return stage_->names; }

std::optional<std::int64_t> Dataset::size() const { return stage_->size; }

bool Dataset::is_endless() const { return stage_->is_endless; }

Iterator Dataset::iterate(const Pass& pass) const {
  return with_context("Dataset::iterate", [&] {
    return DatasetAccess::iterator(std::make_shared<PassState>(*this, pass));
  });
}

Iterator::Position Dataset::begin() const {
  Pass pass;
  if (detail::PassCounter* passes = stage_->passes.get()) {
    pass.number = passes->next++;
    if (stage_->needs_seed) {
      std::call_once(passes->drawn, [&] {
        const HostScope on_host;
        passes->seed = random::next_seed().view<std::int64_t>()[0];
      });
      pass.seed = passes->seed;
    }
  }
  return iterate(pass).begin();
}

}  // namespace tenrill::data
