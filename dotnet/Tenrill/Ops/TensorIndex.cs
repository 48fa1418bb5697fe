using System.Globalization;
using Tenrill.Interop;

namespace Tenrill;

/// <summary>One of the indices in <c>x[...]</c>. The rules are NumPy's, so a range is cut to fit its axis.</summary>
public readonly struct TensorIndex : IStandsFor
{
    private readonly object? value;

    private TensorIndex(object value) => this.value = value;

    /// <summary>As many whole axes as the other indices leave.</summary>
    public static TensorIndex Ellipsis => new("...");

    /// <summary>A new axis of size 1.</summary>
    public static TensorIndex NewAxis => new("None");

    object? IStandsFor.Value => value;

    /// <summary>A position, which removes its axis. A negative one counts from the end.</summary>
    public static implicit operator TensorIndex(int position) => new((long)position);

    /// <summary>A position on an axis that an int cannot count.</summary>
    public static implicit operator TensorIndex(long position) => new(position);

    /// <summary>A position such as <c>^1</c>.</summary>
    public static implicit operator TensorIndex(Index position) =>
        position.Equals(Index.End) ? throw new ArgumentOutOfRangeException(nameof(position), "^0 is past the end.") : new(Signed(position));

    /// <summary>A range such as <c>1..^1</c>.</summary>
    public static implicit operator TensorIndex(Range range) =>
        Slice(Signed(range.Start), range.End.Equals(Index.End) ? null : Signed(range.End));

    /// <summary>Any number of indices in NumPy's notation, such as "1:-1, ..., ::2".</summary>
    public static implicit operator TensorIndex(string notation) => new(notation);

    /// <summary>Positions in an integer tensor, or a bool mask.</summary>
    public static implicit operator TensorIndex(TensorLike tensor) => new(tensor);

    /// <summary>Python's <c>start:stop:step</c>.</summary>
    public static TensorIndex Slice(long? start = null, long? stop = null, long step = 1) =>
        new(string.Create(CultureInfo.InvariantCulture, $"{start}:{stop}:{step}"));

    // Python has no -0 for the end.
    private static long Signed(Index position) =>
        position.Equals(Index.End) ? long.MaxValue : position.IsFromEnd ? -position.Value : position.Value;
}
