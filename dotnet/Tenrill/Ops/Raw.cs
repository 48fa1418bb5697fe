using Tenrill.Interop;

namespace Tenrill;

/// <summary>Each of TensorFlow's ops, as in <c>tf.raw_ops</c>. An attribute that is null has its default.</summary>
public static partial class Raw
{
    /// <summary>The names of the runtime's ops.</summary>
    public static IReadOnlyList<string> Names
    {
        get
        {
            Native.tenrill_op_names(out nint names).Check();
            return Results.Texts(names);
        }
    }

    /// <summary>Runs an op by name, or adds it to the graph that is being built. Lists among its outputs are flattened.</summary>
    /// <param name="op">Its name, such as "TopKV2".</param>
    /// <param name="inputs">For each, a tensor, a variable, or a collection of them.</param>
    /// <param name="attributes">Numbers, bools, strings, bytes, dtypes, shapes, tensors, functions, or collections of them.</param>
    public static Tensor[] Run(string op, ReadOnlySpan<object> inputs, params ReadOnlySpan<(string Name, object? Value)> attributes)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_op(op, arguments.Of(inputs, attributes), out nint outputs).Check();
        return Results.Tensors(outputs);
    }

    private static Operation? RunForEffect(string op, ReadOnlySpan<object> inputs, params ReadOnlySpan<(string, object?)> attributes)
    {
        Run(op, inputs, attributes);
        Native.tenrill_last_operation(out nint operation).Check();
        return operation == 0 ? null : new(operation);
    }

    /// <summary>Hands out an op's outputs in order.</summary>
    private struct Outputs(Tensor[] all)
    {
        private int taken;

        public Tensor Next() => all[taken++];

        public Tensor[] Next(long count) => all[taken..(taken += (int)count)];
    }
}
