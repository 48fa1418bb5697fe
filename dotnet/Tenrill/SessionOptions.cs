namespace Tenrill;

/// <summary>Where and how TensorFlow runs a model or a graph. What is null is left to it.</summary>
public sealed record SessionOptions
{
    /// <summary>The threads that one op can use.</summary>
    public int? IntraOpThreads { get; init; }

    /// <summary>The threads that run independent ops side by side.</summary>
    public int? InterOpThreads { get; init; }

    /// <summary>The device for ops that name none, such as "cpu" or "gpu:1".</summary>
    public string? Device { get; init; }

    /// <summary>How many CPU devices TensorFlow shows.</summary>
    public int? CpuDevices { get; init; }

    /// <summary>Whether an op moves to another device when its own cannot run it.</summary>
    public bool? AllowSoftPlacement { get; init; }

    /// <summary>The GPUs to use, by the driver's numbers.</summary>
    public IReadOnlyList<int>? VisibleGpus { get; init; }

    /// <summary>Take GPU memory as it is needed, instead of nearly all at once.</summary>
    public bool? GpuMemoryGrowth { get; init; }

    /// <summary>The largest share of each GPU's memory to take.</summary>
    public double? GpuMemoryFraction { get; init; }

    /// <summary>A call that takes longer fails with <see cref="ErrorCode.DeadlineExceeded"/>.</summary>
    public TimeSpan? Timeout { get; init; }

    internal (string, object?)[] Values =>
    [
        ("intra_op_threads", IntraOpThreads),
        ("inter_op_threads", InterOpThreads),
        ("device", Device),
        ("cpu_devices", CpuDevices),
        ("allow_soft_placement", AllowSoftPlacement),
        ("visible_gpus", VisibleGpus),
        ("gpu_memory_growth", GpuMemoryGrowth),
        ("gpu_memory_fraction", GpuMemoryFraction),
        ("timeout_ms", Timeout is { } limit && limit != System.Threading.Timeout.InfiniteTimeSpan ? (long)Math.Ceiling(limit.TotalMilliseconds) : null),
    ];
}
