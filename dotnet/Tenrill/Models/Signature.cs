using Tenrill.Interop;

namespace Tenrill;

/// <summary>One input or output of a model.</summary>
public sealed record TensorInfo
{
    /// <summary>Its name.</summary>
    public required string Name { get; init; }

    /// <summary>The dtype that it must have.</summary>
    public required DType DType { get; init; }

    /// <summary>The shape that it must fit.</summary>
    public required Shape Shape { get; init; }

    /// <summary>Whether it is an input that a call can leave out.</summary>
    public bool IsOptional { get; init; }

    /// <summary>Whether it is an input that the model might keep or overwrite, for which a call copies shared memory.</summary>
    public bool IsCopied { get; init; }
}

/// <summary>One named way to call a <see cref="Model"/>. A call checks the names, dtypes and shapes of its inputs.</summary>
public sealed class Signature
{
    private readonly NativeHandle handle;
    private readonly string[] outputNames;

    internal unsafe Signature(nint owned)
    {
        handle = new(owned);
        Native.tenrill_signature_name(handle, out nint name).Check();
        Native.tenrill_signature_inputs(handle, out NativeInfo* inputs, out nuint taken).Check();
        Native.tenrill_signature_outputs(handle, out NativeInfo* outputs, out nuint given).Check();
        (Name, Inputs, Outputs) = (Native.TextAt(name), Described(new(inputs, (int)taken)), Described(new(outputs, (int)given)));
        outputNames = [.. Outputs.Select(output => output.Name)];
    }

    /// <summary>Its name in the model.</summary>
    public string Name { get; }

    /// <summary>What it takes.</summary>
    public IReadOnlyList<TensorInfo> Inputs { get; }

    /// <summary>What it gives.</summary>
    public IReadOnlyList<TensorInfo> Outputs { get; }

    /// <summary>Calls a signature that needs one input.</summary>
    public TensorMap Call(Tensor input)
    {
        using var arguments = Arguments.Rent();
        return Call(arguments.Of([input]), arguments);
    }

    /// <summary>Calls it, as in <c>Call(("x", x), ("y", y))</c>.</summary>
    public TensorMap Call(params ReadOnlySpan<(string Name, Tensor Value)> inputs)
    {
        using var arguments = Arguments.Rent();
        return Call(arguments.Named(inputs), arguments);
    }

    /// <summary>Calls it.</summary>
    public TensorMap Call(IReadOnlyDictionary<string, Tensor> inputs) => Call(TensorMap.Pairs(inputs));

    /// <summary>
    /// Calls it on the thread pool. The inputs can be disposed as soon as this returns, and no
    /// <see cref="DisposeScope"/> disposes the outputs.
    /// A call that has started is not cancelled: <see cref="SessionOptions.Timeout"/> limits that.
    /// </summary>
    public async Task<TensorMap> CallAsync(Tensor input, CancellationToken cancellationToken = default)
    {
        ArgumentNullException.ThrowIfNull(input);
        DisposeScope.LeaveAll();
        using Tensor kept = input.Retain();
        return await Task.Run(() => Call(kept), cancellationToken).ConfigureAwait(false);
    }

    /// <inheritdoc cref="CallAsync(Tensor, CancellationToken)"/>
    public async Task<TensorMap> CallAsync(IReadOnlyDictionary<string, Tensor> inputs, CancellationToken cancellationToken = default)
    {
        ArgumentNullException.ThrowIfNull(inputs);
        DisposeScope.LeaveAll();
        using var kept = new TensorMap([.. inputs.Keys], [.. inputs.Values.Select(input => input.Retain())]);
        return await Task.Run(() => Call(kept), cancellationToken).ConfigureAwait(false);
    }

    internal void Release() => handle.Dispose();

    private static TensorInfo[] Described(ReadOnlySpan<NativeInfo> infos) => Array.ConvertAll(
        infos.ToArray(),
        info => new TensorInfo
        {
            Name = Native.TextAt(info.Name),
            DType = info.DType,
            Shape = info.Shape.ToShape(),
            IsOptional = info.Flags.HasFlag(InfoFlags.Optional),
            IsCopied = info.Flags.HasFlag(InfoFlags.Copied),
        });

    private unsafe TensorMap Call(NativeValues inputs, Arguments arguments)
    {
        ObjectDisposedException.ThrowIf(handle.IsDisposed, typeof(Model));
        nint* outputs = arguments.Room<nint>(outputNames.Length);
        Native.tenrill_signature_call(handle, inputs, outputs, (nuint)outputNames.Length).Check();
        var tensors = new Tensor[outputNames.Length];
        for (int i = 0; i < tensors.Length; i++) tensors[i] = new(outputs[i]);
        return new(outputNames, tensors);
    }
}
