namespace Tenrill.Interop;

/// <summary>Reads what a native call gave, and releases it.</summary>
internal static class Results
{
    public static T[] Take<T>(nint list, Func<NativeValue, T> read)
    {
        try
        {
            return Read(list, read);
        }
        finally
        {
            Native.tenrill_release(list);
        }
    }

    /// <summary>Of a list that is only lent.</summary>
    public static T[] Read<T>(nint list, Func<NativeValue, T> read)
    {
        Native.tenrill_list_size(list, out nuint size).Check();
        var items = new T[size];
        for (nuint i = 0; i < size; i++)
        {
            Native.tenrill_list_get(list, i, out NativeValue value).Check();
            items[i] = read(value);
        }
        return items;
    }

    public static Tensor[] Tensors(nint list) => Take(list, static value => new Tensor(value.Handle));

    public static Tensor?[] Gradients(nint list) =>
        Take(list, static value => value.Kind == ValueKind.None ? null : new Tensor(value.Handle));

    public static TensorMap Map(nint list)
    {
        var named = Take(list, static value => (Name: Native.TextAt(value.Name), Value: new Tensor(value.Handle)));
        return new(Array.ConvertAll(named, each => each.Name), Array.ConvertAll(named, each => each.Value));
    }

    public static Operation[] Operations(nint list) => Take(list, static value => new Operation(value.Handle));

    public static string[] Texts(nint list) => Take(list, static value => value.Text.ToString());

    public static Dictionary<string, string> NamedTexts(nint list) =>
        Take(list, static value => (Native.TextAt(value.Name), value.Text.ToString())).ToDictionary();

    public static byte[] Bytes(nint text)
    {
        using var owner = new NativeHandle(text);
        Native.tenrill_text_bytes(owner, out NativeBytes bytes).Check();
        return bytes.Span.ToArray();
    }

    public static string Text(nint text) => System.Text.Encoding.UTF8.GetString(Bytes(text));
}
