#include "capi/host_op.h"

#include <dlfcn.h>

#include <memory>
#include <mutex>
#include <unordered_map>

#include "base/fail.h"

namespace tenrill::capi {
namespace {

// NOLINTBEGIN(readability-identifier-naming)
struct TF_KernelBuilder;
struct TF_OpDefinitionBuilder;
struct TF_OpKernelConstruction;
struct TF_OpKernelContext;
struct TF_ShapeInferenceContext;

// From kernels.h and ops.h, which not every runtime comes with. They are bound at first use, so
// that a runtime without them still does everything else.
// clang-format off
#define TENRILL_FOR_EACH_KERNEL_FUNCTION(X) \
  X(void, TF_SetStatus, (TF_Status*, TF_Code, const char*)) \
  X(TF_OpDefinitionBuilder*, TF_NewOpDefinitionBuilder, (const char*)) \
  X(void, TF_OpDefinitionBuilderAddAttr, (TF_OpDefinitionBuilder*, const char*)) \
  X(void, TF_OpDefinitionBuilderAddInput, (TF_OpDefinitionBuilder*, const char*)) \
  X(void, TF_OpDefinitionBuilderAddOutput, (TF_OpDefinitionBuilder*, const char*)) \
  X(void, TF_OpDefinitionBuilderSetIsStateful, (TF_OpDefinitionBuilder*, bool)) \
  X(void, TF_OpDefinitionBuilderSetShapeInferenceFunction, (TF_OpDefinitionBuilder*, void (*)(TF_ShapeInferenceContext*, TF_Status*))) \
  X(void, TF_ShapeInferenceContextSetUnknownShape, (TF_ShapeInferenceContext*, TF_Status*)) \
  X(void, TF_RegisterOpDefinition, (TF_OpDefinitionBuilder*, TF_Status*)) \
  X(TF_KernelBuilder*, TF_NewKernelBuilder, (const char*, const char*, void* (*)(TF_OpKernelConstruction*), void (*)(void*, TF_OpKernelContext*), void (*)(void*))) \
  X(void, TF_RegisterKernelBuilder, (const char*, TF_KernelBuilder*, TF_Status*)) \
  X(void, TF_GetInput, (TF_OpKernelContext*, int, TF_Tensor**, TF_Status*)) \
  X(int, TF_NumOutputs, (TF_OpKernelContext*)) \
  X(TF_DataType, TF_ExpectedOutputDataType, (TF_OpKernelContext*, int)) \
  X(void, TF_SetOutput, (TF_OpKernelContext*, int, const TF_Tensor*, TF_Status*)) \
  X(void, TF_OpKernelContext_Failure, (TF_OpKernelContext*, TF_Status*))
// clang-format on

struct KernelApi {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define TENRILL_DECLARE(Result, name, parameters) Result(*name) parameters = nullptr;
  TENRILL_FOR_EACH_KERNEL_FUNCTION(TENRILL_DECLARE)
#undef TENRILL_DECLARE
};
// NOLINTEND(readability-identifier-naming)

KernelApi bind_kernel_api() {
  void* library = dlopen(api().path.c_str(), RTLD_NOW | RTLD_NOLOAD);
  const auto find = [library]<class Function>(Function*& function, const char* name) {
    if (library != nullptr) function = reinterpret_cast<Function*>(dlsym(library, name));
    if (function == nullptr) fail(ErrorCode::unimplemented, "{} has no {}", api().path, name);
  };
  KernelApi functions;
#define TENRILL_FIND(Result, name, parameters) find(functions.name, #name);
  TENRILL_FOR_EACH_KERNEL_FUNCTION(TENRILL_FIND)
#undef TENRILL_FIND
  return functions;
}

const KernelApi& kernel_api() {
  static const KernelApi functions = bind_kernel_api();
  return functions;
}

struct HostCalls {
  std::mutex mutex;
  std::int64_t count = 0;
  std::unordered_map<std::int64_t, std::shared_ptr<const HostCall::Function>> by_id;
};

HostCalls& host_calls() {
  static auto* const calls = new HostCalls;  // never freed: TensorFlow's threads outlive main
  return *calls;
}

std::shared_ptr<const HostCall::Function> find_host_call(std::int64_t id) {
  const std::scoped_lock lock(host_calls().mutex);
  const auto found = host_calls().by_id.find(id);
  if (found == host_calls().by_id.end()) fail(ErrorCode::cancelled, "the C++ function has gone");
  return found->second;
}

std::int64_t scalar_input(TF_OpKernelContext* context, int position, const Status& status) {
  TF_Tensor* given = nullptr;
  kernel_api().TF_GetInput(context, position, &given, status);
  const HostTensor input(given);
  status.check();
  if (input.shape() != Shape()) fail("input {} is not a scalar", position);
  return *static_cast<const std::int64_t*>(input.data());
}

void set_outputs(TF_OpKernelContext* context, const std::vector<HostTensor>& outputs,
                 const Status& status) {
  const KernelApi& kernel = kernel_api();
  if (count_of(outputs) != kernel.TF_NumOutputs(context)) fail("the number of outputs is wrong");
  for (int position = 0; const HostTensor& output : outputs) {
    if (api().TF_TensorType(output.get()) != kernel.TF_ExpectedOutputDataType(context, position)) {
      fail("the dtype of output {} is wrong", position);
    }
    kernel.TF_SetOutput(context, position++, output.get(), status);
    status.check();
  }
}

void compute_host_op(void* /*kernel*/, TF_OpKernelContext* context) {
  const Status status;
  const auto report = [&](ErrorCode code, const char* message) {
    kernel_api().TF_SetStatus(status, static_cast<TF_Code>(code), message);
    kernel_api().TF_OpKernelContext_Failure(context, status);
  };
  try {
    const auto function = find_host_call(scalar_input(context, 0, status));
    set_outputs(context, (*function)(scalar_input(context, 1, status)), status);
  } catch (const Error& error) {
    report(error.code(), error.what());
  } catch (const std::exception& error) {
    report(ErrorCode::unknown, error.what());
  }
}

std::string register_host_op() {
  const KernelApi& kernel = kernel_api();
  // A process can have two copies of tenrill, and TensorFlow aborts if a name is taken twice.
  std::string name =
      fmt::format("{}{:X}", host_op_prefix, reinterpret_cast<std::uintptr_t>(&host_calls()));
  TF_OpDefinitionBuilder* op = kernel.TF_NewOpDefinitionBuilder(name.c_str());
  kernel.TF_OpDefinitionBuilderAddInput(op, "id: int64");
  kernel.TF_OpDefinitionBuilderAddInput(op, "argument: int64");
  kernel.TF_OpDefinitionBuilderAddOutput(op, "outputs: output_types");
  kernel.TF_OpDefinitionBuilderAddAttr(op, "output_types: list(type) >= 1");
  kernel.TF_OpDefinitionBuilderSetIsStateful(op, true);
  kernel.TF_OpDefinitionBuilderSetShapeInferenceFunction(
      op, kernel.TF_ShapeInferenceContextSetUnknownShape);
  const Status status;
  kernel.TF_RegisterOpDefinition(op, status);
  status.check();
  kernel.TF_RegisterKernelBuilder(
      name.c_str(),
      kernel.TF_NewKernelBuilder(name.c_str(), "CPU", nullptr, compute_host_op, nullptr), status);
  status.check();
  return name;
}

}  // namespace

const std::string& host_op() {
  static const auto* const name = new std::string(register_host_op());
  return *name;
}

HostCall::HostCall(Function function) {
  auto shared = std::make_shared<const Function>(std::move(function));
  const std::scoped_lock lock(host_calls().mutex);
  id_ = ++host_calls().count;
  host_calls().by_id.emplace(id_, std::move(shared));
}

HostCall::~HostCall() {
  std::unique_lock lock(host_calls().mutex);
  const auto entry = host_calls().by_id.extract(id_);
  lock.unlock();  // what the function holds can have calls of its own
}

}  // namespace tenrill::capi
