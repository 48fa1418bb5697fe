#include "autodiff/registry.h"

#include <mutex>
#include <shared_mutex>
#include <unordered_map>

#include "autodiff/control.h"
#include "autodiff/rules/rules.h"

namespace tenrill {
namespace {

constexpr std::string_view python_override = "_gradient_op_type";

// An op with a null rule stops gradients.
class Registry {
 public:
  static Registry& instance() {
    static auto* const registry = new Registry;  // ops can run in static destructors
    return *registry;
  }

  std::optional<SharedRule> find(std::string_view op) const {
    const std::shared_lock lock(mutex_);
    const auto found = rules_.find(op);
    return found != rules_.end() ? std::optional(found->second) : std::nullopt;
  }

  // `op` must never be freed.
  void set(std::string_view op, GradientRule rule) {
    SharedRule shared = rule ? std::make_shared<const GradientRule>(std::move(rule)) : nullptr;
    const std::scoped_lock lock(mutex_);
    rules_[op].swap(shared);
  }

 private:
  Registry() {
    for (const rules::Family family : rules::families()) {
      for (const rules::Rule& rule : family()) {
        for (const std::string_view op : rule.ops()) {
          if (rules_.contains(op)) fail(ErrorCode::internal, "{} has two gradient rules", op);
          set(op, rule.function());
        }
      }
    }
  }

  mutable std::shared_mutex mutex_;
  std::unordered_map<std::string_view, SharedRule> rules_;
};

}  // namespace

void require_own_gradient(const Op& op, const Attributes& attributes) {
  const auto other = attributes.find(python_override);
  if (other == attributes.end() || op.control != Control::none) return;
  fail(ErrorCode::unimplemented,
       "Python gave the op {} the gradient \"{}\", which a graph does not hold. Put stop_gradient "
       "after it, or export the model without that custom gradient.",
       op.def.name, other->second.as<std::string>());
}

SharedRule require_rule(const Op& op) {
  if (op.function != nullptr)
    return std::make_shared<const GradientRule>(gradient_by_running_again);
  const std::optional<SharedRule> rule = Registry::instance().find(op.def.name);
  if (!rule || *rule == nullptr) {
    fail(ErrorCode::unimplemented,
         "the op {} has no gradient rule. Put stop_gradient after it, wrap it in custom_gradient, "
         "or give it one with register_gradient.",
         op.def.name);
  }
  return *rule;
}

bool stops_gradients(const Op& op, const Attributes& attributes) {
  return gradient_support(op.def.name) == GradientSupport::stops &&
         !attributes.contains(python_override);
}

GradientSupport gradient_support(std::string_view op) {
  const std::optional<SharedRule> rule = Registry::instance().find(op);
  if (!rule) return GradientSupport::missing;
  return *rule != nullptr ? GradientSupport::rule : GradientSupport::stops;
}

void register_gradient(std::string_view op, GradientRule rule) {
  with_context("register_gradient", [&] {
    const Op& known = require_op(op);
    if (!rule) fail("the rule is empty");
    if (known.control != Control::none) fail("{} is differentiated through its functions", op);
    Registry::instance().set(known.def.name, std::move(rule));
  });
}

}  // namespace tenrill
