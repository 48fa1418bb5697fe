#include <tenrill/data/item.h>

#include <algorithm>
#include <set>

#include "base/fail.h"

namespace tenrill::data {

Item::Item(const TensorMap& tensors) {
  for (const auto& [name, tensor] : tensors) {
    names_.push_back(name);
    tensors_.push_back(tensor);
  }
}

Item::Item(std::vector<Tensor> tensors, std::vector<std::string> names)
    : tensors_(std::move(tensors)), names_(std::move(names)) {
  if (!names_.empty() && names_.size() != tensors_.size()) {
    fail("data::Item: got {} names for {} tensors; expected one for each", names_.size(),
         tensors_.size());
  }
  std::set<std::string_view> seen;
  for (const std::string& name : names_) {
    if (!name.empty() && !seen.insert(name).second) {
      fail("data::Item: two tensors are named \"{}\"; expected names that differ", name);
    }
  }
  if (seen.empty()) names_.clear();
}

const Tensor& Item::operator[](std::size_t position) const {
  if (position >= size()) {
    fail(ErrorCode::out_of_range, "data::Item: no tensor at position {}. It has {}.", position,
         size());
  }
  return tensors_[position];
}

const Tensor& Item::at(std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  if (name.empty() || found == names_.end()) {
    fail(ErrorCode::not_found, "data::Item: no tensor named \"{}\". Its names are: {}.", name,
         quoted_list(names_));
  }
  return tensors_[static_cast<std::size_t>(found - names_.begin())];
}

void Item::require_size(std::size_t count) const {
  if (size() != count) fail("data::Item: it has {} tensors, but is taken as {}", size(), count);
}

}  // namespace tenrill::data
