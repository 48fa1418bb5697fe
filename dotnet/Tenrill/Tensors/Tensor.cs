using Tenrill.Interop;

namespace Tenrill;

/// <summary>
/// An immutable array of any dtype and rank, in row-major order, which any number of threads can use.
/// While a graph is being built, ops give symbolic tensors, which have no values to read.
/// </summary>
public sealed partial class Tensor : TensorLike
{
    private readonly InfoFlags flags;

    internal Tensor(nint owned, bool isScoped = true)
        : base(owned)
    {
        Native.tenrill_tensor_info(owned, out NativeInfo info).Check();
        (DType, flags) = (info.DType, info.Flags);
        if (flags == 0) Handle.Report(BytesOf(info) + (DType == DType.String ? TextBytes() : 0));
        if (isScoped) DisposeScope.Adopt(this);
    }

    /// <inheritdoc/>
    public override DType DType { get; }

    /// <inheritdoc/>
    public override Shape Shape
    {
        get
        {
            using var use = new HandleUse(Handle);
            Native.tenrill_tensor_info(use.Handle.DangerousGetHandle(), out NativeInfo info).Check();
            return info.Shape.ToShape();
        }
    }

    /// <summary>The number of elements. Throws if it is unknown.</summary>
    public long Length => Shape.Sizes.Contains(-1)
        ? throw new InvalidOperationException($"The shape {Shape} has unknown sizes.")
        : Shape.Aggregate(1L, (product, size) => product * size);

    /// <summary>Whether its elements are in memory that was given to <see cref="Share{T}(ReadOnlyMemory{T}, ReadOnlySpan{long}, Action)"/>.</summary>
    public bool IsShared => flags.HasFlag(InfoFlags.Borrowed);

    /// <summary>Whether it stands for a value in a graph, instead of holding one.</summary>
    public bool IsSymbolic => flags.HasFlag(InfoFlags.Symbolic);

    /// <summary>Where it is, such as "/device:CPU:0".</summary>
    public string Device
    {
        get
        {
            Native.tenrill_tensor_device(Handle, out nint device).Check();
            return Results.Text(device);
        }
    }

    /// <summary>The operation that gives a symbolic tensor, and which of its outputs it is.</summary>
    public (Operation Operation, int Output) GetProducer()
    {
        Native.tenrill_tensor_producer(Handle, out nint operation, out nuint output).Check();
        return (new(operation), (int)output);
    }

    /// <summary>The same tensor, to be disposed apart from this one. Nothing is copied, and no scope has it.</summary>
    public Tensor Retain()
    {
        Native.tenrill_retain(Handle, out nint second).Check();
        return new(second, isScoped: false);
    }

    /// <summary>Its elements as NumPy prints them.</summary>
    public override string ToString()
    {
        if (IsDisposed) return "<disposed tensor>";
        Native.tenrill_tensor_to_string(Handle, out nint text).Check();
        return Results.Text(text);
    }
}
