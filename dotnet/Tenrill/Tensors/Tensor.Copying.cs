using System.Runtime.InteropServices;
using Tenrill.Interop;

namespace Tenrill;

public sealed unsafe partial class Tensor
{
    /// <summary>A tensor of one number or bool.</summary>
    public static Tensor Scalar<T>(T value)
        where T : unmanaged => From([value], []);

    /// <summary>A tensor of one string, as UTF-8.</summary>
    public static Tensor Scalar(string text) => From([text], []);

    /// <summary>A vector with a copy of the values.</summary>
    public static Tensor From<T>(ReadOnlySpan<T> values)
        where T : unmanaged => From(values, [values.Length]);

    /// <summary>A tensor with a copy of the values, which are in row-major order.</summary>
    public static Tensor From<T>(ReadOnlySpan<T> values, ReadOnlySpan<long> shape)
        where T : unmanaged
    {
        fixed (T* data = values) return Copy(Elements.Of<T>(), data, (long)values.Length * sizeof(T), shape);
    }

    /// <summary>A tensor with a copy of an array of any rank, such as a <c>float[,]</c> or a <c>string[,]</c>.</summary>
    public static Tensor From(Array values)
    {
        ArgumentNullException.ThrowIfNull(values);
        long[] shape = [.. Enumerable.Range(0, values.Rank).Select(values.GetLongLength)];
        Type type = values.GetType().GetElementType()!;
        if (type == typeof(string)) return From([.. values.Cast<string>()], shape);
        if (type.IsArray) throw new ArgumentException("An array of arrays has no shape. Use a rectangular one.", nameof(values));
        DType dtype = Elements.Of(type);
        fixed (byte* data = &MemoryMarshal.GetArrayDataReference(values))
        {
            return Copy(dtype, data, values.LongLength * (long)Native.tenrill_dtype_size(dtype), shape);
        }
    }

    /// <summary>A vector of strings, as UTF-8.</summary>
    public static Tensor From(ReadOnlySpan<string> texts) => From(texts, [texts.Length]);

    /// <summary>A tensor of strings, as UTF-8.</summary>
    public static Tensor From(ReadOnlySpan<string> texts, ReadOnlySpan<long> shape) => OfStrings(texts, shape);

    /// <summary>A string tensor of any bytes, such as those of image files.</summary>
    public static Tensor FromByteStrings(ReadOnlySpan<byte[]> strings, ReadOnlySpan<long> shape) => OfStrings(strings, shape);

    /// <summary>A tensor with a copy of the bytes of its elements.</summary>
    public static Tensor FromBytes(DType dtype, ReadOnlySpan<byte> bytes, ReadOnlySpan<long> shape)
    {
        fixed (byte* data = bytes) return Copy(dtype, data, bytes.Length, shape);
    }

    private static Tensor Copy(DType dtype, void* data, long size, ReadOnlySpan<long> shape)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_tensor_copy(dtype, arguments.Sizes(shape), data, (nuint)size, out nint tensor).Check();
        return new(tensor);
    }

    private static Tensor OfStrings<T>(ReadOnlySpan<T> strings, ReadOnlySpan<long> shape)
    {
        using var arguments = Arguments.Rent();
        NativeBytes* texts = arguments.Room<NativeBytes>(strings.Length);
        for (int i = 0; i < strings.Length; i++) texts[i] = arguments.Value(strings[i]).Text;
        Native.tenrill_tensor_from_strings(arguments.Sizes(shape), texts, (nuint)strings.Length, out nint tensor).Check();
        return new(tensor);
    }
}
