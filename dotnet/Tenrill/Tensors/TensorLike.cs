using System.Runtime.CompilerServices;
using Tenrill.Interop;

namespace Tenrill;

/// <summary>
/// What ops take: a <see cref="Tensor"/>, or a <see cref="Variable"/> to read. Operators broadcast as
/// NumPy's do. <c>==</c> compares references; <see cref="Ops.Equal"/> compares elements.
/// </summary>
public abstract class TensorLike : NativeObject
{
    private protected TensorLike(nint owned)
        : base(owned)
    {
    }

    /// <summary>The type of its elements.</summary>
    public abstract DType DType { get; }

    /// <summary>The sizes of its axes.</summary>
    public abstract Shape Shape { get; }

    /// <summary>NumPy's <c>x[...]</c>, as in <c>x[0, 1..^1]</c>, <c>x["..., ::2"]</c> or <c>x[mask]</c>.</summary>
    [IndexerName("Part")]
    public Tensor this[params ReadOnlySpan<TensorIndex> indices]
    {
        get
        {
            using var arguments = Arguments.Rent();
            Native.tenrill_index(Handle, arguments.Of(indices), out nint result).Check();
            return new(result);
        }
    }

    /// <summary>The negatives.</summary>
    public static Tensor operator -(TensorLike x) => Ops.Negative(x);

    /// <summary>Where it is false.</summary>
    public static Tensor operator !(TensorLike x) => Ops.LogicalNot(x);

    /// <summary>The sums.</summary>
    public static Tensor operator +(TensorLike a, TensorLike b) => Ops.Add(a, b);

    /// <summary>The sums.</summary>
    public static Tensor operator +(TensorLike a, Operand b) => Ops.Add(a, b);

    /// <summary>The sums.</summary>
    public static Tensor operator +(Operand a, TensorLike b) => Ops.Add(a, b);

    /// <summary>The differences.</summary>
    public static Tensor operator -(TensorLike a, TensorLike b) => Ops.Subtract(a, b);

    /// <summary>The differences.</summary>
    public static Tensor operator -(TensorLike a, Operand b) => Ops.Subtract(a, b);

    /// <summary>The differences.</summary>
    public static Tensor operator -(Operand a, TensorLike b) => Ops.Subtract(a, b);

    /// <summary>The products of the elements.</summary>
    public static Tensor operator *(TensorLike a, TensorLike b) => Ops.Multiply(a, b);

    /// <summary>The products of the elements.</summary>
    public static Tensor operator *(TensorLike a, Operand b) => Ops.Multiply(a, b);

    /// <summary>The products of the elements.</summary>
    public static Tensor operator *(Operand a, TensorLike b) => Ops.Multiply(a, b);

    /// <summary>The quotients.</summary>
    public static Tensor operator /(TensorLike a, TensorLike b) => Ops.Divide(a, b);

    /// <summary>The quotients.</summary>
    public static Tensor operator /(TensorLike a, Operand b) => Ops.Divide(a, b);

    /// <summary>The quotients.</summary>
    public static Tensor operator /(Operand a, TensorLike b) => Ops.Divide(a, b);

    /// <summary>The remainders, with the sign of the divisor as in NumPy.</summary>
    public static Tensor operator %(TensorLike a, TensorLike b) => Ops.Mod(a, b);

    /// <summary>The remainders, with the sign of the divisor as in NumPy.</summary>
    public static Tensor operator %(TensorLike a, Operand b) => Ops.Mod(a, b);

    /// <summary>The remainders, with the sign of the divisor as in NumPy.</summary>
    public static Tensor operator %(Operand a, TensorLike b) => Ops.Mod(a, b);

    /// <summary>Where it is less.</summary>
    public static Tensor operator <(TensorLike a, TensorLike b) => Ops.Less(a, b);

    /// <summary>Where it is less.</summary>
    public static Tensor operator <(TensorLike a, Operand b) => Ops.Less(a, b);

    /// <summary>Where it is less.</summary>
    public static Tensor operator <(Operand a, TensorLike b) => Ops.Less(a, b);

    /// <summary>Where it is not more.</summary>
    public static Tensor operator <=(TensorLike a, TensorLike b) => Ops.LessEqual(a, b);

    /// <summary>Where it is not more.</summary>
    public static Tensor operator <=(TensorLike a, Operand b) => Ops.LessEqual(a, b);

    /// <summary>Where it is not more.</summary>
    public static Tensor operator <=(Operand a, TensorLike b) => Ops.LessEqual(a, b);

    /// <summary>Where it is more.</summary>
    public static Tensor operator >(TensorLike a, TensorLike b) => Ops.Greater(a, b);

    /// <summary>Where it is more.</summary>
    public static Tensor operator >(TensorLike a, Operand b) => Ops.Greater(a, b);

    /// <summary>Where it is more.</summary>
    public static Tensor operator >(Operand a, TensorLike b) => Ops.Greater(a, b);

    /// <summary>Where it is not less.</summary>
    public static Tensor operator >=(TensorLike a, TensorLike b) => Ops.GreaterEqual(a, b);

    /// <summary>Where it is not less.</summary>
    public static Tensor operator >=(TensorLike a, Operand b) => Ops.GreaterEqual(a, b);

    /// <summary>Where it is not less.</summary>
    public static Tensor operator >=(Operand a, TensorLike b) => Ops.GreaterEqual(a, b);

    /// <summary>Where both are true.</summary>
    public static Tensor operator &(TensorLike a, TensorLike b) => Ops.LogicalAnd(a, b);

    /// <summary>Where either is true.</summary>
    public static Tensor operator |(TensorLike a, TensorLike b) => Ops.LogicalOr(a, b);

    /// <summary>A new tensor with other values at those indices, as in <c>x.With([0, ..2], 0)</c>.</summary>
    public Tensor With(ReadOnlySpan<TensorIndex> indices, Operand values)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_index_set(Handle, arguments.Of(indices), arguments.Value(values), out nint result).Check();
        return new(result);
    }

    private protected static long BytesOf(in NativeInfo info)
    {
        const long StringBytes = 24;
        long bytes = info.DType == DType.String ? StringBytes : (long)Native.tenrill_dtype_size(info.DType);
        foreach (long size in info.Shape.Sizes) bytes *= Math.Max(size, 0);
        return bytes;
    }
}
