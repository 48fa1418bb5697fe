#pragma once

#include <tenrill/base/export.h>
#include <tenrill/data/item.h>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>

namespace tenrill::detail {
class PassState;
struct Stage;
struct DatasetAccess;
}  // namespace tenrill::detail

namespace tenrill::data {

/// One time through a dataset. It decides every shuffle and random number.
struct Pass {
  std::int64_t number = 0;  ///< Such as the epoch. Another number gives another order.
  std::int64_t seed = 0;    ///< For the shuffles and random functions that were given none.
};

/// A pass that is under way, for one thread at a time. Destroying it stops its threads and closes
/// its files.
class TENRILL_API Iterator {
 public:
  class Position;

  /// Takes over a pass, and leaves the other iterator at its end.
  Iterator(Iterator&& other) noexcept;
  /// Ends its own pass, and takes over another.
  Iterator& operator=(Iterator&& other) noexcept;
  /// Waits for the items that are being worked on.
  ~Iterator();

  /// The next item, or nothing at the end. Once it has thrown, it throws the same again.
  std::optional<Item> next();

  /// Reads the next item, for a range-for over the rest of the pass.
  [[nodiscard]] Position begin();
  /// The end of the pass.
  [[nodiscard]] std::default_sentinel_t end() const noexcept { return {}; }

 private:
  friend struct detail::DatasetAccess;
  explicit Iterator(std::shared_ptr<detail::PassState> state);

  std::shared_ptr<detail::PassState> state_;
};

/// What a range-for steps with: a `std::input_iterator` that keeps its pass alive.
class TENRILL_API Iterator::Position {
 public:
  using value_type = Item;                 ///< What it gives.
  using difference_type = std::ptrdiff_t;  ///< For the standard algorithms.

  /// The current item. Throws at the end.
  const Item& operator*() const;
  /// The current item's members.
  const Item* operator->() const { return &**this; }
  /// Reads the next item.
  Position& operator++();
  /// Reads the next item.
  void operator++(int) { ++*this; }
  /// Whether the pass has ended.
  bool operator==(std::default_sentinel_t /*end*/) const noexcept { return !item_; }

 private:
  friend class Iterator;
  explicit Position(std::shared_ptr<detail::PassState> state);

  std::shared_ptr<detail::PassState> state_;
  std::optional<Item> item_;
};

}  // namespace tenrill::data
