#include "capi/host_tensor.h"

#include <sys/mman.h>
#include <tenrill/base/limits.h>

#include <atomic>
#include <new>

#include "base/fail.h"
#include "base/scratch.h"
#include "base/sizes.h"
#include "capi/eager.h"

namespace tenrill::capi {
namespace {

// A runtime takes a dtype that is newer than itself, and aborts on it later.
TF_DataType supported(DType dtype) {
  const auto type = static_cast<TF_DataType>(dtype);
  if (size_of(dtype) != api().TF_DataTypeSize(type)) {
    fail(ErrorCode::unimplemented, "TensorFlow {} has no dtype {}", api().version,
         to_string(dtype));
  }
  return type;
}

int rank_of(const Shape& shape) { return static_cast<int>(shape.rank()); }

[[noreturn]] void fail_to_allocate(std::size_t bytes, DType dtype, const Shape& shape) {
  fail(ErrorCode::resource_exhausted, "cannot allocate {} bytes for {}", bytes,
       describe(dtype, shape));
}

void release_strings(void* data, std::size_t size, void* /*argument*/) {
  for (TF_TString& text : std::span(static_cast<TF_TString*>(data), size / sizeof(TF_TString))) {
    api().TF_StringDealloc(&text);
  }
  ::operator delete(data, std::align_val_t{tensor_alignment});
}

// oneDNN's allocator waits ten seconds before it gives up, so the system is asked first. That
// allocator also keeps what was freed, and may have room for a size that it has given before.
bool may_have_room_for(std::size_t bytes) {
  static std::atomic<std::size_t> largest_so_far = std::size_t{1} << 28;
  if (bytes <= largest_so_far) return true;
  void* trial = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (trial == MAP_FAILED) return false;
  ::munmap(trial, bytes);
  largest_so_far = bytes;
  return true;
}

}  // namespace

HostTensor HostTensor::allocate(DType dtype, const Shape& shape) {
  const std::size_t bytes = checked_byte_size(dtype, shape);
  if (!may_have_room_for(bytes)) fail_to_allocate(bytes, dtype, shape);
  HostTensor tensor(
      api().TF_AllocateTensor(supported(dtype), shape.begin(), rank_of(shape), bytes));
  if (!tensor || (bytes > 0 && tensor.data() == nullptr)) fail_to_allocate(bytes, dtype, shape);
  return tensor;
}

HostTensor HostTensor::wrap(DType dtype, const Shape& shape, const void* data, Release release,
                            void* argument) {
  std::size_t bytes = 0;
  TF_DataType type{};
  try {
    bytes = checked_byte_size(dtype, shape);
    type = supported(dtype);
  } catch (...) {
    release(nullptr, 0, argument);
    throw;
  }
  HostTensor tensor(api().TF_NewTensor(type, shape.begin(), rank_of(shape), const_cast<void*>(data),
                                       bytes, release, argument));
  if (!tensor || (bytes > 0 && tensor.data() != data)) {
    fail(ErrorCode::internal, "TensorFlow {} would not use the memory at {} in place",
         api().version, data);
  }
  return tensor;
}

// TF_AllocateTensor would leak the strings, and TFE_AllocateHostTensor needs an eager context,
// whose threads and GPU memory a program that only calls models should not pay for.
HostTensor HostTensor::from_strings(std::span<const std::string_view> texts, const Shape& shape) {
  const Api& runtime = api();
  const std::size_t bytes = checked_byte_size(sizeof(TF_TString), shape);
  void* memory = ::operator new(bytes, std::align_val_t{tensor_alignment}, std::nothrow);
  if (memory == nullptr) fail_to_allocate(bytes, DType::string, shape);
  auto* element = static_cast<TF_TString*>(memory);
  for (const std::string_view text : texts) {
    runtime.TF_StringInit(element);
    if (!text.empty()) runtime.TF_StringCopy(element, text.data(), text.size());
    ++element;
  }
  return HostTensor(runtime.TF_NewTensor(static_cast<TF_DataType>(DType::string), shape.begin(),
                                         rank_of(shape), memory, bytes, release_strings, nullptr));
}

HostTensor HostTensor::from_proto(std::string_view proto) {
  HostTensor tensor = allocate(DType::float32, {0});
  const TF_Buffer buffer = lend(proto);
  const Status status;
  api().TF_TensorFromProto(&buffer, tensor.get(), status);
  status.check();
  return tensor;
}

HostTensor HostTensor::alias(DType dtype, const Shape& shape) const {
  if (size_of(dtype) == 0) {
    // Bitcasting refuses these dtypes. A round trip through a handle gives a second reference.
    checked_byte_size(sizeof(TF_TString), shape);
    HostTensor other = EagerHandle(*this).resolve();
    api().TF_SetShape(other.get(), shape.begin(), rank_of(shape));
    return other;
  }
  checked_byte_size(dtype, shape);
  HostTensor other = allocate(DType::float32, {0});
  const Status status;
  api().TF_TensorBitcastFrom(get(), supported(dtype), other.get(), shape.begin(), rank_of(shape),
                             status);
  status.check();
  return other;
}

DType HostTensor::dtype() const { return static_cast<DType>(api().TF_TensorType(get())); }

Shape HostTensor::shape() const {
  const Api& runtime = api();
  const Scratch<std::int64_t> dims(static_cast<std::size_t>(runtime.TF_NumDims(get())));
  for (int axis = 0; std::int64_t& size : dims) size = runtime.TF_Dim(get(), axis++);
  return Shape::from_dims(dims);
}

// An empty tensor that began as a constant has no buffer, which TF_TensorData would crash on.
void* HostTensor::data() const {
  alignas(64) static std::byte nothing;
  return api().TF_TensorElementCount(get()) == 0 ? &nothing : api().TF_TensorData(get());
}

std::vector<std::string_view> HostTensor::strings(std::size_t count) const {
  const Api& runtime = api();
  std::vector<std::string_view> texts;
  texts.reserve(count);
  for (const TF_TString& text : std::span(static_cast<const TF_TString*>(data()), count)) {
    texts.emplace_back(runtime.TF_StringGetDataPointer(&text), runtime.TF_StringGetSize(&text));
  }
  return texts;
}

std::string_view HostTensor::string_at(std::size_t position) const {
  const TF_TString* text = static_cast<const TF_TString*>(data()) + position;
  return {api().TF_StringGetDataPointer(text), api().TF_StringGetSize(text)};
}

bool HostTensor::is_unshared() const { return api().TF_TensorMaybeMove(get()) != nullptr; }

}  // namespace tenrill::capi
