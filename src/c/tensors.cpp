#include <algorithm>
#include <mutex>

#include "c/values.h"

namespace tenrill::c {
namespace {

struct OpenBuffer {
  OpenBuffer(DType dtype, const Shape& shape) : memory(std::in_place, dtype, shape) {}

  std::mutex mutex;
  std::optional<ByteBuffer> memory;
};

std::span<const std::byte> bytes_at(const void* data, std::size_t size) {
  if (data == nullptr && size > 0) fail("`data` is null");
  return {static_cast<const std::byte*>(data), size};
}

BorrowOptions borrow_options(std::uint32_t flags) {
  if (flags > TENRILL_ALLOW_COPY) fail("the flags {} are unknown", flags);
  return {.allow_copy = flags == TENRILL_ALLOW_COPY};
}

// C++'s own message has advice that is no use in C.
void require_aligned(const void* data) {
  if (const auto past = reinterpret_cast<std::uintptr_t>(data) % TENRILL_ALIGNMENT; past != 0) {
    fail(
        "the memory cannot be shared: it starts {} bytes past a multiple of {}. Align it, use "
        "tenrill_buffer_new, or pass TENRILL_ALLOW_COPY.",
        past, TENRILL_ALIGNMENT);
  }
}

static_assert(TENRILL_ALIGNMENT == tensor_alignment);

}  // namespace

TENRILL_HANDLE(tenrill_buffer, OpenBuffer);

extern "C" {

tenrill_error* tenrill_buffer_new(tenrill_dtype dtype, tenrill_shape shape, tenrill_buffer** buffer,
                                  void** data) {
  return give(__func__, buffer, [&] {
    need(data, "data") = nullptr;
    auto* made = make<tenrill_buffer>(dtype_from(dtype), shape_from(shape));
    *data = get(made)->memory->span().data();
    return made;
  });
}

tenrill_error* tenrill_buffer_freeze(tenrill_buffer* buffer, tenrill_tensor** tensor) {
  return give(__func__, tensor, [&] {
    const auto held = get(buffer);
    const std::scoped_lock lock(held->mutex);
    if (!held->memory) fail(ErrorCode::failed_precondition, "the buffer is frozen already");
    return std::exchange(held->memory, std::nullopt).value().freeze();
  });
}

tenrill_error* tenrill_tensor_copy(tenrill_dtype dtype, tenrill_shape shape, const void* data,
                                   size_t size, tenrill_tensor** tensor) {
  return give(__func__, tensor, [&] {
    return Tensor::copy(dtype_from(dtype), bytes_at(data, size), shape_from(shape));
  });
}

tenrill_error* tenrill_tensor_borrow(tenrill_dtype dtype, tenrill_shape shape, const void* data,
                                     size_t size, tenrill_release_callback release, void* argument,
                                     uint32_t flags, tenrill_tensor** tensor) {
  if (tensor != nullptr) *tensor = nullptr;
  return guard(__func__, [&] {
    std::shared_ptr<const void> owner = releasing(release, argument);
    need(tensor, "tensor");
    const BorrowOptions options = borrow_options(flags);
    if (!options.allow_copy && size > 0) require_aligned(data);
    *tensor = make<tenrill_tensor>(Tensor::borrow(dtype_from(dtype), bytes_at(data, size),
                                                  shape_from(shape), std::move(owner), options));
  });
}

tenrill_error* tenrill_tensor_from_strings(tenrill_shape shape, const tenrill_bytes* texts,
                                           size_t count, tenrill_tensor** tensor) {
  return give(__func__, tensor, [&] {
    if (count > 0) need(texts, "texts");
    std::vector<std::string_view> views(count);
    std::transform(texts, texts + count, views.begin(), [](auto text) { return view(text); });
    return Tensor::copy(views, shape_from(shape));
  });
}

tenrill_error* tenrill_tensor_from_dlpack(DLManagedTensor* managed, uint32_t flags,
                                          tenrill_tensor** tensor) {
  if (tensor != nullptr) *tensor = nullptr;
  return guard(__func__, [&] {
    // First, so that it is taken over whatever else is wrong.
    Tensor taken = from_dlpack(managed, {.allow_copy = (flags & TENRILL_ALLOW_COPY) != 0});
    borrow_options(flags);
    need(tensor, "tensor");
    *tensor = make<tenrill_tensor>(std::move(taken));
  });
}

tenrill_error* tenrill_tensor_to_dlpack(tenrill_tensor* tensor, DLManagedTensor** managed) {
  if (managed != nullptr) *managed = nullptr;
  return guard(__func__, [&] {
    need(managed, "managed");
    *managed = to_dlpack(*get(tensor));
  });
}

tenrill_error* tenrill_tensor_info(tenrill_tensor* tensor, tenrill_info* info) {
  return give(__func__, info, [&] {
    const auto held = get(tensor);
    std::uint32_t flags = 0;
    if (held->is_symbolic()) {
      flags = TENRILL_IS_SYMBOLIC;
    } else if (held->is_borrowed()) {
      flags = TENRILL_IS_BORROWED;
    }
    return tenrill_info{"", shape_view(held->shape()), static_cast<tenrill_dtype>(held->dtype()),
                        flags};
  });
}

tenrill_error* tenrill_tensor_data(tenrill_tensor* tensor, tenrill_dtype dtype, const void** data,
                                   size_t* size) {
  return give(__func__, data, [&] {
    need(size, "size") = 0;
    const auto held = get(tensor);
    if (held->dtype() != dtype_from(dtype)) {
      fail("the tensor is {}; expected {}", describe(held->dtype(), held->shape()),
           tenrill_dtype_name(dtype));
    }
    const View<const std::byte> bytes = held->bytes();
    *size = bytes.size();
    return bytes.data();
  });
}

tenrill_error* tenrill_tensor_strings(tenrill_tensor* tensor, tenrill_bytes* texts, size_t count) {
  return guard(__func__, [&] {
    const View<const std::string_view> all = get(tensor)->strings();
    if (count != all.size())
      fail("`count` is {}, but the tensor has {} elements", count, all.size());
    if (count > 0) need(texts, "texts");
    for (std::size_t i = 0; i < count; ++i) texts[i] = {all[i].data(), all[i].size()};
  });
}

tenrill_error* tenrill_tensor_device(tenrill_tensor* tensor, tenrill_text** device) {
  return give(__func__, device, [&] { return get(tensor)->device(); });
}

tenrill_error* tenrill_tensor_to_string(tenrill_tensor* tensor, tenrill_text** text) {
  return give(__func__, text, [&] { return to_string(*get(tensor)); });
}

tenrill_error* tenrill_load_npz(const char* path, tenrill_list** arrays) {
  return give(__func__, arrays, [&] { return list_of(load_npz(need_text(path, "path"))); });
}

tenrill_error* tenrill_save_npz(const char* path, tenrill_values arrays) {
  return guard(__func__, [&] { save_npz(need_text(path, "path"), named_tensors(view(arrays))); });
}

}  // extern "C"
}  // namespace tenrill::c
