using Tenrill.Interop;

namespace Tenrill;

/// <summary>One input or output of a model.</summary>
/// <param name="Name">Its name.</param>
/// <param name="DType">The dtype that it must have.</param>
/// <param name="Shape">The shape that it must fit.</param>
/// <param name="IsOptional">Whether it is an input that a call can leave out.</param>
/// <param name="IsCopied">Whether it is an input that the model might keep or overwrite, for which a call copies shared memory.</param>
public sealed record TensorInfo(string Name, DType DType, Shape Shape, bool IsOptional, bool IsCopied);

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
    /// A call that has started is not cancelled: <see cref="ExecutionOptions.Timeout"/> limits that.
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
        info => new TensorInfo(
            Native.TextAt(info.Name), info.DType, info.Shape.ToShape(), info.Flags.HasFlag(InfoFlags.Optional), info.Flags.HasFlag(InfoFlags.Copied)));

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
