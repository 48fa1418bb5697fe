#include <tenrill/data/iterator.h>

#include "base/fail.h"
#include "data/pass_state.h"

namespace tenrill::data {

Iterator::Iterator(std::shared_ptr<PassState> state) : state_(std::move(state)) {}
Iterator::Iterator(Iterator&& other) noexcept = default;
Iterator& Iterator::operator=(Iterator&& other) noexcept = default;
Iterator::~Iterator() = default;

std::optional<Item> Iterator::next() { return state_ ? state_->next() : std::nullopt; }

Iterator::Position Iterator::begin() { return Position(state_); }

Iterator::Position::Position(std::shared_ptr<PassState> state) : state_(std::move(state)) {
  ++*this;
}

const Item& Iterator::Position::operator*() const {
  if (!item_) fail(ErrorCode::out_of_range, "data::Iterator: there is no item at the end");
  return *item_;
}

Iterator::Position& Iterator::Position::operator++() {
  item_.reset();
  if (state_) item_ = state_->next();
  return *this;
}

}  // namespace tenrill::data
