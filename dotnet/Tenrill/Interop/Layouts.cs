using System.Runtime.InteropServices;
using System.Text;

[assembly: System.Runtime.CompilerServices.DisableRuntimeMarshalling]

// The structs of <tenrill/c.h>.
namespace Tenrill.Interop;

internal readonly unsafe struct NativeBytes(byte* data, int size)
{
    /// <summary>Refuses what it cannot convert, where the default would put a question mark.</summary>
    public static readonly UTF8Encoding Utf8 = new(false, throwOnInvalidBytes: true);

    private readonly byte* data = data;
    private readonly nuint size = (nuint)size;

    public ReadOnlySpan<byte> Span => new(data, checked((int)size));

    public override string ToString() => Encoding.UTF8.GetString(Span);
}

internal readonly unsafe struct NativeShape(long* sizes, long rank)
{
    private readonly long* sizes = sizes;
    private readonly long rank = rank;

    public ReadOnlySpan<long> Sizes => new(sizes, (int)Math.Max(rank, 0));

    public Shape ToShape() => rank < 0 ? Shape.UnknownRank : new Shape(Sizes);
}

internal readonly unsafe struct NativeValues(NativeValue* items, int count)
{
    public readonly NativeValue* Items = items;
    public readonly nuint Count = (nuint)count;
}

internal enum ValueKind
{
    None,
    Bool,
    Int,
    Float,
    Text,
    DType,
    Shape,
    Handle,
    List,
}

[StructLayout(LayoutKind.Explicit)]
internal struct NativeValue
{
    [FieldOffset(0)] public nint Name;
    [FieldOffset(8)] public ValueKind Kind;
    [FieldOffset(16)] public long Integer;
    [FieldOffset(16)] public double Real;
    [FieldOffset(16)] public NativeBytes Text;
    [FieldOffset(16)] public NativeShape Shape;
    [FieldOffset(16)] public nint Handle;
    [FieldOffset(16)] public NativeValues List;
}

[Flags]
internal enum InfoFlags
{
    Borrowed = 1,
    Symbolic = 2,
    Trainable = 4,
    Optional = 8,
    Copied = 16,
}

[StructLayout(LayoutKind.Sequential)]
internal struct NativeInfo
{
    public nint Name;
    public NativeShape Shape;
    public DType DType;
    public InfoFlags Flags;
}
