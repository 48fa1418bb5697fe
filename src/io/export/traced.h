#pragma once

#include <tenrill/graph/function.h>
#include <tenrill/io/saved_model.h>

#include <optional>
#include <unordered_map>

#include "core/tensor_state.h"

// What an export is made of, before it is laid out for a session and for Python.
namespace tenrill::io {

/// The hidden inputs of an export's functions, each once.
class Holdings {
 public:
  enum class Kind : std::uint8_t { variable, table, asset, constant };

  struct Item {
    Kind kind;
    Tensor tensor;
  };

  /// The position of a tensor among them. Throws if it cannot be saved.
  std::size_t add(const Tensor& tensor);
  [[nodiscard]] const std::vector<Item>& items() const { return items_; }

 private:
  std::vector<Item> items_;
  std::unordered_map<TensorKey, std::size_t, TensorKey::Hash> positions_;
};

/// An exported function. Its functions take the inputs and then `held`, and give the outputs.
struct TracedSignature {
  std::string name;
  std::vector<InputSpec> inputs;
  std::vector<InputSpec> outputs;  ///< Sorted by name.
  std::vector<std::size_t> held;   ///< Positions among the holdings.
  Function by_position;
  Function by_name;  ///< With the inputs sorted by name, as Python passes a signature's.

  [[nodiscard]] std::vector<InputSpec> sorted_inputs() const;
};

/// Traces a function, and adds what it captures to `holdings`.
TracedSignature trace_signature(const std::string& name, const ExportedFunction& exported,
                                Holdings& holdings);

/// The same function under another name.
TracedSignature alias_of(const TracedSignature& signature, std::string name,
                         const Holdings& holdings);

/// How a table comes back with the entries that it has now.
struct TableFunctions {
  std::string op;
  Attributes attributes;
  Function create;  ///< Gives the handle.
  Function fill;    ///< Takes it.
};

/// `name` must be unique in the model. Only a table that is never written can be a plain one.
TableFunctions table_functions(const Tensor& handle, const std::string& name, bool is_written);

}  // namespace tenrill::io
