#include <tenrill/base/limits.h>
#include <tenrill/function/jit.h>

#include <algorithm>
#include <list>
#include <mutex>
#include <unordered_map>

#include "base/fail.h"
#include "function/call.h"
#include "graph/body.h"

namespace tenrill::detail {

// A tensor that a trace passes as a hidden input. It must not hold on to borrowed memory, and yet a
// tape may be watching the tensor that does.
class Capture {
 public:
  explicit Capture(const Tensor& tensor)
      : kept_(tensor.is_borrowed() ? deep_copy(tensor) : tensor) {
    if (tensor.is_borrowed()) original_ = TensorAccess::weak(tensor);
  }

  [[nodiscard]] Tensor tensor() const {
    Tensor original = TensorAccess::lock(original_);
    return original.defined() ? original : kept_;
  }

 private:
  Tensor kept_;
  std::weak_ptr<TensorState> original_;
};

struct Trace {
  Function function;
  std::vector<Capture> captures;
  std::vector<bool> is_defined;  // for each tensor of the result
  std::shared_ptr<const void> tree;
  std::vector<Variable> variables;  // that its key has the addresses of
  bool can_be_kept;
};

namespace {

void check_signature(const std::vector<TensorSpec>& signature, const std::vector<Tensor>& tensors) {
  if (tensors.size() != signature.size()) {
    fail("the arguments have {} tensors, but the signature has {}", tensors.size(),
         signature.size());
  }
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    const auto& [dtype, shape] = signature[i];
    if (tensors[i].dtype() != dtype || !shape.is_compatible_with(tensors[i].shape())) {
      fail("tensor {} of the arguments is {}; expected {}", i,
           describe(tensors[i].dtype(), tensors[i].shape()), describe(dtype, shape));
    }
  }
}

void note_dtypes_and_shapes(Leaves& arguments) {
  for (const Tensor& tensor : arguments.tensors) {
    note(arguments, tensor.defined() ? tensor.dtype() : DType{});
    if (!tensor.defined()) continue;
    const std::span<const std::int64_t> sizes = tensor.shape().dims();
    note(arguments, tensor.shape().has_rank() ? std::ssize(sizes) : -1);
    if (!sizes.empty()) arguments.note(sizes.data(), sizes.size_bytes());
  }
}

std::vector<Tensor> without_undefined(std::vector<Tensor> tensors) {
  std::erase_if(tensors, [](const Tensor& tensor) { return !tensor.defined(); });
  return tensors;
}

using Body = std::function<Traces::Result(const std::vector<Tensor>&)>;

Trace make_trace(const JitOptions& options, const Leaves& arguments, const Body& run_body) {
  FunctionBody body;
  std::vector<Tensor> inputs(arguments.tensors.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Tensor& given = arguments.tensors[i];
    if (!given.defined()) continue;
    inputs[i] = body.argument(given.dtype(), options.input_signature.empty()
                                                 ? given.shape()
                                                 : options.input_signature[i].shape);
  }
  Traces::Result result;
  const std::vector<Tensor> outputs = body.trace([&] {
    result = run_body(inputs);
    return after_effects(without_undefined(result.tensors));
  });
  const Function function =
      for_executor(body.finish("jit", without_undefined(inputs), outputs), body, options.xla);
  std::vector<bool> is_defined(result.tensors.size());
  std::transform(result.tensors.begin(), result.tensors.end(), is_defined.begin(),
                 std::mem_fn(&Tensor::defined));
  const std::vector<Tensor>& captures = body.captures();
  return {function,
          std::vector<Capture>(captures.begin(), captures.end()),
          std::move(is_defined),
          result.tree,
          arguments.variables,
          std::ranges::none_of(captures, &Tensor::is_symbolic)};
}

}  // namespace

struct Traces::State {
  using Entry = std::pair<std::string, std::shared_ptr<const Trace>>;

  std::shared_ptr<const Trace> find(const std::string& key) {
    const std::scoped_lock lock(mutex);
    const auto found = by_key.find(key);
    if (found == by_key.end()) return nullptr;
    recent.splice(recent.begin(), recent, found->second);
    return found->second->second;
  }

  void keep(const std::string& key, std::shared_ptr<const Trace> trace) {
    std::list<Entry> dropped;  // freed after the lock, since that can release a user's memory
    const std::scoped_lock lock(mutex);
    recent.emplace_front(key, std::move(trace));
    by_key.emplace(recent.front().first, recent.begin());
    if (recent.size() <= options.max_traces) return;
    by_key.erase(recent.back().first);
    dropped.splice(dropped.end(), recent, std::prev(recent.end()));
  }

  // One thread at a time, so that the C++ function need not be thread-safe.
  std::shared_ptr<const Trace> trace(const Leaves& arguments, const Body& body) {
    const std::scoped_lock lock(tracing);
    if (auto made_meanwhile = find(arguments.layout)) return made_meanwhile;
    if (std::ranges::count(under_way, arguments.layout) > 0 ||
        std::ssize(under_way) >= limits::max_call_depth) {
      fail("jit: the function calls itself, so its trace would never end. Use while_loop.");
    }
    under_way.push_back(arguments.layout);
    ++count;
    std::shared_ptr<const Trace> made;
    try {
      made = std::make_shared<const Trace>(make_trace(options, arguments, body));
    } catch (...) {
      under_way.pop_back();
      throw;
    }
    under_way.pop_back();
    if (made->can_be_kept) keep(arguments.layout, made);
    return made;
  }

  JitOptions options;
  std::mutex mutex;
  std::list<Entry> recent;
  std::unordered_map<std::string_view, std::list<Entry>::iterator> by_key;
  std::recursive_mutex tracing;
  std::vector<std::string> under_way;
  std::atomic<std::size_t> count{0};
};

Traces::Traces(JitOptions options) : state_(std::make_unique<State>()) {
  if (options.max_traces == 0) fail("jit: max_traces is 0; expected 1 or more");
  state_->options = std::move(options);
}

Traces::~Traces() = default;

std::size_t Traces::count() const { return state_->count; }

Traces::Result Traces::call(Leaves arguments, const Body& body) {
  const std::vector<TensorSpec>& signature = state_->options.input_signature;
  if (signature.empty()) {
    note_dtypes_and_shapes(arguments);
  } else {
    with_context("jit", [&] { check_signature(signature, arguments.tensors); });
  }
  note(arguments, replica_serial());
  std::shared_ptr<const Trace> trace = state_->find(arguments.layout);
  if (trace == nullptr) trace = state_->trace(arguments, body);

  std::vector<Tensor> inputs = without_undefined(std::move(arguments.tensors));
  for (std::size_t i = 0; i < signature.size(); ++i) {
    // The trace relies on sizes that only a run of the caller's trace can confirm.
    const Shape& given = inputs[i].shape();
    if (!given.is_fully_defined() &&
        common_shape(given, signature[i].shape) != signature[i].shape) {
      inputs[i] = dispatch("EnsureShape", {inputs[i]}, {{"shape", signature[i].shape}})[0];
    }
  }
  for (const Capture& capture : trace->captures) inputs.push_back(capture.tensor());
  std::vector<Tensor> outputs = tenrill::call(trace->function, std::move(inputs));
  Result result{std::vector<Tensor>(trace->is_defined.size()), trace->tree};
  for (std::size_t i = 0, next = 0; i < result.tensors.size(); ++i) {
    if (trace->is_defined[i]) result.tensors[i] = std::move(outputs[next++]);
  }
  return result;
}

}  // namespace tenrill::detail
