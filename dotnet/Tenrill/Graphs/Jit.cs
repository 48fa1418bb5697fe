using System.Runtime.InteropServices;
using Tenrill.Interop;

namespace Tenrill;

/// <summary>Options of a <see cref="Jit"/>.</summary>
public sealed record JitOptions
{
    /// <summary>What each input must fit, so that one trace serves every size that is left unknown.</summary>
    public IReadOnlyList<(DType DType, Shape Shape)>? InputSignature { get; init; }

    /// <summary>Compile with XLA.</summary>
    public bool Xla { get; init; }
}

/// <summary>
/// Python's <c>tf.function</c>. The delegate runs once for each set of dtypes and shapes, on symbolic
/// tensors, and calls then run the ops that it used. Its variables are read and written at each call;
/// any other value that it captures stays as it was.
/// </summary>
public sealed unsafe class Jit : NativeObject
{
    // Native code has only a weak handle of it, since it may well refer back to this.
    private readonly Func<Tensor[], Tensor[]> body;

    /// <summary>Nothing is traced until the first call.</summary>
    public Jit(Func<Tensor[], Tensor[]> body, JitOptions? options = null)
        : base(Create(body, options)) => this.body = body;

    /// <summary>How often the delegate has run.</summary>
    public int TraceCount
    {
        get
        {
            Native.tenrill_jit_trace_count(Handle, out nuint count).Check();
            return (int)count;
        }
    }

    /// <summary>Runs the trace that fits the inputs. An exception of the delegate's comes out as it is.</summary>
    public Tensor[] Call(params ReadOnlySpan<TensorLike> inputs)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_jit_call(Handle, arguments.Of(inputs), out nint outputs).Check();
        GC.KeepAlive(body);
        return Results.Tensors(outputs);
    }

    private static nint Create(Func<Tensor[], Tensor[]> body, JitOptions? options)
    {
        ArgumentNullException.ThrowIfNull(body);
        using var arguments = Arguments.Rent();
        NativeValues values = arguments.Options(
            ("xla", options?.Xla),
            ("dtypes", options?.InputSignature?.Select(input => input.DType)),
            ("shapes", options?.InputSignature?.Select(input => input.Shape)));
        Native.tenrill_jit_new(&Trace, &Forget, GCHandle.ToIntPtr(GCHandle.Alloc(body, GCHandleType.Weak)), values, out nint jit).Check();
        return jit;
    }

    [UnmanagedCallersOnly]
    private static Status Trace(nint argument, nint* lent, nuint count, nint outputs)
    {
        try
        {
            var inputs = new Tensor[count];
            for (int i = 0; i < inputs.Length; i++)
            {
                Native.tenrill_retain(lent[i], out nint input).Check();
                inputs[i] = new(input);
            }
            Tensor[] results = ((Func<Tensor[], Tensor[]>)GCHandle.FromIntPtr(argument).Target!)(inputs);
            using var arguments = Arguments.Rent();
            return Native.tenrill_jit_output(outputs, arguments.Of(results));
        }
        catch (Exception exception)
        {
            return Status.Of(exception);
        }
    }

    [UnmanagedCallersOnly]
    private static void Forget(nint argument) => GCHandle.FromIntPtr(argument).Free();
}
