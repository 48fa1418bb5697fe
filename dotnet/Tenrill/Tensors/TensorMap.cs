using System.Collections;
using System.Diagnostics.CodeAnalysis;
using Tenrill.Interop;

namespace Tenrill;

/// <summary>Tensors by name: a model's outputs, or the arrays of a file. Disposing it disposes them.</summary>
public sealed class TensorMap : IReadOnlyDictionary<string, Tensor>, IDisposable
{
    private readonly string[] names;
    private readonly Tensor[] tensors;

    internal TensorMap(string[] names, Tensor[] tensors) => (this.names, this.tensors) = (names, tensors);

    /// <inheritdoc/>
    public int Count => names.Length;

    /// <inheritdoc/>
    public IEnumerable<string> Keys => names.AsReadOnly();

    /// <inheritdoc/>
    public IEnumerable<Tensor> Values => tensors.AsReadOnly();

    /// <summary>The tensor of a map that has exactly one, whatever its name.</summary>
    public Tensor Only => Count == 1 ? tensors[0] : throw new InvalidOperationException($"Expected one tensor. There are: {Listed}.");

    private string Listed => Count == 0 ? "none" : string.Join(", ", names.Select(name => $"\"{name}\""));

    /// <summary>The tensor of that name. If there is none, the exception lists the names.</summary>
    public Tensor this[string key] =>
        TryGetValue(key, out Tensor? tensor) ? tensor : throw new KeyNotFoundException($"No tensor \"{key}\". There are: {Listed}.");

    /// <summary>The arrays of a NumPy <c>.npz</c> file.</summary>
    public static TensorMap LoadNpz(string path)
    {
        Native.tenrill_load_npz(path, out nint arrays).Check();
        return Results.Map(arrays);
    }

    /// <summary>Writes a NumPy <c>.npz</c> file, which appears whole or not at all.</summary>
    public static void SaveNpz(string path, IEnumerable<KeyValuePair<string, Tensor>> arrays)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_save_npz(path, arguments.Named<Tensor>(Pairs(arrays))).Check();
    }

    /// <inheritdoc/>
    public bool ContainsKey(string key) => names.Contains(key);

    /// <inheritdoc/>
    public bool TryGetValue(string key, [MaybeNullWhen(false)] out Tensor value)
    {
        int place = Array.IndexOf(names, key);
        value = place < 0 ? null : tensors[place];
        return place >= 0;
    }

    /// <inheritdoc/>
    public IEnumerator<KeyValuePair<string, Tensor>> GetEnumerator() => names.Zip(tensors, KeyValuePair.Create).GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    /// <summary>Disposes its tensors.</summary>
    public void Dispose()
    {
        foreach (Tensor tensor in tensors) tensor.Dispose();
    }

    internal static (string, Tensor)[] Pairs(IEnumerable<KeyValuePair<string, Tensor>> named) =>
        [.. named.Select(static pair => (pair.Key, pair.Value))];
}
