namespace Tenrill;

/// <summary>The type of a tensor's elements. The numbers are TensorFlow's.</summary>
public enum DType
{
    /// <summary><see cref="float"/>.</summary>
    Float32 = 1,
    /// <summary><see cref="double"/>.</summary>
    Float64 = 2,
    /// <summary><see cref="int"/>.</summary>
    Int32 = 3,
    /// <summary><see cref="byte"/>.</summary>
    UInt8 = 4,
    /// <summary><see cref="short"/>.</summary>
    Int16 = 5,
    /// <summary><see cref="sbyte"/>.</summary>
    Int8 = 6,
    /// <summary>Byte strings of any length.</summary>
    String = 7,
    /// <summary>Pairs of floats.</summary>
    Complex64 = 8,
    /// <summary><see cref="long"/>.</summary>
    Int64 = 9,
    /// <summary><see cref="bool"/>.</summary>
    Bool = 10,
    /// <summary>Quantised, 8 bits.</summary>
    QInt8 = 11,
    /// <summary>Quantised, 8 bits, unsigned.</summary>
    QUInt8 = 12,
    /// <summary>Quantised, 32 bits.</summary>
    QInt32 = 13,
    /// <summary>The upper half of a float.</summary>
    BFloat16 = 14,
    /// <summary>Quantised, 16 bits.</summary>
    QInt16 = 15,
    /// <summary>Quantised, 16 bits, unsigned.</summary>
    QUInt16 = 16,
    /// <summary><see cref="ushort"/>.</summary>
    UInt16 = 17,
    /// <summary><see cref="System.Numerics.Complex"/>.</summary>
    Complex128 = 18,
    /// <summary><see cref="Half"/>.</summary>
    Float16 = 19,
    /// <summary>A handle to state inside TensorFlow.</summary>
    Resource = 20,
    /// <summary>An object inside TensorFlow.</summary>
    Variant = 21,
    /// <summary><see cref="uint"/>.</summary>
    UInt32 = 22,
    /// <summary><see cref="ulong"/>.</summary>
    UInt64 = 23,
    /// <summary>8 bits, 5 of them the exponent.</summary>
    Float8E5M2 = 24,
    /// <summary>8 bits, 4 of them the exponent, finite.</summary>
    Float8E4M3FN = 25,
    /// <summary>Likewise, with no negative zero.</summary>
    Float8E4M3FNUZ = 26,
    /// <summary>Likewise, with a bias of 11.</summary>
    Float8E4M3B11FNUZ = 27,
    /// <summary>8 bits, 5 of them the exponent, finite, with no negative zero.</summary>
    Float8E5M2FNUZ = 28,
    /// <summary>4 bits in a byte.</summary>
    Int4 = 29,
    /// <summary>4 bits in a byte, unsigned.</summary>
    UInt4 = 30,
}

internal static class Elements
{
    private static readonly Dictionary<Type, DType> DTypes = new()
    {
        [typeof(float)] = DType.Float32,
        [typeof(double)] = DType.Float64,
        [typeof(int)] = DType.Int32,
        [typeof(byte)] = DType.UInt8,
        [typeof(short)] = DType.Int16,
        [typeof(sbyte)] = DType.Int8,
        [typeof(long)] = DType.Int64,
        [typeof(bool)] = DType.Bool,
        [typeof(ushort)] = DType.UInt16,
        [typeof(System.Numerics.Complex)] = DType.Complex128,
        [typeof(Half)] = DType.Float16,
        [typeof(uint)] = DType.UInt32,
        [typeof(ulong)] = DType.UInt64,
    };

    public static DType Of(Type type) =>
        DTypes.TryGetValue(type, out DType dtype)
            ? dtype
            : throw new ArgumentException($"TensorFlow has no dtype for {type}. Use Tensor.FromBytes for one that .NET has no type for.");

    public static DType Of<T>() => Of(typeof(T));
}
