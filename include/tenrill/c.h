#pragma once

/// @file
/// tenrill's C ABI, for C99 and for other languages. Link with `libtenrill_c`.
///
/// - A function that can fail returns null, or an error that the caller releases. Results come
///   through its last parameters, where a handle is null after a failure.
/// - Each handle that the caller is given is released once, with `tenrill_release`. Handles keep
///   what they need alive, so the order does not matter. One that is null, released or of another
///   type gives an error.
/// - Arguments are only lent, unless it says otherwise. A pointer that comes from a handle lasts
///   until that handle is released.
/// - Text is UTF-8. Any thread can use any handle, except a tape.

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming): the names are C's.

/// The version of this header. Later versions only add to it.
#define TENRILL_ABI_VERSION 1
/// The address of memory that is shared is a multiple of this.
#define TENRILL_ALIGNMENT 64
/// The rank of a shape that has any number of axes, and the size of an axis that is not known.
#define TENRILL_UNKNOWN_SIZE (-1)

typedef struct tenrill_error tenrill_error;          ///< A code and a message.
typedef struct tenrill_text tenrill_text;            ///< Bytes that a call gave.
typedef struct tenrill_list tenrill_list;            ///< Values that a call gave.
typedef struct tenrill_buffer tenrill_buffer;        ///< Writable memory that becomes a tensor.
typedef struct tenrill_tensor tenrill_tensor;        ///< An immutable array, eager or symbolic.
typedef struct tenrill_variable tenrill_variable;    ///< A tensor that can be replaced.
typedef struct tenrill_model tenrill_model;          ///< A trained model, to be served.
typedef struct tenrill_signature tenrill_signature;  ///< One way to call a model.
typedef struct tenrill_graph tenrill_graph;          ///< A computation.
typedef struct tenrill_operation tenrill_operation;  ///< A node of a graph.
typedef struct tenrill_session tenrill_session;      ///< What runs a graph.
typedef struct tenrill_function tenrill_function;    ///< A piece of a graph that can be called.
typedef struct tenrill_jit tenrill_jit;              ///< A callback and its traces.
typedef struct tenrill_tape tenrill_tape;            ///< A record of ops, for gradients.
typedef struct tenrill_keras tenrill_keras;          ///< A Keras model, to be trained.
struct DLManagedTensor;

/// The type of a tensor's elements. The numbers are TensorFlow's.
typedef int32_t tenrill_dtype;
/// The dtypes.
enum {
  TENRILL_FLOAT32 = 1,
  TENRILL_FLOAT64 = 2,
  TENRILL_INT32 = 3,
  TENRILL_UINT8 = 4,
  TENRILL_INT16 = 5,
  TENRILL_INT8 = 6,
  TENRILL_STRING = 7,
  TENRILL_COMPLEX64 = 8,
  TENRILL_INT64 = 9,
  TENRILL_BOOL = 10,
  TENRILL_QINT8 = 11,
  TENRILL_QUINT8 = 12,
  TENRILL_QINT32 = 13,
  TENRILL_BFLOAT16 = 14,
  TENRILL_QINT16 = 15,
  TENRILL_QUINT16 = 16,
  TENRILL_UINT16 = 17,
  TENRILL_COMPLEX128 = 18,
  TENRILL_FLOAT16 = 19,
  TENRILL_RESOURCE = 20,
  TENRILL_VARIANT = 21,
  TENRILL_UINT32 = 22,
  TENRILL_UINT64 = 23,
  TENRILL_FLOAT8_E5M2 = 24,
  TENRILL_FLOAT8_E4M3FN = 25,
  TENRILL_FLOAT8_E4M3FNUZ = 26,
  TENRILL_FLOAT8_E4M3B11FNUZ = 27,
  TENRILL_FLOAT8_E5M2FNUZ = 28,
  TENRILL_INT4 = 29,
  TENRILL_UINT4 = 30
};

/// The kind of an error. The numbers are TensorFlow's status codes.
typedef int32_t tenrill_code;
/// The codes.
enum {
  TENRILL_OK = 0,
  TENRILL_CANCELLED = 1,
  TENRILL_UNKNOWN_ERROR = 2,
  TENRILL_INVALID_ARGUMENT = 3,
  TENRILL_DEADLINE_EXCEEDED = 4,
  TENRILL_NOT_FOUND = 5,
  TENRILL_ALREADY_EXISTS = 6,
  TENRILL_PERMISSION_DENIED = 7,
  TENRILL_RESOURCE_EXHAUSTED = 8,
  TENRILL_FAILED_PRECONDITION = 9,
  TENRILL_ABORTED = 10,
  TENRILL_OUT_OF_RANGE = 11,
  TENRILL_UNIMPLEMENTED = 12,
  TENRILL_INTERNAL = 13,
  TENRILL_UNAVAILABLE = 14,
  TENRILL_DATA_LOSS = 15,
  TENRILL_UNAUTHENTICATED = 16
};

/// Bytes, which need not end in a zero.
typedef struct tenrill_bytes {
  const char* data;  ///< The first.
  size_t size;       ///< How many.
} tenrill_bytes;

/// The sizes of a tensor's axes. All zeros is the shape of a scalar.
typedef struct tenrill_shape {
  const int64_t* sizes;  ///< One for each axis.
  int64_t rank;          ///< How many, or `TENRILL_UNKNOWN_SIZE`.
} tenrill_shape;

/// Some values in a row: a call's arguments, or the items of a list.
typedef struct tenrill_values {
  const struct tenrill_value* items;  ///< The first.
  size_t count;                       ///< How many.
} tenrill_values;

/// Which member of a value is set.
enum {
  TENRILL_KIND_NONE = 0,
  TENRILL_KIND_BOOL = 1,    ///< `integer`
  TENRILL_KIND_INT = 2,     ///< `integer`
  TENRILL_KIND_FLOAT = 3,   ///< `real`
  TENRILL_KIND_TEXT = 4,    ///< `text`
  TENRILL_KIND_DTYPE = 5,   ///< `integer`
  TENRILL_KIND_SHAPE = 6,   ///< `shape`
  TENRILL_KIND_HANDLE = 7,  ///< `handle`. A variable can stand wherever a tensor does.
  TENRILL_KIND_LIST = 8     ///< `list`
};

/// An input, an attribute, an option or a result. An option that a call does not know is an error.
typedef struct tenrill_value {
  const char* name;  ///< Null for one that goes by its position.
  int32_t kind;      ///< Which member of `data` is set.
  union {
    int64_t integer;
    double real;
    tenrill_bytes text;
    tenrill_shape shape;
    void* handle;
    tenrill_values list;
  } data;  ///< The value itself.
} tenrill_value;

#ifndef __cplusplus
/// A shape such as `TENRILL_SHAPE(2, 3)`. Like the macros below, it lasts to the end of the block.
#define TENRILL_SHAPE(...)                         \
  ((tenrill_shape){(const int64_t[]){__VA_ARGS__}, \
                   sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t)})
/// The shape of a scalar.
#define TENRILL_SCALAR ((tenrill_shape){NULL, 0})
/// Values such as `TENRILL_VALUES(tenrill_handle_value(NULL, x), tenrill_int_value("axis", 0))`.
#define TENRILL_VALUES(...)                               \
  ((tenrill_values){(const tenrill_value[]){__VA_ARGS__}, \
                    sizeof((const tenrill_value[]){__VA_ARGS__}) / sizeof(tenrill_value)})
/// No values.
#define TENRILL_NO_VALUES ((tenrill_values){NULL, 0})
#endif

/// True unless `flag` is 0. Here and below, `name` can be null.
static inline tenrill_value tenrill_bool_value(const char* name, int flag) {
  const tenrill_value value = {name, TENRILL_KIND_BOOL, {flag != 0}};
  return value;
}
/// A whole number.
static inline tenrill_value tenrill_int_value(const char* name, int64_t number) {
  const tenrill_value value = {name, TENRILL_KIND_INT, {number}};
  return value;
}
/// A dtype.
static inline tenrill_value tenrill_dtype_value(const char* name, tenrill_dtype dtype) {
  const tenrill_value value = {name, TENRILL_KIND_DTYPE, {dtype}};
  return value;
}
/// A number.
static inline tenrill_value tenrill_float_value(const char* name, double number) {
  tenrill_value value = {name, TENRILL_KIND_FLOAT, {0}};
  value.data.real = number;
  return value;
}
/// Text that ends in a zero.
static inline tenrill_value tenrill_text_value(const char* name, const char* text) {
  tenrill_value value = {name, TENRILL_KIND_TEXT, {0}};
  value.data.text.data = text;
  value.data.text.size = text ? 0 : 1;  // so that null is refused, and not taken for ""
  while (text && text[value.data.text.size]) ++value.data.text.size;
  return value;
}
/// A shape.
static inline tenrill_value tenrill_shape_value(const char* name, tenrill_shape shape) {
  tenrill_value value = {name, TENRILL_KIND_SHAPE, {0}};
  value.data.shape = shape;
  return value;
}
/// A tensor, a variable, an operation or a function.
static inline tenrill_value tenrill_handle_value(const char* name, void* handle) {
  tenrill_value value = {name, TENRILL_KIND_HANDLE, {0}};
  value.data.handle = handle;
  return value;
}
/// A list.
static inline tenrill_value tenrill_list_value(const char* name, tenrill_values items) {
  tenrill_value value = {name, TENRILL_KIND_LIST, {0}};
  value.data.list = items;
  return value;
}

/// Tells the caller that its memory, or a callback's argument, is no longer used. It runs exactly
/// once, on any thread, and also when the call that it was given to fails. It can be null.
typedef void (*tenrill_release_callback)(void* argument);

// Handles, errors and results

/// Lets go of a handle of any type. Null is allowed.
tenrill_error* tenrill_release(void* handle);
/// Gives a second handle of the same thing, to be released apart from the first.
tenrill_error* tenrill_retain(void* handle, void** second);
/// How many handles have not been released, for tests that look for leaks.
size_t tenrill_handle_count(void);

/// An error for a callback to return.
tenrill_error* tenrill_error_new(tenrill_code code, const char* message);
/// An error's code; `TENRILL_OK` for null.
tenrill_code tenrill_error_code(tenrill_error* error);
/// An error's message; empty for null.
const char* tenrill_error_message(tenrill_error* error);

/// A text's bytes. A zero follows them.
tenrill_error* tenrill_text_bytes(tenrill_text* text, tenrill_bytes* bytes);

/// How many values a list has.
tenrill_error* tenrill_list_size(tenrill_list* list, size_t* size);
/// One of a list's values. If that is a handle, it is a new one, for the caller to release.
tenrill_error* tenrill_list_get(tenrill_list* list, size_t position, tenrill_value* value);
/// The tensor that has this name in a list. With no name, the list must be of one tensor.
tenrill_error* tenrill_list_tensor(tenrill_list* list, const char* name, tenrill_tensor** tensor);

// The runtime

/// The `TENRILL_ABI_VERSION` of the library.
int32_t tenrill_abi_version(void);
/// tenrill's version, such as "0.1.0".
const char* tenrill_version(void);
/// Sets how TensorFlow will be loaded, before the first tensor or model. Options: "library",
/// "log_level" (0 to 3), and those of `tenrill_session_new` for eager ops.
tenrill_error* tenrill_configure(tenrill_values options);
/// Loads TensorFlow, and gives the texts "version", "path" and "source".
tenrill_error* tenrill_runtime_info(tenrill_list** info);
/// The names of the devices that eager ops can use.
tenrill_error* tenrill_devices(tenrill_list** names);
/// Restarts the process's stream of random numbers.
tenrill_error* tenrill_set_seed(int64_t seed);
/// A dtype's name in Python, or "unknown".
const char* tenrill_dtype_name(tenrill_dtype dtype);
/// The bytes that one element takes; 0 if it is not plain bytes.
size_t tenrill_dtype_size(tenrill_dtype dtype);

// Tensors

/// What a tensor, a variable, or an input or output of a model is like.
typedef struct tenrill_info {
  const char* name;     ///< Empty for a tensor.
  tenrill_shape shape;  ///< What is known of its shape.
  tenrill_dtype dtype;  ///< The type of its elements.
  uint32_t flags;       ///< The sum of those below that hold.
} tenrill_info;
/// The flags.
enum {
  TENRILL_IS_BORROWED = 1,   ///< The tensor is over memory that was lent.
  TENRILL_IS_SYMBOLIC = 2,   ///< The tensor stands for a value in a graph.
  TENRILL_IS_TRAINABLE = 4,  ///< Tapes watch the variable without being asked.
  TENRILL_IS_OPTIONAL = 8,   ///< A call can leave the input out.
  TENRILL_IS_COPIED = 16     ///< The model might keep the input, so a call copies lent memory.
};
/// A flag for borrowing: copy memory that cannot be shared, and release it at once.
enum { TENRILL_ALLOW_COPY = 1 };

/// Allocates aligned zeros of any dtype that is plain bytes, to be written through `data`.
tenrill_error* tenrill_buffer_new(tenrill_dtype dtype, tenrill_shape shape, tenrill_buffer** buffer,
                                  void** data);
/// Hands a buffer's memory to a tensor, with no copy. It then lasts as long as the tensor, and
/// must not be written to.
tenrill_error* tenrill_buffer_freeze(tenrill_buffer* buffer, tenrill_tensor** tensor);

/// A tensor with a copy of `size` bytes, in row-major order.
tenrill_error* tenrill_tensor_copy(tenrill_dtype dtype, tenrill_shape shape, const void* data,
                                   size_t size, tenrill_tensor** tensor);
/// A tensor over the caller's memory, which must be aligned to `TENRILL_ALIGNMENT`. tenrill never
/// writes to it, and the caller must not until `release(argument)` is called.
tenrill_error* tenrill_tensor_borrow(tenrill_dtype dtype, tenrill_shape shape, const void* data,
                                     size_t size, tenrill_release_callback release, void* argument,
                                     uint32_t flags, tenrill_tensor** tensor);
/// A string tensor with copies of `count` texts.
tenrill_error* tenrill_tensor_from_strings(tenrill_shape shape, const tenrill_bytes* texts,
                                           size_t count, tenrill_tensor** tensor);
/// A tensor over a DLPack producer's memory. It takes `managed` over, even if it fails.
tenrill_error* tenrill_tensor_from_dlpack(struct DLManagedTensor* managed, uint32_t flags,
                                          tenrill_tensor** tensor);
/// Lends a tensor's memory, to be read only, until the result's `deleter` is called.
tenrill_error* tenrill_tensor_to_dlpack(tenrill_tensor* tensor, struct DLManagedTensor** managed);

/// A tensor's dtype, shape and flags.
tenrill_error* tenrill_tensor_info(tenrill_tensor* tensor, tenrill_info* info);
/// Its elements, with no copy, and how many bytes they take. `dtype` must be its own.
tenrill_error* tenrill_tensor_data(tenrill_tensor* tensor, tenrill_dtype dtype, const void** data,
                                   size_t* size);
/// Fills `texts` with the `count` elements of a string tensor. Their bytes are not copied.
tenrill_error* tenrill_tensor_strings(tenrill_tensor* tensor, tenrill_bytes* texts, size_t count);
/// Where it is, such as "/device:CPU:0".
tenrill_error* tenrill_tensor_device(tenrill_tensor* tensor, tenrill_text** device);
/// Its elements as NumPy prints them.
tenrill_error* tenrill_tensor_to_string(tenrill_tensor* tensor, tenrill_text** text);

/// The arrays of an `.npz` file, by name.
tenrill_error* tenrill_load_npz(const char* path, tenrill_list** arrays);
/// Writes named tensors as an `.npz` file.
tenrill_error* tenrill_save_npz(const char* path, tenrill_values arrays);

// Ops

/// Runs one of TensorFlow's ops, such as "TopKV2", or adds it to the graph that is being built.
/// Arguments without names are its inputs, each a tensor or a list of them; the others are its
/// attributes. Lists among the outputs are flattened.
tenrill_error* tenrill_op(const char* op, tenrill_values arguments, tenrill_list** outputs);
/// The names of TensorFlow's ops.
tenrill_error* tenrill_op_names(tenrill_list** names);
/// An op's serialized OpDef.
tenrill_error* tenrill_op_def(const char* op, tenrill_text** op_def);
/// Loads a library of custom ops, and gives their names.
tenrill_error* tenrill_load_op_library(const char* path, tenrill_list** names);

/// Calls one of tenrill's NumPy-style functions, such as "sum", by its name in C++. Its options
/// have names, and its other arguments none. A number takes the dtype of the tensor beside it, or
/// else is float32 or int32.
tenrill_error* tenrill_apply(const char* function, tenrill_values arguments,
                             tenrill_tensor** result);
/// As `tenrill_apply`, also for a function with several results.
tenrill_error* tenrill_apply_all(const char* function, tenrill_values arguments,
                                 tenrill_list** results);
/// Each of those functions by name, with how many arguments it takes and its options, as the text
/// "1: axis keepdims".
tenrill_error* tenrill_apply_names(tenrill_list** names);

/// NumPy's `x[...]` of a tensor or a variable. An index is a whole number, a tensor, or text in
/// NumPy's notation: "1:-1, ..., None".
tenrill_error* tenrill_index(void* x, tenrill_values indices, tenrill_tensor** result);
/// A copy of `x` with a tensor or a number in place of those elements.
tenrill_error* tenrill_index_set(void* x, tenrill_values indices, const tenrill_value* values,
                                 tenrill_tensor** result);

// Scopes say where this thread's ops go. Each ends on its thread, before those that it is in.

/// What names an open scope.
typedef uint64_t tenrill_scope;

/// Ops run on a device such as "cpu" or "gpu:1".
tenrill_error* tenrill_scope_device(const char* device, tenrill_scope* scope);
/// Ops are added to a graph instead of running, and give symbolic tensors.
tenrill_error* tenrill_scope_graph(tenrill_graph* graph, tenrill_scope* scope);
/// The names of new operations start with "name/".
tenrill_error* tenrill_scope_name(const char* name, tenrill_scope* scope);
/// New operations run after these.
tenrill_error* tenrill_scope_after(tenrill_values operations, tenrill_scope* scope);
/// Ends a scope.
tenrill_error* tenrill_scope_end(tenrill_scope scope);

// Models

/// Loads a SavedModel, a Keras file or a frozen graph. Options: the lists of text "tags", "feeds"
/// and "fetches", the bools "optimize" and "refuse_io", and those of `tenrill_session_new`.
tenrill_error* tenrill_model_load(const char* path, tenrill_values options, tenrill_model** model);
/// Loads a frozen graph from memory.
tenrill_error* tenrill_model_from_bytes(tenrill_bytes graph_def, tenrill_values options,
                                        tenrill_model** model);
/// The names of its signatures.
tenrill_error* tenrill_model_signatures(tenrill_model* model, tenrill_list** names);
/// One of them; the default one for a null name.
tenrill_error* tenrill_model_signature(tenrill_model* model, const char* name,
                                       tenrill_signature** signature);
/// Runs part of its graph. The feeds are named tensors; the fetches and targets are text.
tenrill_error* tenrill_model_run(tenrill_model* model, tenrill_values feeds, tenrill_values fetches,
                                 tenrill_values targets, tenrill_list** results);
/// Does now what would make the first call slow. With inputs, for the default signature only.
tenrill_error* tenrill_model_warmup(tenrill_model* model, tenrill_values inputs);

/// A signature's name.
tenrill_error* tenrill_signature_name(tenrill_signature* signature, const char** name);
/// What it takes.
tenrill_error* tenrill_signature_inputs(tenrill_signature* signature, const tenrill_info** inputs,
                                        size_t* count);
/// What it gives.
tenrill_error* tenrill_signature_outputs(tenrill_signature* signature, const tenrill_info** outputs,
                                         size_t* count);
/// Calls it with named tensors, or with its only input unnamed. Fills `outputs` with all `count`
/// of them, in the order of `tenrill_signature_outputs`.
tenrill_error* tenrill_signature_call(tenrill_signature* signature, tenrill_values inputs,
                                      tenrill_tensor** outputs, size_t count);

// Graphs

/// An empty graph.
tenrill_error* tenrill_graph_new(tenrill_graph** graph);
/// Adds the nodes of a serialized GraphDef. Options: "prefix", the bool "make_names_unique", and
/// "input_map", a list of named tensors.
tenrill_error* tenrill_graph_import(tenrill_graph* graph, tenrill_bytes graph_def,
                                    tenrill_values options);
/// Its serialized GraphDef.
tenrill_error* tenrill_graph_serialize(tenrill_graph* graph, tenrill_text** graph_def);
/// Adds an input, to be fed. Here and in the next two, `name` can be null.
tenrill_error* tenrill_graph_placeholder(tenrill_graph* graph, tenrill_dtype dtype,
                                         tenrill_shape shape, const char* name,
                                         tenrill_tensor** tensor);
/// Adds a copy of an eager tensor.
tenrill_error* tenrill_graph_constant(tenrill_graph* graph, tenrill_tensor* value, const char* name,
                                      tenrill_tensor** tensor);
/// Adds an op, with arguments as for `tenrill_op`.
tenrill_error* tenrill_graph_add(tenrill_graph* graph, const char* op, tenrill_values arguments,
                                 const char* name, tenrill_operation** operation);
/// The operation of that name.
tenrill_error* tenrill_graph_operation(tenrill_graph* graph, const char* name,
                                       tenrill_operation** operation);
/// The tensor "node:index", or the first output of "node".
tenrill_error* tenrill_graph_tensor(tenrill_graph* graph, const char* name,
                                    tenrill_tensor** tensor);
/// Every operation, in the order in which they were added.
tenrill_error* tenrill_graph_operations(tenrill_graph* graph, tenrill_list** operations);
/// Adds the ops that compute the gradient of the sum of the targets. A source that they do not
/// depend on gets a value of no kind.
tenrill_error* tenrill_graph_gradients(tenrill_values targets, tenrill_values sources,
                                       tenrill_list** gradients);
/// The operation that this thread last added to the graph that it is building, or null.
tenrill_error* tenrill_last_operation(tenrill_operation** operation);
/// The operation that gives a symbolic tensor, and which of its outputs that is.
tenrill_error* tenrill_tensor_producer(tenrill_tensor* tensor, tenrill_operation** operation,
                                       size_t* output);

/// An operation's texts "name", "type" and "device".
tenrill_error* tenrill_operation_info(tenrill_operation* operation, tenrill_list** info);
/// The tensors that it takes.
tenrill_error* tenrill_operation_inputs(tenrill_operation* operation, tenrill_list** tensors);
/// The tensors that it gives.
tenrill_error* tenrill_operation_outputs(tenrill_operation* operation, tenrill_list** tensors);
/// The operations that must run before it, beyond those that give its inputs.
tenrill_error* tenrill_operation_control_inputs(tenrill_operation* operation,
                                                tenrill_list** operations);
/// The names of its attributes.
tenrill_error* tenrill_operation_attribute_names(tenrill_operation* operation,
                                                 tenrill_list** names);
/// An attribute's one value, or the items of a list. A function is given as its name.
tenrill_error* tenrill_operation_attribute(tenrill_operation* operation, const char* name,
                                           tenrill_list** values, int32_t* is_list);

/// Options: "intra_op_threads", "inter_op_threads", "device", "cpu_devices", "timeout_ms",
/// "allow_soft_placement", "visible_gpus", "gpu_memory_growth" and "gpu_memory_fraction".
tenrill_error* tenrill_session_new(tenrill_graph* graph, tenrill_values options,
                                   tenrill_session** session);
/// Computes `fetches`, which are symbolic tensors or names, and runs `targets`, which can also be
/// operations. A feed is a value with the name of the graph's tensor that it is for, or a list of
/// that tensor and the value.
tenrill_error* tenrill_session_run(tenrill_session* session, tenrill_values feeds,
                                   tenrill_values fetches, tenrill_values targets,
                                   tenrill_list** results);

// Functions

/// The part of a graph that computes the symbolic `outputs` from `inputs`, and runs the
/// operations `targets`.
tenrill_error* tenrill_function_from_graph(const char* name, tenrill_values inputs,
                                           tenrill_values outputs, tenrill_values targets,
                                           tenrill_function** function);
/// The function of a serialized FunctionDef, and of those that it refers to.
tenrill_error* tenrill_function_parse(tenrill_bytes function_def, tenrill_values callees,
                                      tenrill_function** function);
/// Its serialized FunctionDef.
tenrill_error* tenrill_function_serialize(tenrill_function* function, tenrill_text** function_def);
/// Its name.
tenrill_error* tenrill_function_name(tenrill_function* function, const char** name);
/// Calls it, with arguments as for `tenrill_op`.
tenrill_error* tenrill_function_call(tenrill_function* function, tenrill_values arguments,
                                     tenrill_list** outputs);

/// The body of a compiled function. It is lent `count` symbolic inputs, passes its results to
/// `tenrill_jit_output`, and returns null or an error, which tenrill releases. It runs on the
/// thread that calls `tenrill_jit_call`.
typedef tenrill_error* (*tenrill_jit_body)(void* argument, tenrill_tensor* const* inputs,
                                           size_t count, tenrill_list* outputs);
/// Python's `tf.function`. Options: the bool "xla", "max_traces", and the lists "dtypes" and
/// "shapes" that the inputs must fit, so that one trace serves every unknown size.
tenrill_error* tenrill_jit_new(tenrill_jit_body body, tenrill_release_callback release,
                               void* argument, tenrill_values options, tenrill_jit** jit);
/// In a body: adds tensors to its outputs.
tenrill_error* tenrill_jit_output(tenrill_list* outputs, tenrill_values tensors);
/// Runs the trace that fits these tensors, after making it if there is none.
tenrill_error* tenrill_jit_call(tenrill_jit* jit, tenrill_values inputs, tenrill_list** outputs);
/// How often its body has been traced.
tenrill_error* tenrill_jit_trace_count(tenrill_jit* jit, size_t* count);

// Variables and gradients

/// A variable with a first value. Options: "name", the bool "trainable", and "shape".
tenrill_error* tenrill_variable_new(tenrill_tensor* value, tenrill_values options,
                                    tenrill_variable** variable);
/// Its name, dtype, shape and flags.
tenrill_error* tenrill_variable_info(tenrill_variable* variable, tenrill_info* info);
/// Its value now.
tenrill_error* tenrill_variable_read(tenrill_variable* variable, tenrill_tensor** value);
/// Replaces its value with a tensor or a number.
tenrill_error* tenrill_variable_assign(tenrill_variable* variable, const tenrill_value* value);
/// Adds to it, as one step.
tenrill_error* tenrill_variable_assign_add(tenrill_variable* variable, const tenrill_value* value);
/// Subtracts from it, as one step.
tenrill_error* tenrill_variable_assign_sub(tenrill_variable* variable, const tenrill_value* value);
/// The resource tensor that ops on variables take.
tenrill_error* tenrill_variable_resource(tenrill_variable* variable, tenrill_tensor** resource);
/// What a session must run before a graph's variable is used.
tenrill_error* tenrill_variable_initializer(tenrill_variable* variable,
                                            tenrill_operation** initializer);

/// Starts to record this thread's ops. Only this thread can use the tape; any can release it.
/// Options: the bools "persistent" and "watch_variables".
tenrill_error* tenrill_tape_new(tenrill_values options, tenrill_tape** tape);
/// Records what is computed from a tensor or a variable.
tenrill_error* tenrill_tape_watch(tenrill_tape* tape, void* source);
/// Stops recording. Gradients can still be taken.
tenrill_error* tenrill_tape_stop(tenrill_tape* tape);
/// For each source, the gradient of the sum of the targets, or a value of no kind if they do not
/// depend on it. Options: the list "output_gradients", and the bool "zero_if_unconnected".
tenrill_error* tenrill_tape_gradient(tenrill_tape* tape, tenrill_values targets,
                                     tenrill_values sources, tenrill_values options,
                                     tenrill_list** gradients);

// Keras models. Inputs `x` and labels `y` are tensors in the model's order, or by name.

/// Opens a `.keras` or `.h5` file. With the option "compile" false, it leaves out the optimiser.
tenrill_error* tenrill_keras_load(const char* path, tenrill_values options, tenrill_keras** model);
/// Writes a `.keras` file. It has the option "compile" too.
tenrill_error* tenrill_keras_save(tenrill_keras* model, const char* path, tenrill_values options);
/// Takes the weights from a file of a model with the same layers.
tenrill_error* tenrill_keras_load_weights(tenrill_keras* model, const char* path);
/// Writes a `.weights.h5` file.
tenrill_error* tenrill_keras_save_weights(tenrill_keras* model, const char* path);
/// Writes a SavedModel.
tenrill_error* tenrill_keras_export(tenrill_keras* model, const char* folder);
/// Its variables, in Keras's order.
tenrill_error* tenrill_keras_weights(tenrill_keras* model, tenrill_list** variables);
/// Freezes or thaws the layer of that name, or for null the whole model.
tenrill_error* tenrill_keras_set_trainable(tenrill_keras* model, const char* layer,
                                           int32_t trainable);
/// A table of its layers.
tenrill_error* tenrill_keras_summary(tenrill_keras* model, tenrill_text** summary);
/// Sets how it is trained, by Keras's names. Options: "optimizer", "learning_rate", "loss" (one, or
/// one for each output), and the lists "loss_weights" and "metrics".
tenrill_error* tenrill_keras_compile(tenrill_keras* model, tenrill_values options);

/// Is lent an epoch's losses and metrics, and sets `*stop` to make that epoch the last. It returns
/// null or an error, which tenrill releases.
typedef tenrill_error* (*tenrill_epoch_callback)(void* argument, int64_t epoch, tenrill_list* logs,
                                                 int32_t* stop);
/// Trains, and gives each epoch's named numbers after its number, "epoch". Options: "epochs",
/// "initial_epoch", "batch_size", "shuffle", "seed", "verbose", "validation_split", and the lists
/// "validation_x", "validation_y" and "sample_weight". `on_epoch_end` can be null.
tenrill_error* tenrill_keras_fit(tenrill_keras* model, tenrill_values x, tenrill_values y,
                                 tenrill_values options, tenrill_epoch_callback on_epoch_end,
                                 void* argument, tenrill_list** history);
/// The loss and the metrics, by name. Options: "batch_size" and "sample_weight".
tenrill_error* tenrill_keras_evaluate(tenrill_keras* model, tenrill_values x, tenrill_values y,
                                      tenrill_values options, tenrill_list** logs);
/// Its outputs, by name. It has the option "batch_size".
tenrill_error* tenrill_keras_predict(tenrill_keras* model, tenrill_values x, tenrill_values options,
                                     tenrill_list** outputs);

// NOLINTEND(readability-identifier-naming)

#ifdef __cplusplus
}
#endif
