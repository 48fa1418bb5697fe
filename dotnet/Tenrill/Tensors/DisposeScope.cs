namespace Tenrill;

/// <summary>
/// Disposes the tensors that are made while it is open, so that the steps of a formula need no
/// <c>using</c> of their own. Scopes nest, and follow the code across an <c>await</c>.
/// </summary>
public sealed class DisposeScope : IDisposable
{
    private static readonly AsyncLocal<DisposeScope?> Innermost = new();

    private readonly DisposeScope? outer = Innermost.Value;
    private readonly List<Tensor> tensors = [];
    private bool hasEnded;

    /// <summary>Opens one.</summary>
    public DisposeScope() => Innermost.Value = this;

    /// <summary>Hands a tensor that it has to the scope around it or, if there is none, to the caller.</summary>
    public Tensor Keep(Tensor tensor)
    {
        bool hadIt;
        lock (tensors) hadIt = tensors.Remove(tensor);
        if (hadIt) outer?.Add(tensor);
        return tensor;
    }

    /// <summary>Likewise for each tensor of a map.</summary>
    public TensorMap Keep(TensorMap map)
    {
        ArgumentNullException.ThrowIfNull(map);
        foreach (Tensor tensor in map.Values) Keep(tensor);
        return map;
    }

    /// <summary>Disposes its tensors.</summary>
    public void Dispose()
    {
        Tensor[] ended;
        lock (tensors)
        {
            hasEnded = true;
            ended = [.. tensors];
            tensors.Clear();
        }
        if (Innermost.Value == this) Innermost.Value = outer;
        foreach (Tensor tensor in ended) tensor.Dispose();
    }

    // For an async method, whose caller gets its own scopes back.
    internal static void LeaveAll() => Innermost.Value = null;

    internal static void Adopt(Tensor tensor) => Innermost.Value?.Add(tensor);

    private void Add(Tensor tensor)
    {
        lock (tensors)
        {
            if (!hasEnded)
            {
                // So that a long loop that disposes its own tensors does not grow the list.
                if (tensors.Count == tensors.Capacity)
                {
                    tensors.RemoveAll(static each => each.IsDisposed);
                    tensors.EnsureCapacity(2 * tensors.Count);
                }
                tensors.Add(tensor);
                return;
            }
        }
        outer?.Add(tensor);
    }
}
