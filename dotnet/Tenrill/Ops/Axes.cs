using System.Collections;
using System.Runtime.CompilerServices;

namespace Tenrill;

/// <summary>One axis or several, as <c>0</c> or <c>[0, -1]</c>. The default is every axis.</summary>
[CollectionBuilder(typeof(Axes), nameof(Create))]
public readonly struct Axes : IEnumerable<int>
{
    private Axes(int[] list) => List = list;

    internal int[]? List { get; }

    /// <summary>One axis. A negative one counts from the end.</summary>
    public static implicit operator Axes(int axis) => new([axis]);

    /// <summary>What a collection expression calls.</summary>
    public static Axes Create(ReadOnlySpan<int> axes) => new(axes.ToArray());

    /// <inheritdoc/>
    public IEnumerator<int> GetEnumerator() => (List ?? []).AsEnumerable().GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}
