using Tenrill.Interop;

namespace Tenrill;

/// <summary>A piece of a graph that can be called like an op, and passed to ops such as <c>If</c> and <c>While</c>.</summary>
public sealed class Function : NativeObject
{
    private Function(nint owned)
        : base(owned)
    {
        Native.tenrill_function_name(Handle, out nint name).Check();
        Name = Native.TextAt(name);
    }

    /// <summary>Its name, which is the type of the operations that call it.</summary>
    public string Name { get; }

    /// <summary>The part of a graph that computes the outputs from the inputs, and runs the targets.</summary>
    public static Function FromGraph(string name, ReadOnlySpan<Tensor> inputs, ReadOnlySpan<Tensor> outputs, ReadOnlySpan<Operation> targets = default)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_function_from_graph(name, arguments.Of(inputs), arguments.Of(outputs), arguments.Of(targets), out nint function).Check();
        return new(function);
    }

    /// <summary>The function of a serialized FunctionDef, given those that it refers to.</summary>
    public static Function FromFunctionDef(ReadOnlySpan<byte> functionDef, params ReadOnlySpan<Function> callees)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_function_parse(arguments.Bytes(functionDef), arguments.Of(callees), out nint function).Check();
        return new(function);
    }

    /// <summary>Its serialized FunctionDef.</summary>
    public byte[] ToFunctionDef()
    {
        Native.tenrill_function_serialize(Handle, out nint functionDef).Check();
        return Results.Bytes(functionDef);
    }

    /// <summary>Runs it, or adds a call to the graph that is being built.</summary>
    public Tensor[] Call(params ReadOnlySpan<TensorLike> inputs)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_function_call(Handle, arguments.Of(inputs), out nint outputs).Check();
        return Results.Tensors(outputs);
    }
}
