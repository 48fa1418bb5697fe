#include "keras/config/context.h"

namespace tenrill::keras {

void Problems::add(const std::string& where, const std::string& what) {
  const auto [position, is_new] = positions_.emplace(what, found_.size());
  if (is_new) found_.emplace_back(what, Places{where});
  ++found_[position->second].second.count;
}

bool Problems::attempt(const std::string& where, const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    add(where, error.what());
    return false;
  }
}

void Problems::report(std::string_view heading) const {
  if (empty()) return;
  std::string lines;
  for (const auto& [what, places] : found_) {
    lines +=
        fmt::format("\n  {}{}: {}", places.first,
                    places.count > 1 ? fmt::format(" and {} more", places.count - 1) : "", what);
  }
  fail(ErrorCode::unimplemented, "{}:{}", heading, lines);
}

}  // namespace tenrill::keras
