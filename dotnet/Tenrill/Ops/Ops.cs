using Tenrill.Interop;

namespace Tenrill;

/// <summary>NumPy-style functions. Each runs at once, or is added to the graph that is being built.</summary>
public static partial class Ops
{
    private static Tensor Apply(string function, ReadOnlySpan<object> inputs, params ReadOnlySpan<(string, object?)> options)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_apply(function, arguments.Of(inputs, options), out nint result).Check();
        return new(result);
    }

    private static Tensor[] ApplyAll(string function, ReadOnlySpan<object> inputs, params ReadOnlySpan<(string, object?)> options)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_apply_all(function, arguments.Of(inputs, options), out nint results).Check();
        return Results.Tensors(results);
    }
}
