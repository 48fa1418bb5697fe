#include "data/reader.h"

#include <limits>

#include "data/pass_state.h"
#include "graph/body.h"
#include "ops/common.h"

namespace tenrill::data {
namespace {

// A source is a map over 0, 1, 2 and so on, so it sees a `repeat` start again as another 0.
class Cursor {
 public:
  Cursor(Opener open, const Opening& opening) : open_(std::move(open)), opening_(opening) {}

  Item operator()(std::int64_t position) {
    if (failure_) std::rethrow_exception(failure_);
    std::optional<Item> item;
    try {
      if (position == 0) {
        reader_ = nullptr;
        reader_ = open_(opening_);
        ++opening_.round;
      }
      if (reader_) item = reader_();
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
    if (item) return std::move(*item);
    reader_ = nullptr;
    throw PassState::End();
  }

 private:
  Opener open_;
  Opening opening_;
  Reader reader_;
  std::exception_ptr failure_;
};

}  // namespace

Function host_function(std::span<const TensorSpec> spec) {
  const ModeScope apart(nullptr, nullptr, nullptr);
  FunctionBody body;
  const Tensor argument = body.argument(DType::int64, {});
  const Tensor id = body.argument(DType::int64, {});
  const std::vector<Tensor> outputs = body.trace([&] {
    return dispatch(capi::host_op(), {id, argument}, {{"output_types", dtypes_in(spec)}});
  });
  return body.finish("read", {argument, id}, outputs);
}

Dataset read_items(Stage stage, Opener open) {
  stage.build = [function = host_function(stage.spec), open = std::move(open)](const Stage& self,
                                                                               PassState& pass) {
    const Tensor positions = dataset_op(
        "RangeDataset",
        {ops::index_scalar(0), ops::index_scalar(std::numeric_limits<std::int64_t>::max()),
         ops::index_scalar(1)},
        std::vector<TensorSpec>{{DType::int64, {}}});
    const Tensor id =
        pass.host_call(Cursor(open, {pass.pass(), self.needs_seed ? pass.stage_seed() : 0}));
    // It runs on the thread that asks for the item, where ops of its own cannot starve a pool.
    return dataset_op(
        "MapDataset", {positions, std::vector{id}}, self.spec,
        {{"f", function}, {"use_inter_op_parallelism", false}, {"preserve_cardinality", false}});
  };
  return DatasetAccess::make(std::move(stage));
}

Dataset read_rows(Stage stage, Opener open) {
  Stage chunks;
  chunks.spec = stacked(stage.spec, Shape::unknown);
  stage.build = [input = read_items(std::move(chunks), std::move(open))](const Stage& self,
                                                                         PassState& pass) {
    return dataset_op("UnbatchDataset", {build(input, pass)}, self.spec);
  };
  return DatasetAccess::make(std::move(stage));
}

Reader reader_of(const Dataset& dataset, const Pass& pass) {
  return [state = std::make_shared<PassState>(dataset, pass)] { return state->next(); };
}

}  // namespace tenrill::data
