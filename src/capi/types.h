#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The C API's types, declared here so that building tenrill needs no TensorFlow. A test compares
// them with TensorFlow's headers.
// NOLINTBEGIN(readability-identifier-naming)
namespace tenrill::capi {

enum TF_DataType : int {};
enum TF_Code : int {};

struct TF_CheckpointReader;
struct TF_DeviceList;
struct TF_Function;
struct TF_FunctionOptions;
struct TF_Graph;
struct TF_ImportGraphDefResults;
struct TF_ImportGraphDefOptions;
struct TF_Library;
struct TF_Operation;
struct TF_OperationDescription;
struct TF_Server;
struct TF_Session;
struct TF_SessionOptions;
struct TF_Status;
struct TF_Tensor;
struct TFE_CancellationManager;
struct TFE_Context;
struct TFE_ContextOptions;
struct TFE_Op;
struct TFE_TensorHandle;

struct TF_Buffer {
  const void* data;
  std::size_t length;
  void (*data_deallocator)(void*, std::size_t);
};

struct TF_Input {
  TF_Operation* oper;
  int index;
};

struct TF_Output {
  TF_Operation* oper;
  int index;
};

struct TF_TString {
  std::array<std::uint64_t, 3> opaque;
};

}  // namespace tenrill::capi
// NOLINTEND(readability-identifier-naming)
