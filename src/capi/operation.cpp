#include "capi/operation.h"

#include <fmt/format.h>

#include "proto/graph.h"

namespace tenrill::capi {
namespace {

// The C API gives a count, and then fills an array.
template <class Item, class Owner>
std::vector<Item> list_of(Owner owner, int (*count)(Owner), int (*fill)(Owner, Item*, int)) {
  std::vector<Item> items(static_cast<std::size_t>(count(owner)));
  items.resize(static_cast<std::size_t>(fill(owner, items.data(), static_cast<int>(items.size()))));
  return items;
}

}  // namespace

std::string_view name_of(Operation operation) { return api().TF_OperationName(operation); }

std::string name_of(Output output) {
  return fmt::format("{}:{}", name_of(output.oper), output.index);
}

std::string_view type_of(Operation operation) { return api().TF_OperationOpType(operation); }

std::string device_of(Operation operation) { return api().TF_OperationDevice(operation); }

int output_count(Operation operation) { return api().TF_OperationNumOutputs(operation); }

int input_length(Operation operation, const std::string& argument) {
  const Status status;
  const int length = api().TF_OperationInputListLength(operation, argument.c_str(), status);
  status.check();
  return length;
}

int output_length(Operation operation, const std::string& argument) {
  const Status status;
  const int length = api().TF_OperationOutputListLength(operation, argument.c_str(), status);
  status.check();
  return length;
}

DType dtype_of(Output output) {
  return proto::without_reference(static_cast<DType>(api().TF_OperationOutputType(output)));
}

std::vector<Output> inputs_of(Operation operation) {
  std::vector<Output> inputs(static_cast<std::size_t>(api().TF_OperationNumInputs(operation)));
  api().TF_OperationAllInputs(operation, inputs.data(), static_cast<int>(inputs.size()));
  return inputs;
}

std::vector<Input> consumers_of(Output output) {
  return list_of(output, api().TF_OperationOutputNumConsumers, api().TF_OperationOutputConsumers);
}

std::vector<Operation> control_inputs_of(Operation operation) {
  return list_of(operation, api().TF_OperationNumControlInputs, api().TF_OperationGetControlInputs);
}

std::vector<Operation> control_outputs_of(Operation operation) {
  return list_of(operation, api().TF_OperationNumControlOutputs,
                 api().TF_OperationGetControlOutputs);
}

std::string node_def_of(Operation operation) {
  return bytes_from([&](TF_Buffer* buffer, TF_Status* status) {
    api().TF_OperationToNodeDef(operation, buffer, status);
  });
}

}  // namespace tenrill::capi
