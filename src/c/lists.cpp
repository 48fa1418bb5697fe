#include <algorithm>
#include <functional>

#include "c/objects.h"

namespace tenrill::c {
namespace {

struct AsValue {
  tenrill_value operator()(std::monostate /*none*/) const { return {name, TENRILL_KIND_NONE, {}}; }
  tenrill_value operator()(bool flag) const { return tenrill_bool_value(name, flag); }
  tenrill_value operator()(std::int64_t number) const { return tenrill_int_value(name, number); }
  tenrill_value operator()(double number) const { return tenrill_float_value(name, number); }
  tenrill_value operator()(const std::string& text) const {
    return {name, TENRILL_KIND_TEXT, {.text = {text.c_str(), text.size()}}};
  }
  tenrill_value operator()(DType dtype) const {
    return tenrill_dtype_value(name, static_cast<tenrill_dtype>(dtype));
  }
  tenrill_value operator()(const Shape& shape) const {
    return tenrill_shape_value(name, shape_view(shape));
  }
  tenrill_value operator()(const Held& held) const {
    return tenrill_handle_value(name, open_handle(held));
  }

  const char* name;
};

const List::Entry& entry_named(const List& list, const char* name) {
  const auto& entries = list.entries;
  if (name == nullptr) {
    if (entries.size() != 1) fail("the list has {} values; expected one", entries.size());
    return entries.front();
  }
  const auto found = std::ranges::find(entries, name, &List::Entry::name);
  if (found == entries.end()) {
    fail(ErrorCode::not_found, "no \"{}\". The list has: {}.", name,
         quoted_list(entries, std::mem_fn(&List::Entry::name)));
  }
  return *found;
}

}  // namespace

extern "C" {

tenrill_error* tenrill_text_bytes(tenrill_text* text, tenrill_bytes* bytes) {
  return give(__func__, bytes, [&] {
    const auto held = get(text);
    return tenrill_bytes{held->c_str(), held->size()};
  });
}

tenrill_error* tenrill_list_size(tenrill_list* list, size_t* size) {
  return give(__func__, size, [&] { return get(list)->entries.size(); });
}

tenrill_error* tenrill_list_get(tenrill_list* list, size_t position, tenrill_value* value) {
  return give(__func__, value, [&] {
    const auto held = get(list);
    if (position >= held->entries.size()) {
      fail(ErrorCode::out_of_range, "no value {} in a list of {}", position, held->entries.size());
    }
    const auto& [name, content] = held->entries[position];
    return std::visit(AsValue{name.empty() ? nullptr : name.c_str()}, content);
  });
}

tenrill_error* tenrill_list_tensor(tenrill_list* list, const char* name, tenrill_tensor** tensor) {
  return give(__func__, tensor, [&] {
    const auto whole = get(list);
    const Held* held = std::get_if<Held>(&entry_named(*whole, name).content);
    if (held == nullptr || held->as<tenrill_tensor>() == nullptr) fail("the value is no tensor");
    return static_cast<tenrill_tensor*>(open_handle(*held));
  });
}

}  // extern "C"
}  // namespace tenrill::c
