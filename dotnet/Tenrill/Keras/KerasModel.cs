using System.Runtime.InteropServices;
using Tenrill.Interop;

namespace Tenrill;

/// <summary>
/// A Keras model, to be trained. Several inputs or labels go in the model's order. Calls that change it wait
/// for all others. To only predict, <see cref="Model.Load"/> opens the same files and is faster.
/// </summary>
public sealed unsafe class KerasModel : NativeObject
{
    private KerasModel(nint owned)
        : base(owned)
    {
    }

    /// <summary>Opens a <c>.keras</c> or <c>.h5</c> file. It never runs code from the file.</summary>
    /// <param name="path">The file.</param>
    /// <param name="compile">Take its loss and its optimiser too, so that training resumes.</param>
    public static KerasModel Load(string path, bool compile = true)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_keras_load(path, arguments.Options(("compile", compile)), out nint handle).Check();
        var model = new KerasModel(handle);
        model.ReportSizeOf(path);
        return model;
    }

    /// <summary>Writes a <c>.keras</c> file that Keras 3 opens. It appears whole or not at all.</summary>
    public void Save(string path, bool compile = true)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_keras_save(Handle, path, arguments.Options(("compile", compile))).Check();
    }

    /// <summary>Takes the weights from a file of a model with the same layers.</summary>
    public void LoadWeights(string path) => Native.tenrill_keras_load_weights(Handle, path).Check();

    /// <summary>Writes a <c>.weights.h5</c> file.</summary>
    public void SaveWeights(string path) => Native.tenrill_keras_save_weights(Handle, path).Check();

    /// <summary>Writes a SavedModel.</summary>
    public void Export(string folder) => Native.tenrill_keras_export(Handle, folder).Check();

    /// <summary>Its variables, in Keras's order. They change as it trains: read them for a snapshot.</summary>
    public Variable[] GetVariables()
    {
        Native.tenrill_keras_weights(Handle, out nint variables).Check();
        return Results.Take(variables, static value => new Variable(value.Handle));
    }

    /// <summary>Freezes or thaws one layer, or with no name all.</summary>
    public void SetTrainable(bool trainable, string? layer = null) =>
        Native.tenrill_keras_set_trainable(Handle, layer, trainable ? 1 : 0).Check();

    /// <summary>A table of its layers.</summary>
    public string Summary()
    {
        Native.tenrill_keras_summary(Handle, out nint summary).Check();
        return Results.Text(summary);
    }

    /// <summary>Sets how it is trained, by Keras's names: <c>Compile("adam", "mse", metrics: ["mae"])</c>.</summary>
    public void Compile(string optimizer, string loss, IReadOnlyList<string>? metrics = null, double? learningRate = null) =>
        Compile(optimizer, [loss], metrics, learningRate);

    /// <summary>Sets how it is trained, with a loss for each output.</summary>
    public void Compile(
        string optimizer,
        IReadOnlyList<string> losses,
        IReadOnlyList<string>? metrics = null,
        double? learningRate = null,
        IReadOnlyList<double>? lossWeights = null)
    {
        using var arguments = Arguments.Rent();
        NativeValues options = arguments.Options(
            ("optimizer", optimizer), ("loss", losses), ("metrics", metrics), ("learning_rate", learningRate), ("loss_weights", lossWeights));
        Native.tenrill_keras_compile(Handle, options).Check();
    }

    /// <summary>Trains on inputs and labels that have a sample in each row.</summary>
    public IReadOnlyList<EpochLogs> Fit(Tensor x, Tensor y, FitOptions? options = null) => Fit([x], [y], options);

    /// <inheritdoc cref="Fit(Tensor, Tensor, FitOptions)"/>
    public IReadOnlyList<EpochLogs> Fit(ReadOnlySpan<Tensor> x, ReadOnlySpan<Tensor> y, FitOptions? options = null)
    {
        options ??= new();
        List<EpochLogs> history = [];
        Func<EpochLogs, bool> note = epoch =>
        {
            history.Add(epoch);
            options.OnEpochEnd?.Invoke(epoch);
            return options.StopWhen?.Invoke(epoch) != true;
        };
        using var arguments = Arguments.Rent();
        using var callback = new GCHandle<Func<EpochLogs, bool>>(note);
        void* argument = (void*)GCHandle<Func<EpochLogs, bool>>.ToIntPtr(callback);
        Native.tenrill_keras_fit(Handle, arguments.Of(x), arguments.Of(y), arguments.Options(options.Values), &EndEpoch, argument, out nint same).Check();
        Native.tenrill_release(same);
        return history;
    }

    /// <summary>The loss and the metrics, by name.</summary>
    public IReadOnlyDictionary<string, double> Evaluate(Tensor x, Tensor y, int batchSize = 32) => Evaluate([x], [y], batchSize);

    /// <inheritdoc cref="Evaluate(Tensor, Tensor, int)"/>
    public IReadOnlyDictionary<string, double> Evaluate(ReadOnlySpan<Tensor> x, ReadOnlySpan<Tensor> y, int batchSize = 32)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_keras_evaluate(Handle, arguments.Of(x), arguments.Of(y), arguments.Options(("batch_size", batchSize)), out nint logs).Check();
        return Results.Take(logs, NamedNumber).ToDictionary();
    }

    /// <summary>Its only output, for each sample.</summary>
    public Tensor Predict(Tensor x, int batchSize = 32) => Predict([x], batchSize).Only;

    /// <summary>Its outputs, by name.</summary>
    public TensorMap Predict(ReadOnlySpan<Tensor> x, int batchSize = 32)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_keras_predict(Handle, arguments.Of(x), arguments.Options(("batch_size", batchSize)), out nint outputs).Check();
        return Results.Map(outputs);
    }

    private static (string, double) NamedNumber(NativeValue value) => (Native.TextAt(value.Name), value.Real);

    [UnmanagedCallersOnly]
    private static Status EndEpoch(void* argument, long epoch, nint logs, int* stop)
    {
        try
        {
            Func<EpochLogs, bool> goOn = GCHandle<Func<EpochLogs, bool>>.FromIntPtr((nint)argument).Target;
            *stop = goOn(new(epoch, Results.Read(logs, NamedNumber).ToDictionary())) ? 0 : 1;
            return default;
        }
        catch (Exception exception)
        {
            return Status.Of(exception);
        }
    }
}
