#include <cxxabi.h>

#include <cctype>
#include <cstdlib>
#include <typeinfo>

#include "nn/layer_state.h"
#include "nn/recipe.h"

namespace tenrill::nn {

std::string snake_case(std::string_view kind) {
  const auto is = [&](int (*test)(int), std::size_t at) {
    return at < kind.size() && test(static_cast<unsigned char>(kind[at])) != 0;
  };
  std::string name;
  for (std::size_t at = 0; at < kind.size(); ++at) {
    if (at > 0 && is(::isupper, at) && (is(::islower, at - 1) || is(::islower, at + 1))) {
      name += '_';
    }
    name += static_cast<char>(std::tolower(static_cast<unsigned char>(kind[at])));
  }
  return name;
}

std::string class_name(const std::type_info& type) {
  const std::unique_ptr<char, decltype(&std::free)> readable(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), &std::free);
  std::string name = readable ? readable.get() : type.name();
  name = name.substr(0, name.find('<'));
  return name.substr(name.rfind(':') + 1);
}

namespace {

// A hand-written layer's class is known only once its constructor has ended.
const Blueprint& identified(const Layer& layer) {
  LayerState& state = LayerAccess::state(layer);
  const std::scoped_lock lock(state.noting);
  Blueprint& blueprint = state.blueprint;
  const Layer& object = LayerAccess::object(layer);
  if (blueprint.kind.empty()) blueprint.kind = class_name(typeid(object));
  if (blueprint.name.empty()) blueprint.name = fresh_name(blueprint.kind);
  return blueprint;
}

}  // namespace

std::string fresh_name(std::string_view kind) {
  static std::mutex mutex;
  static auto* const counts = new std::map<std::string, int>;  // outlives static layers
  const std::string name = snake_case(kind);
  const std::scoped_lock lock(mutex);
  const int count = (*counts)[name]++;
  return count == 0 ? name : fmt::format("{}_{}", name, count);
}

std::string claim_name(const std::string& name, std::set<std::string>& taken) {
  std::string unique = name;
  for (int i = 1; !taken.insert(unique).second; ++i) unique = fmt::format("{}_{}", name, i);
  return unique;
}

std::string Layer::name() const { return identified(*this).name; }

std::string Layer::kind() const { return identified(*this).kind; }

std::string title_of(const Layer& layer) {
  return fmt::format("{} \"{}\"", layer.kind(), layer.name());
}

}  // namespace tenrill::nn
