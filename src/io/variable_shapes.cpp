#include "io/variable_shapes.h"

#include <map>

#include "base/fail.h"
#include "proto/object_graph.h"

namespace tenrill::io {
namespace {

// Each object's children, by their names as a checkpoint's key spells them.
using ObjectEdges = std::map<std::pair<std::size_t, std::string>, std::size_t>;

ObjectEdges edges_among(const std::vector<proto::SavedObject>& objects) {
  ObjectEdges edges;
  for (std::size_t parent = 0; parent < objects.size(); ++parent) {
    for (const proto::ObjectReference& child : objects[parent].children) {
      std::string name;
      for (const char c : child.local_name) {
        if (c == '.' || c == '/') name += '.';
        name += c == '/' ? 'S' : c;
      }
      if (const auto id = static_cast<std::size_t>(child.node_id); id < objects.size())
        edges[{parent, std::move(name)}] = id;
    }
  }
  return edges;
}

std::optional<std::size_t> object_at(std::string_view path, const ObjectEdges& edges) {
  std::size_t object = 0;
  for (std::size_t start = 0, end = 0; start <= path.size(); start = end + 1) {
    end = std::min(path.find('/', start), path.size());
    const auto edge = edges.find({object, std::string(path.substr(start, end - start))});
    if (edge == edges.end()) return std::nullopt;
    object = edge->second;
  }
  return object;
}

}  // namespace

void require_saved_shapes(std::string_view object_graph, const CheckpointPrefix& checkpoint) {
  const auto objects = proto::parse<proto::SavedObjectGraph>(object_graph).nodes;
  if (objects.empty()) return;
  const ObjectEdges edges = edges_among(objects);
  for (const capi::CheckpointEntry& entry : capi::CheckpointReader(checkpoint.string()).entries()) {
    const std::string path = entry.key.substr(0, entry.key.find(value_suffix));
    const std::optional<std::size_t> object = object_at(path, edges);
    if (!object) continue;
    const std::optional<proto::SavedVariable>& variable = objects[*object].variable;
    if (!variable) continue;
    if (const Shape shape = proto::to_shape(variable->shape);
        !shape.is_compatible_with(entry.shape)) {
      fail(ErrorCode::data_loss, "{:?} is {}; expected {}", path,
           describe(entry.dtype, entry.shape), describe(variable->dtype, shape));
    }
  }
}

}  // namespace tenrill::io
