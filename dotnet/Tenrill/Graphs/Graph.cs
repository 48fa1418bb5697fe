using Tenrill.Interop;

namespace Tenrill;

/// <summary>A computation, to run with a <see cref="Session"/>. It only ever grows.</summary>
public sealed class Graph : NativeObject
{
    /// <summary>An empty graph.</summary>
    public Graph()
        : base(Create())
    {
    }

    /// <summary>
    /// Adds the ops that compute the gradient of the sum of the targets, as <c>tf.gradients</c> does.
    /// A source that they do not depend on gets null.
    /// </summary>
    public static Tensor?[] Gradients(ReadOnlySpan<Tensor> targets, ReadOnlySpan<TensorLike> sources)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_graph_gradients(arguments.Of(targets), arguments.Of(sources), out nint gradients).Check();
        return Results.Gradients(gradients);
    }

    /// <summary>Until the result is disposed, this thread's ops are added to the graph instead of running.</summary>
    public OpScope Build()
    {
        Native.tenrill_scope_graph(Handle, out ulong scope).Check();
        return new(scope);
    }

    /// <summary>Adds an input, to be fed. With no shape, it takes any.</summary>
    public Tensor Placeholder(DType dtype, Shape? shape = null, string? name = null)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_graph_placeholder(Handle, dtype, arguments.Value(shape ?? Shape.UnknownRank).Shape, name, out nint tensor).Check();
        return new(tensor);
    }

    /// <summary>Adds a copy of an eager tensor.</summary>
    public Tensor Constant(Tensor value, string? name = null)
    {
        Native.tenrill_graph_constant(Handle, HandleOf(value), name, out nint tensor).Check();
        return new(tensor);
    }

    /// <summary>Adds an op as <see cref="Raw.Run"/> takes it, under a name of your choice.</summary>
    public Operation Add(string op, ReadOnlySpan<object> inputs, ReadOnlySpan<(string Name, object? Value)> attributes = default, string? name = null)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_graph_add(Handle, op, arguments.Of(inputs, attributes), name, out nint operation).Check();
        return new(operation);
    }

    /// <summary>Adds the nodes and functions of a serialized GraphDef.</summary>
    /// <param name="graphDef">Its bytes.</param>
    /// <param name="prefix">Put in front of every name, with a slash.</param>
    /// <param name="inputMap">Tensors to use in place of its own, by their names there.</param>
    public unsafe void Import(ReadOnlySpan<byte> graphDef, string? prefix = null, IReadOnlyDictionary<string, Tensor>? inputMap = null)
    {
        using var arguments = Arguments.Rent();
        NativeValues options = arguments.Options(("prefix", prefix), ("input_map", inputMap is null ? null : TensorMap.Pairs(inputMap)));
        fixed (byte* bytes = graphDef) Native.tenrill_graph_import(Handle, new(bytes, graphDef.Length), options).Check();
        Handle.Report(graphDef.Length);
    }

    /// <summary>Its serialized GraphDef.</summary>
    public byte[] ToGraphDef()
    {
        Native.tenrill_graph_serialize(Handle, out nint graphDef).Check();
        return Results.Bytes(graphDef);
    }

    /// <summary>The operation of that name.</summary>
    public Operation GetOperation(string name)
    {
        Native.tenrill_graph_operation(Handle, name, out nint operation).Check();
        return new(operation);
    }

    /// <summary>The tensor "node:index", or the first output of "node".</summary>
    public Tensor GetTensor(string name)
    {
        Native.tenrill_graph_tensor(Handle, name, out nint tensor).Check();
        return new(tensor);
    }

    /// <summary>Every operation, in the order in which they were added.</summary>
    public Operation[] GetOperations()
    {
        Native.tenrill_graph_operations(Handle, out nint operations).Check();
        return Results.Operations(operations);
    }

    private static nint Create()
    {
        Native.tenrill_graph_new(out nint graph).Check();
        return graph;
    }
}
