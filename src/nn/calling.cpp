#include <tenrill/core/eager_scope.h>
#include <tenrill/ops/arithmetic.h>
#include <tenrill/ops/reduce.h>

#include "core/replica.h"
#include "core/thread_state.h"
#include "function/call.h"
#include "graph/body.h"
#include "nn/layer_state.h"

namespace tenrill::nn {
namespace {

// A call that is under way on this thread.
class Frame {
 public:
  Frame(const Layer& layer, std::optional<bool> asks_training)
      : caller(innermost), state(LayerAccess::state(layer)) {
    static std::atomic<std::uint64_t> calls = 0;
    training = asks_training.value_or(caller != nullptr && caller->training);
    outermost_call = caller != nullptr ? caller->outermost_call : ++calls;
    innermost = this;
    const std::scoped_lock lock(state.noting);
    AddedLosses& added = state.added_losses();
    if (std::exchange(added.call, outermost_call) != outermost_call) added.values.clear();
  }
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  ~Frame() { innermost = caller; }

  static void add_loss(const Tensor& loss) {
    for (const Frame* frame = innermost; frame != nullptr; frame = frame->caller) {
      const std::scoped_lock lock(frame->state.noting);
      frame->state.added_losses().values.push_back(loss);
    }
  }

  static inline thread_local Frame* innermost = nullptr;
  static inline thread_local const CallObserver* observer = nullptr;

  Frame* caller;
  LayerState& state;
  bool training;
  std::uint64_t outermost_call;
};

// While it lives, calls are no part of the one that is under way.
class Apart {
 public:
  explicit Apart(const CallObserver& observer)
      : frame_(std::exchange(Frame::innermost, nullptr)),
        observer_(std::exchange(Frame::observer, observer ? &observer : nullptr)) {}
  Apart(const Apart&) = delete;
  Apart& operator=(const Apart&) = delete;
  ~Apart() {
    Frame::innermost = frame_;
    Frame::observer = observer_;
  }

 private:
  Frame* frame_;
  const CallObserver* observer_;
};

void check_call(const Blueprint& blueprint, std::size_t inputs, const CallOptions& options) {
  const std::size_t least = blueprint.min_inputs;
  const std::size_t most = blueprint.max_inputs;
  if (inputs < least || inputs > most) {
    fail("got {} inputs; expected {}{}", inputs, least,
         least == most ? "" : (most == any_number ? " or more" : fmt::format(" to {}", most)));
  }
  if (!blueprint.build) return;
  if (blueprint.extras != Extras::initial_state && !options.initial_state.empty()) {
    fail("it takes no initial_state");
  }
  if (blueprint.extras != Extras::attention &&
      (options.attention_mask.defined() || options.use_causal_mask ||
       options.return_attention_scores)) {
    fail("it takes no attention_mask, use_causal_mask or return_attention_scores");
  }
}

Tensor in_working_dtype(const Tensor& x, Casting casting) {
  const DType dtype = x.dtype();
  if (dtype == DType::float32 || casting == Casting::none) return x;
  if (casting == Casting::floats && !ops::is_floating(dtype)) return x;
  ops::require(ops::is_floating(dtype) || ops::is_integer(dtype) || dtype == DType::boolean, x,
               "real numbers");
  return with_mask(ops::convert(x, DType::float32), mask_of(x));
}

void build_once(const Layer& layer, const Tensors& inputs) {
  LayerState& state = LayerAccess::state(layer);
  const std::scoped_lock lock(state.building);
  if (state.built) return;
  const EagerScope eagerly;
  const std::vector<Shape> shapes = shapes_of(inputs);
  const std::size_t weights = state.weights.size();
  const std::size_t parts = state.parts.size();
  try {
    if (state.blueprint.build) {
      state.rules.check(shapes.front());
      Site site(layer, shapes);
      state.forward = state.blueprint.build(site);
    } else {
      LayerAccess::create_weights(layer, shapes);
    }
  } catch (...) {
    state.weights.resize(weights);
    state.parts.resize(parts);
    state.rules = {};
    throw;
  }
  state.first_inputs.clear();
  for (const Tensor& input : inputs) state.first_inputs.push_back({input.dtype(), input.shape()});
  if (!state.trainable) layer.set_trainable(false);
  state.built = true;
}

void settle_masks(Masks masks, const Tensor& input_mask, Tensors& outputs) {
  for (Tensor& output : outputs) {
    if (masks == Masks::dropped) output = with_mask(output, {});
    if (masks == Masks::kept && !mask_of(output).defined()) output = with_mask(output, input_mask);
  }
}

void penalize_activity(const Regularizer& regularizer, const Tensors& outputs) {
  for (const Tensor& output : outputs) {
    const Tensor batch = ops::convert(ops::dim(output, 0).tensor(), DType::float32);
    Frame::add_loss(divide_no_nan(regularizer(output), batch));
  }
}

template <class T>
T only_output(const Layer& layer, const std::vector<T>& outputs) {
  if (outputs.size() != 1) {
    fail("{} has {} outputs. Call apply() to get them all.", title_of(layer), outputs.size());
  }
  return outputs.front();
}

}  // namespace

AddedLosses& LayerState::added_losses() {
  const Replica* replica = thread_state().replica;
  const std::size_t slot = replica != nullptr ? replica->slot : 0;
  if (slot >= added_by_replica.size()) added_by_replica.resize(slot + 1);
  return added_by_replica[slot];
}

Tensors Layer::apply(const Tensors& inputs, const CallOptions& options) const {
  return with_context(
      [&] { return title_of(*this); },
      [&] {
        const Blueprint& blueprint = state_->blueprint;
        check_call(blueprint, inputs.size(), options);
        Tensors converted;
        for (const Tensor& x : inputs) converted.push_back(in_working_dtype(x, blueprint.casting));
        if (options.mask.defined()) converted.front() = with_mask(converted.front(), options.mask);
        if (!built()) build_once(*this, converted);

        const Frame frame(*this, options.training);
        CallOptions settled = options;
        settled.training = frame.training;
        // Given states, Keras's recurrent layers heed only a mask that the call names.
        if (blueprint.extras != Extras::initial_state || options.initial_state.empty())
          settled.mask = mask_of(converted.front());
        if (state_->forward) state_->rules.check(converted.front().shape());
        Tensors outputs = state_->forward
                              ? state_->forward({converted, settled, frame.training, !trainable()})
                              : LayerAccess::call(*this, converted, settled);
        if (blueprint.activity_regularizer)
          penalize_activity(blueprint.activity_regularizer, outputs);
        settle_masks(blueprint.masks, settled.mask, outputs);
        if (Frame::observer != nullptr && frame.caller != nullptr)
          (*Frame::observer)(*this, outputs);
        return outputs;
      });
}

Tensor Layer::operator()(const Tensor& x, const CallOptions& options) const {
  return only_output(*this, apply(Tensors{x}, options));
}

Tensor Layer::operator()(const Tensors& inputs, const CallOptions& options) const {
  return only_output(*this, apply(inputs, options));
}

Symbol Layer::operator()(const Symbol& x, const BasicCallOptions<Symbol>& options) const {
  return only_output(*this, apply(std::vector{x}, options));
}

Symbol Layer::operator()(const std::vector<Symbol>& inputs,
                         const BasicCallOptions<Symbol>& options) const {
  return only_output(*this, apply(inputs, options));
}

void Layer::create_weights(const std::vector<Shape>& /*input_shapes*/) {}

Tensor Layer::call(const Tensor& /*x*/, const CallOptions& /*options*/) const {
  fail(ErrorCode::failed_precondition,
       "it has nothing to call. A hand-written layer overrides call or call_all, and is handed "
       "over whole before it is copied: `Layer block = Block();`.");
}

Tensors Layer::call_all(const Tensors& inputs, const CallOptions& options) const {
  if (inputs.size() != 1) {
    fail("got {} inputs; expected 1, since it does not override call_all", inputs.size());
  }
  return {call(inputs.front(), options)};
}

void Layer::add_loss(const Tensor& loss) const {
  if (Frame::innermost == nullptr) fail("{}: add_loss belongs in call", title_of(*this));
  Frame::add_loss(ops::convert(sum(loss), DType::float32));
}

std::vector<TensorSpec> find_outputs(const std::vector<TensorSpec>& inputs,
                                     const std::function<Tensors(const Tensors&)>& call,
                                     const CallObserver& observer) {
  const Apart apart(observer);
  FunctionBody body;
  Tensors arguments;
  for (const TensorSpec& input : inputs)
    arguments.push_back(body.argument(input.dtype, input.shape));
  std::vector<TensorSpec> outputs;
  for (const Tensor& output : body.trace([&] { return call(arguments); })) {
    outputs.push_back({output.dtype(), output.shape()});
  }
  return outputs;
}

std::vector<TensorSpec> Layer::build_for(const std::vector<TensorSpec>& inputs) const {
  return find_outputs(inputs, [&](const Tensors& arguments) { return apply(arguments); });
}

void Layer::build(const Shape& shape) const { build_for({{DType::float32, shape}}); }

}  // namespace tenrill::nn
