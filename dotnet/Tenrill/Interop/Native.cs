using System.Runtime.InteropServices;

namespace Tenrill.Interop;

/// <summary>The functions of tenrill/c.h, under their own names.</summary>
internal static unsafe partial class Native
{
    private const string Library = "tenrill_c";

    public static string TextAt(nint text) => Marshal.PtrToStringUTF8(text) ?? "";

    [LibraryImport(Library)]
    public static partial Status tenrill_release(nint handle);

    [LibraryImport(Library)]
    public static partial Status tenrill_retain(NativeHandle handle, out nint second);

    [LibraryImport(Library)]
    public static partial Status tenrill_retain(nint handle, out nint second);

    [LibraryImport(Library)]
    public static partial nuint tenrill_handle_count();

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_error_new(ErrorCode code, string message);

    [LibraryImport(Library)]
    public static partial ErrorCode tenrill_error_code(nint error);

    [LibraryImport(Library)]
    public static partial nint tenrill_error_message(nint error);

    [LibraryImport(Library)]
    public static partial Status tenrill_text_bytes(NativeHandle text, out NativeBytes bytes);

    [LibraryImport(Library)]
    public static partial Status tenrill_list_size(nint list, out nuint size);

    [LibraryImport(Library)]
    public static partial Status tenrill_list_get(nint list, nuint position, out NativeValue value);

    [LibraryImport(Library)]
    public static partial nint tenrill_version();

    [LibraryImport(Library)]
    public static partial Status tenrill_configure(NativeValues options);

    [LibraryImport(Library)]
    public static partial Status tenrill_runtime_info(out nint info);

    [LibraryImport(Library)]
    public static partial Status tenrill_devices(out nint names);

    [LibraryImport(Library)]
    public static partial Status tenrill_set_seed(long seed);

    [LibraryImport(Library)]
    [SuppressGCTransition]
    public static partial nuint tenrill_dtype_size(DType dtype);

    [LibraryImport(Library)]
    public static partial Status tenrill_tensor_copy(DType dtype, NativeShape shape, void* data, nuint size, out nint tensor);

    [LibraryImport(Library)]
    public static partial Status tenrill_tensor_borrow(DType dtype, NativeShape shape, void* data, nuint size, delegate* unmanaged<nint, void> release, nint argument, uint flags, out nint tensor);

    [LibraryImport(Library)]
    public static partial Status tenrill_tensor_from_strings(NativeShape shape, NativeBytes* texts, nuint count, out nint tensor);

    [LibraryImport(Library)]
    public static partial Status tenrill_tensor_from_dlpack(nint managed, uint flags, out nint tensor);

    [LibraryImport(Library)]
    public static partial Status tenrill_tensor_to_dlpack(NativeHandle tensor, out nint managed);

    [LibraryImport(Library)]
    public static partial Status tenrill_tensor_info(nint tensor, out NativeInfo info);

    [LibraryImport(Library)]
    public static partial Status tenrill_tensor_data(NativeHandle tensor, DType dtype, out void* data, out nuint size);

    [LibraryImport(Library)]
    public static partial Status tenrill_tensor_strings(NativeHandle tensor, NativeBytes* texts, nuint count);

    [LibraryImport(Library)]
    public static partial Status tenrill_tensor_device(NativeHandle tensor, out nint device);

    [LibraryImport(Library)]
    public static partial Status tenrill_tensor_to_string(NativeHandle tensor, out nint text);

    [LibraryImport(Library)]
    public static partial Status tenrill_tensor_producer(NativeHandle tensor, out nint operation, out nuint output);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_load_npz(string path, out nint arrays);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_save_npz(string path, NativeValues arrays);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_op(string op, NativeValues arguments, out nint outputs);

    [LibraryImport(Library)]
    public static partial Status tenrill_op_names(out nint names);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_load_op_library(string path, out nint names);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_apply(string function, NativeValues arguments, out nint result);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_apply_all(string function, NativeValues arguments, out nint results);

    [LibraryImport(Library)]
    public static partial Status tenrill_index(NativeHandle x, NativeValues indices, out nint result);

    [LibraryImport(Library)]
    public static partial Status tenrill_index_set(NativeHandle x, NativeValues indices, in NativeValue values, out nint result);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_scope_device(string device, out ulong scope);

    [LibraryImport(Library)]
    public static partial Status tenrill_scope_graph(NativeHandle graph, out ulong scope);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_scope_name(string name, out ulong scope);

    [LibraryImport(Library)]
    public static partial Status tenrill_scope_after(NativeValues operations, out ulong scope);

    [LibraryImport(Library)]
    public static partial Status tenrill_scope_end(ulong scope);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_model_load(string path, NativeValues options, out nint model);

    [LibraryImport(Library)]
    public static partial Status tenrill_model_from_bytes(NativeBytes graphDef, NativeValues options, out nint model);

    [LibraryImport(Library)]
    public static partial Status tenrill_model_signatures(NativeHandle model, out nint names);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_model_signature(NativeHandle model, string? name, out nint signature);

    [LibraryImport(Library)]
    public static partial Status tenrill_model_run(NativeHandle model, NativeValues feeds, NativeValues fetches, NativeValues targets, out nint results);

    [LibraryImport(Library)]
    public static partial Status tenrill_model_warmup(NativeHandle model, NativeValues inputs);

    [LibraryImport(Library)]
    public static partial Status tenrill_signature_name(NativeHandle signature, out nint name);

    [LibraryImport(Library)]
    public static partial Status tenrill_signature_inputs(NativeHandle signature, out NativeInfo* inputs, out nuint count);

    [LibraryImport(Library)]
    public static partial Status tenrill_signature_outputs(NativeHandle signature, out NativeInfo* outputs, out nuint count);

    [LibraryImport(Library)]
    public static partial Status tenrill_signature_call(NativeHandle signature, NativeValues inputs, nint* outputs, nuint count);

    [LibraryImport(Library)]
    public static partial Status tenrill_graph_new(out nint graph);

    [LibraryImport(Library)]
    public static partial Status tenrill_graph_import(NativeHandle graph, NativeBytes graphDef, NativeValues options);

    [LibraryImport(Library)]
    public static partial Status tenrill_graph_serialize(NativeHandle graph, out nint graphDef);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_graph_placeholder(NativeHandle graph, DType dtype, NativeShape shape, string? name, out nint tensor);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_graph_constant(NativeHandle graph, NativeHandle value, string? name, out nint tensor);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_graph_add(NativeHandle graph, string op, NativeValues arguments, string? name, out nint operation);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_graph_operation(NativeHandle graph, string name, out nint operation);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_graph_tensor(NativeHandle graph, string name, out nint tensor);

    [LibraryImport(Library)]
    public static partial Status tenrill_graph_operations(NativeHandle graph, out nint operations);

    [LibraryImport(Library)]
    public static partial Status tenrill_graph_gradients(NativeValues targets, NativeValues sources, out nint gradients);

    [LibraryImport(Library)]
    public static partial Status tenrill_last_operation(out nint operation);

    [LibraryImport(Library)]
    public static partial Status tenrill_operation_info(NativeHandle operation, out nint info);

    [LibraryImport(Library)]
    public static partial Status tenrill_operation_inputs(NativeHandle operation, out nint tensors);

    [LibraryImport(Library)]
    public static partial Status tenrill_operation_outputs(NativeHandle operation, out nint tensors);

    [LibraryImport(Library)]
    public static partial Status tenrill_operation_control_inputs(NativeHandle operation, out nint operations);

    [LibraryImport(Library)]
    public static partial Status tenrill_operation_attribute_names(NativeHandle operation, out nint names);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_operation_attribute(NativeHandle operation, string name, out nint values, out int isList);

    [LibraryImport(Library)]
    public static partial Status tenrill_session_new(NativeHandle graph, NativeValues options, out nint session);

    [LibraryImport(Library)]
    public static partial Status tenrill_session_run(NativeHandle session, NativeValues feeds, NativeValues fetches, NativeValues targets, out nint results);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_function_from_graph(string name, NativeValues inputs, NativeValues outputs, NativeValues targets, out nint function);

    [LibraryImport(Library)]
    public static partial Status tenrill_function_parse(NativeBytes functionDef, NativeValues callees, out nint function);

    [LibraryImport(Library)]
    public static partial Status tenrill_function_serialize(NativeHandle function, out nint functionDef);

    [LibraryImport(Library)]
    public static partial Status tenrill_function_name(NativeHandle function, out nint name);

    [LibraryImport(Library)]
    public static partial Status tenrill_function_call(NativeHandle function, NativeValues arguments, out nint outputs);

    [LibraryImport(Library)]
    public static partial Status tenrill_jit_new(delegate* unmanaged<nint, nint*, nuint, nint, Status> body, delegate* unmanaged<nint, void> release, nint argument, NativeValues options, out nint jit);

    [LibraryImport(Library)]
    public static partial Status tenrill_jit_output(nint outputs, NativeValues tensors);

    [LibraryImport(Library)]
    public static partial Status tenrill_jit_call(NativeHandle jit, NativeValues inputs, out nint outputs);

    [LibraryImport(Library)]
    public static partial Status tenrill_jit_trace_count(NativeHandle jit, out nuint count);

    [LibraryImport(Library)]
    public static partial Status tenrill_variable_new(NativeHandle value, NativeValues options, out nint variable);

    [LibraryImport(Library)]
    public static partial Status tenrill_variable_info(NativeHandle variable, out NativeInfo info);

    [LibraryImport(Library)]
    public static partial Status tenrill_variable_read(NativeHandle variable, out nint value);

    [LibraryImport(Library)]
    public static partial Status tenrill_variable_assign(NativeHandle variable, in NativeValue value);

    [LibraryImport(Library)]
    public static partial Status tenrill_variable_assign_add(NativeHandle variable, in NativeValue value);

    [LibraryImport(Library)]
    public static partial Status tenrill_variable_assign_sub(NativeHandle variable, in NativeValue value);

    [LibraryImport(Library)]
    public static partial Status tenrill_variable_resource(NativeHandle variable, out nint resource);

    [LibraryImport(Library)]
    public static partial Status tenrill_variable_initializer(NativeHandle variable, out nint initializer);

    [LibraryImport(Library)]
    public static partial Status tenrill_tape_new(NativeValues options, out nint tape);

    [LibraryImport(Library)]
    public static partial Status tenrill_tape_watch(NativeHandle tape, NativeHandle source);

    [LibraryImport(Library)]
    public static partial Status tenrill_tape_stop(NativeHandle tape);

    [LibraryImport(Library)]
    public static partial Status tenrill_tape_gradient(NativeHandle tape, NativeValues targets, NativeValues sources, NativeValues options, out nint gradients);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_keras_load(string path, NativeValues options, out nint model);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_keras_save(NativeHandle model, string path, NativeValues options);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_keras_load_weights(NativeHandle model, string path);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_keras_save_weights(NativeHandle model, string path);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_keras_export(NativeHandle model, string folder);

    [LibraryImport(Library)]
    public static partial Status tenrill_keras_weights(NativeHandle model, out nint variables);

    [LibraryImport(Library, StringMarshallingCustomType = typeof(CText))]
    public static partial Status tenrill_keras_set_trainable(NativeHandle model, string? layer, int trainable);

    [LibraryImport(Library)]
    public static partial Status tenrill_keras_summary(NativeHandle model, out nint summary);

    [LibraryImport(Library)]
    public static partial Status tenrill_keras_compile(NativeHandle model, NativeValues options);

    [LibraryImport(Library)]
    public static partial Status tenrill_keras_fit(NativeHandle model, NativeValues x, NativeValues y, NativeValues options, delegate* unmanaged<void*, long, nint, int*, Status> onEpochEnd, void* argument, out nint history);

    [LibraryImport(Library)]
    public static partial Status tenrill_keras_evaluate(NativeHandle model, NativeValues x, NativeValues y, NativeValues options, out nint logs);

    [LibraryImport(Library)]
    public static partial Status tenrill_keras_predict(NativeHandle model, NativeValues x, NativeValues options, out nint outputs);
}
