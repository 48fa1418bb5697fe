#include "core/eager_call.h"

#include <algorithm>

#include "base/fail.h"
#include "base/scratch.h"
#include "capi/eager.h"
#include "core/aliasing.h"
#include "core/config.h"
#include "core/context.h"
#include "core/kernel_cache.h"
#include "core/replica.h"
#include "core/thread_state.h"
#include "core/tracer.h"

namespace tenrill {
namespace {

constexpr std::size_t most_prepared_ops = 512;
constexpr std::size_t longest_key = 2048;

// Functions go by other names in the eager context than in a graph.
std::string with_eager_names(const Attribute& attribute) {
  auto value = proto::parse<proto::AttrValue>(attribute.serialized());
  auto function = (value.list ? value.list->func : value.func).begin();
  for (const auto& callee : AttributeAccess::functions(attribute)) {
    function++->name = callee->eager_name();
  }
  return proto::serialize(value);
}

// An op such as While hands its inputs to functions, in an order that can change as it loops.
InputUse use_by_functions(const Attributes& attributes) {
  InputUse worst = InputUse::reads;
  for (const auto& [name, value] : attributes) {
    if (name == "_XlaMustCompile") worst = std::max(worst, InputUse::keeps);
    for (const auto& callee : AttributeAccess::functions(value)) {
      for (const InputUse use : callee->input_uses()) worst = std::max(worst, use);
    }
  }
  return worst;
}

const std::string& eager_type(const Op& op) {
  return op.function != nullptr ? op.function->eager_name() : op.def.name;
}

void append(std::string& key, std::string_view text) {
  const auto size = static_cast<std::uint32_t>(text.size());
  key.append(reinterpret_cast<const char*>(&size), sizeof(size)).append(text);
}

// All that a prepared op is made from, or nothing if this call's is not to be kept.
void write_key(std::string& key, const Op& op, std::span<const Operand> inputs,
               const Attributes& attributes) {
  key.clear();
  if (op.has_seed || op.has_shared_name) return;  // their attributes can be overridden
  append(key, eager_type(op));
  if (const std::uint64_t serial = replica_serial()) append(key, std::to_string(serial));
  for (const Operand& input : inputs) {
    for (const Tensor& tensor : input.tensors()) key += static_cast<char>(tensor.dtype());
    key += '\0';
  }
  for (const auto& [name, value] : attributes) {
    if (name == shape_hints) continue;
    if (key.size() + value.serialized().size() > longest_key) return key.clear();
    append(key, name);
    append(key, value.serialized());
    for (const auto& callee : AttributeAccess::functions(value)) append(key, callee->eager_name());
  }
}

capi::EagerOp prepare(const Op& op, std::span<const Operand> inputs, const Attributes& attributes,
                      const KernelUse& use) {
  Attributes all = use.overrides(op, attributes);
  all.insert(attributes.begin(), attributes.end());
  all.merge(inferred_attributes(op, inputs));
  // Without it, TensorFlow runs a function as it is, unoptimised.
  if (op.function != nullptr) all.emplace("config_proto", context_config());
  if (op.is_run_in_turn && !has_several_devices())
    all.emplace("executor_type", std::string(fixed_order_executor));
  capi::EagerOp prepared(context(), eager_type(op));
  if (const Replica* replica = thread_state().replica)
    prepared.set_cancellation(*replica->cancellation);
  for (const auto& [name, value] : all) {
    if (name == shape_hints) continue;
    const bool names_functions = !AttributeAccess::functions(value).empty();
    prepared.set_attr(name, names_functions ? std::string_view(with_eager_names(value))
                                            : std::string_view(value.serialized()));
  }
  return prepared;
}

// Lends inputs to an op, and tells its outputs which foreign memory they may alias.
class Inputs {
 public:
  void add(capi::EagerOp& op, const Tensor& given, InputUse use) {
    const Tensor& tensor =
        use == InputUse::reads ? given : guarded_.emplace_back(protect(given, use));
    collect_roots(tensor, roots_);
    op.add_input(TensorAccess::state(tensor).handle());
  }

  [[nodiscard]] const ForeignRoots& roots() const { return roots_; }

 private:
  ForeignRoots roots_;
  std::vector<Tensor> guarded_;
};

// A replica has its own copy of each variable, which a write from outside puts out of date.
Tensor handle_for_this_thread(const Tensor& handle, Effect effect) {
  if (Replica* replica = thread_state().replica) return replica->own_handle(handle, effect);
  detail::VariableInfo* variable = TensorAccess::state(handle).variable.get();
  if (variable != nullptr && effect == Effect::writes)
    variable->mirrored_by.store(0, std::memory_order_relaxed);
  return handle;
}

void place(capi::EagerOp& op) {
  const ThreadState& state = thread_state();
  const std::string* device = state.device;
  if (state.replica != nullptr && (device == nullptr || device->empty()))
    device = &state.replica->device;
  if (device == nullptr) device = &default_device();
  is_in_cluster() ? op.set_device(in_own_task(*device)) : op.set_device(*device);
}

std::size_t count_outputs(const Op& op, std::span<const Operand> inputs,
                          const Attributes& attributes) {
  std::size_t count = 0;
  for (const proto::ArgDef& output : op.def.output_arg) {
    if (output.is_ref) fail("it makes a TF1 variable, which works only in a graph");
    count += output_length(op, output, inputs, attributes);
  }
  return count;
}

}  // namespace

// Setting an op up, placing it and hashing its attributes is a seventh of a small
// op's time. So a thread keeps the ops that it has set up, and only gives them new inputs.
std::vector<Tensor> execute(const Op& op, std::span<const Operand> inputs,
                            const Attributes& attributes) {
  const Scratch<capi::EagerHandle> handles(count_outputs(op, inputs, attributes));
  const InputUse least = use_by_functions(attributes);
  const KernelUse use(op, inputs, attributes);
  Inputs lent;
  Workspace& space = workspace();
  write_key(space.key, op, inputs, attributes);
  // Out of the table while it runs: one that fails still holds its inputs, and has to go.
  auto entry = space.prepared.extract(space.key);
  const bool is_new = entry.empty();
  if (is_new) {
    capi::EagerOp fresh = prepare(op, inputs, attributes, use);
    entry = space.prepared.extract(space.prepared.emplace(space.key, std::move(fresh)).first);
  }
  capi::EagerOp& prepared = entry.mapped();
  // Where there is a choice, it depends on the inputs and the scope.
  if (is_new || has_several_devices()) place(prepared);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    for (const Tensor& tensor : inputs[i].tensors()) {
      if (tensor.dtype() == DType::resource) {
        const bool is_read = i < op.only_reads.size() && op.only_reads[i];
        const Effect effect = is_read ? Effect::reads : effect_of(op, attributes);
        lent.add(prepared, handle_for_this_thread(tensor, effect), InputUse::reads);
      } else {
        lent.add(prepared, tensor, std::max(least, op.uses[i]));
      }
    }
  }
  prepared.execute(handles);
  if (!entry.key().empty() && !prepared.holds_inputs()) {
    if (space.prepared.size() >= most_prepared_ops) space.prepared.clear();
    space.prepared.insert(std::move(entry));
  }
  std::vector<Tensor> outputs;
  outputs.reserve(handles.size());
  for (capi::EagerHandle& output : handles) {
    outputs.push_back(output_tensor(std::move(output), lent.roots()));
  }
  return outputs;
}

}  // namespace tenrill
