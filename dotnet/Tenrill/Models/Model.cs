using Tenrill.Interop;

namespace Tenrill;

/// <summary>Options of <see cref="Model.Load"/>.</summary>
public sealed record ModelOptions
{
    /// <summary>Which graph of a SavedModel to load. By default "serve", or the only one.</summary>
    public IReadOnlyList<string>? Tags { get; init; }

    /// <summary>The graph's tensors that the default signature takes.</summary>
    public IReadOnlyList<string>? Feeds { get; init; }

    /// <summary>The graph's tensors that the default signature gives.</summary>
    public IReadOnlyList<string>? Fetches { get; init; }

    /// <summary>Rewrite the graph for speed.</summary>
    public bool Optimize { get; init; } = true;

    /// <summary>Refuse a model whose ops touch files or the network, before it runs. This is a check, and no sandbox.</summary>
    public bool RefuseIO { get; init; }

    /// <summary>Threads, devices and the timeout.</summary>
    public SessionOptions? Session { get; init; }

    internal (string, object?)[] Values =>
        [("tags", Tags), ("feeds", Feeds), ("fetches", Fetches), ("optimize", Optimize), ("refuse_io", RefuseIO), .. Session?.Values ?? []];
}

/// <summary>A trained model, ready to be called from any number of threads. A model is code: load only those that you trust.</summary>
public sealed class Model : NativeObject
{
    private readonly Dictionary<string, Signature> signatures = [];
    private Signature? usual;

    private Model(nint owned)
        : base(owned)
    {
        Native.tenrill_model_signatures(Handle, out nint names).Check();
        foreach (string name in Results.Texts(names)) signatures[name] = Find(name);
    }

    /// <summary>Its signatures, by name. They end with it.</summary>
    public IReadOnlyDictionary<string, Signature> Signatures => signatures;

    /// <summary>"serving_default", or else the only one there is.</summary>
    public Signature DefaultSignature => usual ??= Find(null);

    /// <summary>Loads a SavedModel's folder, a <c>.keras</c> or <c>.h5</c> file, or a frozen graph.</summary>
    public static Model Load(string path, ModelOptions? options = null)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_model_load(path, arguments.Options(options?.Values), out nint handle).Check();
        var model = new Model(handle);
        model.ReportSizeOf(path);
        return model;
    }

    /// <summary>Loads a frozen graph from memory.</summary>
    public static unsafe Model FromBytes(ReadOnlySpan<byte> graphDef, ModelOptions? options = null)
    {
        using var arguments = Arguments.Rent();
        fixed (byte* bytes = graphDef)
        {
            Native.tenrill_model_from_bytes(new(bytes, graphDef.Length), arguments.Options(options?.Values), out nint handle).Check();
            var model = new Model(handle);
            model.Handle.Report(graphDef.Length);
            return model;
        }
    }

    /// <summary>The signature of that name. If there is none, the exception lists them.</summary>
    public Signature GetSignature(string name) => signatures.GetValueOrDefault(name) ?? Find(name);

    /// <summary>Calls a default signature that needs one input.</summary>
    public TensorMap Call(Tensor input) => DefaultSignature.Call(input);

    /// <summary>Calls the default signature.</summary>
    public TensorMap Call(params ReadOnlySpan<(string Name, Tensor Value)> inputs) => DefaultSignature.Call(inputs);

    /// <summary>Calls the default signature.</summary>
    public TensorMap Call(IReadOnlyDictionary<string, Tensor> inputs) => DefaultSignature.Call(inputs);

    /// <inheritdoc cref="Signature.CallAsync(Tensor, CancellationToken)"/>
    public Task<TensorMap> CallAsync(Tensor input, CancellationToken cancellationToken = default) =>
        DefaultSignature.CallAsync(input, cancellationToken);

    /// <inheritdoc cref="Signature.CallAsync(Tensor, CancellationToken)"/>
    public Task<TensorMap> CallAsync(IReadOnlyDictionary<string, Tensor> inputs, CancellationToken cancellationToken = default) =>
        DefaultSignature.CallAsync(inputs, cancellationToken);

    /// <summary>Runs part of its graph by the graph's own names, such as "x" or "split:1".</summary>
    public TensorMap Run(ReadOnlySpan<string> fetches, ReadOnlySpan<(string Name, Tensor Value)> feeds = default, ReadOnlySpan<string> targets = default)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_model_run(Handle, arguments.Named(feeds), arguments.Of(fetches), arguments.Of(targets), out nint results).Check();
        return Results.Map(results);
    }

    /// <summary>Does now what would make the first call slow: on these inputs, or for every signature on zeros.</summary>
    public void Warmup(params ReadOnlySpan<(string Name, Tensor Value)> inputs)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_model_warmup(Handle, arguments.Named(inputs)).Check();
    }

    private protected override void DisposeParts()
    {
        foreach (Signature signature in signatures.Values) signature.Release();
    }

    private Signature Find(string? name)
    {
        Native.tenrill_model_signature(Handle, name, out nint handle).Check();
        var found = new Signature(handle);
        if (!signatures.TryGetValue(found.Name, out Signature? known)) return found;
        found.Release();
        return known;
    }
}
