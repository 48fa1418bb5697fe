using System.Text;
using Tenrill.Interop;

namespace Tenrill;

public sealed unsafe partial class Tensor
{
    /// <summary>Calls <paramref name="read"/> with its elements, with no copy. <typeparamref name="T"/> must match its dtype.</summary>
    public TResult Read<T, TResult>(Func<ReadOnlySpan<T>, TResult> read)
        where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(read);
        using var use = new HandleUse(Handle);
        return read(SpanOf<T>(use.Handle, Elements.Of<T>()));
    }

    /// <inheritdoc cref="Read{T, TResult}"/>
    public void Read<T>(Action<ReadOnlySpan<T>> read)
        where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(read);
        using var use = new HandleUse(Handle);
        read(SpanOf<T>(use.Handle, Elements.Of<T>()));
    }

    /// <summary>Its elements, with no copy, until the lease is disposed, whatever becomes of the tensor.</summary>
    public TensorLease<T> Lease<T>()
        where T : unmanaged => new(Handle);

    /// <summary>A copy of its elements, in row-major order.</summary>
    public T[] ToArray<T>()
        where T : unmanaged => Read<T, T[]>(static values => values.ToArray());

    /// <summary>The value of a tensor that has one element.</summary>
    public T Item<T>()
        where T : unmanaged => Read<T, T>(static values =>
            values.Length == 1 ? values[0] : throw new InvalidOperationException($"The tensor has {values.Length} elements; expected one."));

    /// <summary>A copy of the bytes of its elements.</summary>
    public byte[] ToBytes()
    {
        using var use = new HandleUse(Handle);
        return SpanOf<byte>(use.Handle, DType).ToArray();
    }

    /// <summary>The elements of a string tensor. Throws if one is not UTF-8.</summary>
    public string[] ToStrings()
    {
        try
        {
            return StringsAs(static text => NativeBytes.Utf8.GetString(text.Span));
        }
        catch (DecoderFallbackException error)
        {
            throw new InvalidOperationException("A string is not UTF-8. Read it with ToByteStrings.", error);
        }
    }

    /// <summary>The bytes of each element of a string tensor.</summary>
    public byte[][] ToByteStrings() => StringsAs(static text => text.Span.ToArray());

    internal static ReadOnlySpan<T> SpanOf<T>(NativeHandle tensor, DType dtype)
        where T : unmanaged
    {
        Native.tenrill_tensor_data(tensor, dtype, out void* data, out nuint size).Check();
        nuint length = size / (nuint)sizeof(T);
        return length <= int.MaxValue
            ? new(data, (int)length)
            : throw new InvalidOperationException($"No span holds {length} elements. Read slices of the tensor.");
    }

    private T[] StringsAs<T>(Converter<NativeBytes, T> convert)
    {
        using var use = new HandleUse(Handle);
        var texts = new NativeBytes[Length];
        fixed (NativeBytes* first = texts) Native.tenrill_tensor_strings(use.Handle, first, (nuint)texts.Length).Check();
        return Array.ConvertAll(texts, convert);
    }

    private long TextBytes()
    {
        using var arguments = Arguments.Rent();
        int count = checked((int)Length);
        NativeBytes* texts = arguments.Room<NativeBytes>(count);
        Native.tenrill_tensor_strings(Handle, texts, (nuint)count).Check();
        long total = 0;
        for (int i = 0; i < count; i++) total += texts[i].Span.Length;
        return total;
    }
}
