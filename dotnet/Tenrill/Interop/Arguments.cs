using System.Collections;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Tenrill.Interop;

/// <summary>Lays out managed values for one native call, and keeps them until it is disposed.</summary>
internal sealed unsafe class Arguments : IDisposable
{
    private const int UsualWords = 512;

    [ThreadStatic]
    private static Arguments? spare;

    private readonly long[] usual = GC.AllocateUninitializedArray<long>(UsualWords, pinned: true);
    private readonly List<object> kept = [];
    private readonly List<nint> large = [];
    private int used;

    public static Arguments Rent()
    {
        Arguments rented = spare ?? new();
        spare = null;
        return rented;
    }

    public void Dispose()
    {
        kept.Clear();
        foreach (nint block in large) NativeMemory.Free((void*)block);
        large.Clear();
        used = 0;
        spare = this;
    }

    /// <summary>Values without names, and then those of the options that are not null.</summary>
    public NativeValues Of<T, TOption>(ReadOnlySpan<T> items, ReadOnlySpan<(string Name, TOption Value)> options)
    {
        var values = Room<NativeValue>(items.Length + options.Length);
        int count = 0;
        foreach (T item in items) values[count++] = Value(item);
        foreach ((string name, TOption option) in options)
        {
            if (option is null or Axes { List: null }) continue;
            values[count] = Value(option);
            values[count++].Name = (nint)Text(CText.Checked(name) ?? throw NullValue(), out _);
        }
        return new(values, count);
    }

    public NativeValues Of<T>(ReadOnlySpan<T> items) => Of<T, object?>(items, []);

    public NativeValues Options(params ReadOnlySpan<(string, object?)> options) => Of<object, object?>([], options);

    public NativeValues Named<T>(ReadOnlySpan<(string Name, T Value)> values)
    {
        foreach ((string name, T value) in values) ArgumentNullException.ThrowIfNull(value, name);
        return Of<object, T>([], values);
    }

    public NativeValue Value(object? value) => value switch
    {
        NativeObject owner => new() { Kind = ValueKind.Handle, Handle = Keep(owner.Handle).DangerousGetHandle() },
        IStandsFor wrapper => Value(wrapper.Value),
        bool flag => new() { Kind = ValueKind.Bool, Integer = flag ? 1 : 0 },
        DType dtype => new() { Kind = ValueKind.DType, Integer = (long)dtype },
        long or int or short or sbyte or byte or ushort or uint or ulong =>
            new() { Kind = ValueKind.Int, Integer = ((IConvertible)value).ToInt64(null) },
        double or float => new() { Kind = ValueKind.Float, Real = ((IConvertible)value).ToDouble(null) },
        string text => new() { Kind = ValueKind.Text, Text = Bytes(text) },
        byte[] bytes => new() { Kind = ValueKind.Text, Text = Bytes(bytes) },
        Shape shape => new() { Kind = ValueKind.Shape, Shape = shape.HasRank ? Sizes(shape.Sizes) : new(null, -1) },
        IEnumerable<(string, Tensor)> named => new() { Kind = ValueKind.List, List = Named<Tensor>([.. named]) },
        IEnumerable items => new() { Kind = ValueKind.List, List = Of<object?>([.. items]) },
        null => throw NullValue(),
        _ => throw new ArgumentException($"A {value.GetType()} is no input, attribute or option."),
    };

    public NativeBytes Bytes(string text) => new(Text(text ?? throw NullValue(), out int size), size);

    public NativeBytes Bytes(ReadOnlySpan<byte> bytes) => new(Copy(bytes), bytes.Length);

    public NativeShape Sizes(ReadOnlySpan<long> sizes) => new(Copy(sizes), sizes.Length);

    /// <summary>Memory that does not move.</summary>
    public T* Room<T>(int count)
        where T : unmanaged
    {
        int words = checked((int)(((long)count * sizeof(T) + 7) / 8));
        if (words > UsualWords - used)
        {
            large.Add((nint)NativeMemory.Alloc((nuint)words, sizeof(long)));
            return (T*)large[^1];
        }
        used += words;
        return (T*)(Start(usual) + used - words);
    }

    private static long* Start(long[] pinned) => (long*)Unsafe.AsPointer(ref MemoryMarshal.GetArrayDataReference(pinned));

    private static ArgumentNullException NullValue() => new(null, "A tensor, a name or a value is null.");

    private T Keep<T>(T value)
        where T : class
    {
        kept.Add(value);
        return value;
    }

    private T* Copy<T>(ReadOnlySpan<T> values)
        where T : unmanaged
    {
        T* copy = Room<T>(values.Length);
        values.CopyTo(new Span<T>(copy, values.Length));
        return copy;
    }

    private byte* Text(string text, out int size)
    {
        size = NativeBytes.Utf8.GetByteCount(text);
        byte* bytes = Room<byte>(size + 1);
        NativeBytes.Utf8.GetBytes(text, new Span<byte>(bytes, size));
        bytes[size] = 0;
        return bytes;
    }
}

/// <summary>A parameter type that takes several kinds of value.</summary>
internal interface IStandsFor
{
    object? Value { get; }
}
