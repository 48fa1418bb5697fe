#pragma once

#include <cstddef>

namespace tenrill::c {

/// Around a callback: it cannot end the scopes that are open, and those that it leaves open end.
class CallbackScopes {
 public:
  CallbackScopes();
  CallbackScopes(const CallbackScopes&) = delete;
  CallbackScopes& operator=(const CallbackScopes&) = delete;
  ~CallbackScopes();

 private:
  std::size_t outer_floor_;
};

}  // namespace tenrill::c
