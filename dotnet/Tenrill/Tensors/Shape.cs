using System.Collections;
using System.Runtime.CompilerServices;

namespace Tenrill;

/// <summary>The sizes of a tensor's axes, such as <c>[2, 3]</c>. A size of -1 is unknown.</summary>
[CollectionBuilder(typeof(Shape), nameof(Create))]
public readonly struct Shape : IEquatable<Shape>, IEnumerable<long>
{
    private readonly long[]? sizes;
    private readonly bool lacksRank;

    /// <summary>One with these sizes. With none, it is that of a scalar.</summary>
    public Shape(params ReadOnlySpan<long> sizes) => this.sizes = sizes.ToArray();

    private Shape(bool lacksRank) => this.lacksRank = lacksRank;

    /// <summary>The shape that every tensor fits.</summary>
    public static Shape UnknownRank => new(lacksRank: true);

    /// <summary>Whether the number of axes is known.</summary>
    public bool HasRank => !lacksRank;

    /// <summary>The number of axes. Throws if it is unknown.</summary>
    public int Rank => Sizes.Length;

    /// <summary>The sizes. Throws if the rank is unknown.</summary>
    public ReadOnlySpan<long> Sizes => HasRank ? sizes : throw new InvalidOperationException("The rank is unknown.");

    /// <summary>The size of an axis.</summary>
    public long this[Index axis] => Sizes[axis];

    /// <summary>The sizes.</summary>
    public static implicit operator ReadOnlySpan<long>(Shape shape) => shape.Sizes;

    /// <summary>Whether two are the same, unknown parts included.</summary>
    public static bool operator ==(Shape a, Shape b) => a.Equals(b);

    /// <summary>Whether two differ.</summary>
    public static bool operator !=(Shape a, Shape b) => !a.Equals(b);

    /// <summary>What a collection expression calls.</summary>
    public static Shape Create(ReadOnlySpan<long> sizes) => new(sizes);

    /// <inheritdoc/>
    public bool Equals(Shape other) => lacksRank == other.lacksRank && sizes.AsSpan().SequenceEqual(other.sizes);

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Shape other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => this.Aggregate(0, HashCode.Combine);

    /// <summary>As in tenrill's messages: "[?,28,28]", or "[...]" for an unknown rank.</summary>
    public override string ToString() => HasRank ? $"[{string.Join(',', this.Select(size => size < 0 ? "?" : $"{size}"))}]" : "[...]";

    /// <inheritdoc/>
    public IEnumerator<long> GetEnumerator() => (sizes ?? []).AsEnumerable().GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}
