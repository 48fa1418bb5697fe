#pragma once

#include "io/export/traced.h"
#include "proto/object_graph.h"

namespace tenrill::io {

/// The object that `tf.saved_model.load` gives, put together as Keras's exports have it: each
/// signature is also an attribute, and the variables are in lists. Each `add_` of a holding gives
/// the number of its object.
class PythonObjects {
 public:
  PythonObjects();

  /// Its value is in the checkpoint under `key_of` that number.
  std::int32_t add_variable(const detail::VariableInfo& variable);
  std::int32_t add_table(const TableFunctions& table);
  /// `index` is its position among the model's assets.
  std::int32_t add_asset(std::size_t index);
  /// `node` is a Const of the graph.
  std::int32_t add_constant(const std::string& node);
  /// `held` has the objects of its hidden inputs. Throws if Python needs its name for another
  /// thing.
  void add_signature(const TracedSignature& signature, const std::vector<std::int32_t>& held);

  [[nodiscard]] const std::string& key_of(std::int32_t variable) const;
  /// The serialized SavedObjectGraph.
  [[nodiscard]] std::string for_model() const;
  /// The serialized TrackableObjectGraph.
  [[nodiscard]] std::string for_checkpoint() const;

 private:
  std::int32_t add(proto::SavedObject object);
  std::int32_t add_function(const Function& function, const std::vector<std::string>& arguments,
                            std::string result, std::vector<std::int32_t> held);
  void adopt(std::int32_t parent, std::string name, std::int32_t child);
  std::size_t append(std::int32_t list, std::int32_t child);

  proto::SavedObjectGraph graph_;
  std::map<std::int32_t, std::string> keys_;
};

}  // namespace tenrill::io
