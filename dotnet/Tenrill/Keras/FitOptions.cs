namespace Tenrill;

/// <summary>The losses and metrics of one epoch.</summary>
/// <param name="Epoch">Its number, counted from 0.</param>
/// <param name="Logs">Values by Keras's names, such as "loss" and "val_accuracy".</param>
public sealed record EpochLogs(long Epoch, IReadOnlyDictionary<string, double> Logs);

/// <summary>Options of training. They and their defaults are Keras's, except that nothing is printed.</summary>
public sealed record FitOptions
{
    /// <summary>The epoch to stop before.</summary>
    public int Epochs { get; init; } = 1;

    /// <summary>The epoch to start at.</summary>
    public int InitialEpoch { get; init; }

    /// <summary>The samples in a step.</summary>
    public int BatchSize { get; init; } = 32;

    /// <summary>Take the samples in a new order in each epoch.</summary>
    public bool Shuffle { get; init; } = true;

    /// <summary>Decides that order.</summary>
    public long? Seed { get; init; }

    /// <summary>Print progress to the process's standard output.</summary>
    public bool Verbose { get; init; }

    /// <summary>Validate on this last share of the samples.</summary>
    public double ValidationSplit { get; init; }

    /// <summary>Or validate on these inputs and labels.</summary>
    public (Tensor[] X, Tensor[] Y)? ValidationData { get; init; }

    /// <summary>The weight of each sample in the loss.</summary>
    public Tensor? SampleWeight { get; init; }

    /// <summary>Called after each epoch. An exception ends the training.</summary>
    public Action<EpochLogs>? OnEpochEnd { get; init; }

    /// <summary>Asked after that whether to end the training.</summary>
    public Func<EpochLogs, bool>? StopWhen { get; init; }

    internal (string, object?)[] Values =>
    [
        ("epochs", Epochs),
        ("initial_epoch", InitialEpoch),
        ("batch_size", BatchSize),
        ("shuffle", Shuffle),
        ("seed", Seed),
        ("verbose", Verbose ? 1 : 0),
        ("validation_split", ValidationSplit),
        ("validation_x", ValidationData?.X),
        ("validation_y", ValidationData?.Y),
        ("sample_weight", SampleWeight),
    ];
}
