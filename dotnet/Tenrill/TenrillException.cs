namespace Tenrill;

/// <summary>The kind of a <see cref="TenrillException"/>. The numbers are TensorFlow's status codes.</summary>
public enum ErrorCode
{
    /// <summary>The call was cancelled.</summary>
    Cancelled = 1,
    /// <summary>No other code fits.</summary>
    Unknown = 2,
    /// <summary>An argument is wrong.</summary>
    InvalidArgument = 3,
    /// <summary>The timeout has passed.</summary>
    DeadlineExceeded = 4,
    /// <summary>A file or a name is not there.</summary>
    NotFound = 5,
    /// <summary>A file or a name is there already.</summary>
    AlreadyExists = 6,
    /// <summary>It is not allowed.</summary>
    PermissionDenied = 7,
    /// <summary>Memory or disk space has run out.</summary>
    ResourceExhausted = 8,
    /// <summary>Something else has to be done first.</summary>
    FailedPrecondition = 9,
    /// <summary>The work was broken off.</summary>
    Aborted = 10,
    /// <summary>A position is past the end.</summary>
    OutOfRange = 11,
    /// <summary>It is not supported.</summary>
    Unimplemented = 12,
    /// <summary>TensorFlow found a fault of its own.</summary>
    Internal = 13,
    /// <summary>It cannot be reached for now.</summary>
    Unavailable = 14,
    /// <summary>A file is damaged.</summary>
    DataLoss = 15,
    /// <summary>Credentials are missing.</summary>
    Unauthenticated = 16,
}

/// <summary>A failure in tenrill or in TensorFlow, with the native message.</summary>
/// <param name="code">Its kind.</param>
/// <param name="message">What was given, and what would be right.</param>
public sealed class TenrillException(ErrorCode code, string message) : Exception(message)
{
    /// <summary>Its kind.</summary>
    public ErrorCode Code { get; } = code;
}
