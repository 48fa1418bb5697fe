using Tenrill.Interop;

namespace Tenrill;

/// <summary>A tensor or an operation of a session's graph, or its name.</summary>
public readonly struct GraphElement : IStandsFor
{
    private readonly object? value;

    private GraphElement(object value) => this.value = value;

    object? IStandsFor.Value => value;

    /// <summary>A name such as "x" or "split:1".</summary>
    public static implicit operator GraphElement(string name) => new(name);

    /// <summary>A symbolic tensor.</summary>
    public static implicit operator GraphElement(Tensor tensor) => new(tensor);

    /// <summary>An operation, as a target.</summary>
    public static implicit operator GraphElement(Operation operation) => new(operation);
}

/// <summary>Runs a graph, from any number of threads, and holds the values of its variables.</summary>
/// <param name="graph">The graph, which can still grow.</param>
/// <param name="options">Threads, devices and the timeout.</param>
public sealed class Session(Graph graph, SessionOptions? options = null) : NativeObject(Create(graph, options))
{
    /// <summary>Computes one tensor.</summary>
    public Tensor Run(GraphElement fetch, params ReadOnlySpan<(GraphElement Tensor, Tensor Value)> feeds) => Run([fetch], feeds, [])[0];

    /// <summary>Computes the fetches and runs the targets, in one step and in no set order.</summary>
    public Tensor[] Run(
        ReadOnlySpan<GraphElement> fetches,
        ReadOnlySpan<(GraphElement Tensor, Tensor Value)> feeds = default,
        ReadOnlySpan<GraphElement> targets = default)
    {
        using var arguments = Arguments.Rent();
        object[][] pairs = Array.ConvertAll(feeds.ToArray(), feed => new object[] { feed.Tensor, feed.Value });
        Native.tenrill_session_run(Handle, arguments.Of(pairs), arguments.Of(fetches), arguments.Of(targets), out nint results).Check();
        return Results.Tensors(results);
    }

    private static nint Create(Graph graph, SessionOptions? options)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_session_new(HandleOf(graph), arguments.Options(options?.Values), out nint session).Check();
        return session;
    }
}
