using Tenrill.Interop;

namespace Tenrill;

/// <summary>
/// A tensor, a variable or a number. A number takes the dtype of the tensor beside it, and is refused
/// if it does not fit. With none beside it, it is float32, int32 or bool.
/// </summary>
public readonly struct Operand : IStandsFor
{
    private readonly object? value;

    private Operand(object value) => this.value = value;

    object? IStandsFor.Value => value;

    /// <summary>A tensor or a variable.</summary>
    public static implicit operator Operand(TensorLike tensor) => new(tensor);

    /// <summary>A whole number.</summary>
    public static implicit operator Operand(long number) => new(number);

    /// <summary>A whole number. Without this, C# would round it to a double.</summary>
    public static implicit operator Operand(ulong number) => new(number <= long.MaxValue ? (long)number : Tensor.Scalar(number));

    /// <summary>A whole number.</summary>
    public static implicit operator Operand(int number) => new((long)number);

    /// <summary>A whole number.</summary>
    public static implicit operator Operand(uint number) => new((long)number);

    /// <summary>A whole number.</summary>
    public static implicit operator Operand(ushort number) => new((long)number);

    /// <summary>A whole number.</summary>
    public static implicit operator Operand(byte number) => new((long)number);

    /// <summary>A number.</summary>
    public static implicit operator Operand(double number) => new(number);

    /// <summary>A bool.</summary>
    public static implicit operator Operand(bool flag) => new(flag);
}
