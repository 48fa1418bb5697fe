#include "keras/config/custom.h"

#include <map>
#include <mutex>

#include "base/fail.h"
#include "nn/recipe.h"

namespace tenrill::keras {
namespace {

struct Registry {
  std::mutex mutex;
  std::map<std::string, std::function<nn::Layer(const Config&)>> makers;
};

Registry& registry() {
  static auto* const only = new Registry;
  return *only;
}

std::string without_package(const std::string& name) { return name.substr(name.rfind('>') + 1); }

}  // namespace

void register_layer(const std::string& class_name, std::function<nn::Layer(const Config&)> make) {
  if (class_name.empty() || !make) fail("keras::register_layer: it needs a name and a function");
  const std::scoped_lock lock(registry().mutex);
  registry().makers[class_name] = std::move(make);
}

std::function<nn::Layer(const Config&)> registered_maker(const Json& entry) {
  const std::scoped_lock lock(registry().mutex);
  for (const std::string& name :
       {text_at(entry, "registered_name"), class_of(entry), without_package(class_of(entry))}) {
    const auto found = registry().makers.find(name);
    if (found != registry().makers.end()) return found->second;
  }
  return {};
}

void keep_verbatim(const nn::Layer& layer, Verbatim verbatim) {
  std::string kind = without_package(class_of(verbatim.entry));
  nn::RecipeAccess::of(layer) =
      std::make_shared<const nn::Recipe>(nn::Recipe{std::move(kind), std::move(verbatim)});
}

const Verbatim* verbatim_of(const nn::Layer& layer) {
  const nn::Recipe* recipe = nn::RecipeAccess::find(layer);
  return recipe == nullptr ? nullptr : std::any_cast<Verbatim>(&recipe->arguments);
}

void set_config(const nn::Layer& layer, const std::string& class_name, std::string_view json) {
  with_context("keras::set_config", [&] {
    Json entry = serialized("", without_package(class_name), parse_json(json));
    if (!entry["config"].is_object() || class_of(entry).empty())
      fail("expected a class's name and a JSON object");
    entry["module"] = nullptr;
    entry["registered_name"] = class_name;
    keep_verbatim(layer, {entry});
  });
}

}  // namespace tenrill::keras
