using System.Buffers;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Tenrill;

/// <summary>
/// A managed array that never moves and is aligned for TensorFlow, so that sharing it always succeeds.
/// The collector frees it as it does any array.
/// </summary>
public sealed unsafe class AlignedArray<T>
    where T : unmanaged
{
    private readonly Storage storage;

    /// <summary>One of zeros.</summary>
    public AlignedArray(int length)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(length);
        storage = new(length);
    }

    /// <summary>One with a copy of the values.</summary>
    public AlignedArray(ReadOnlySpan<T> values)
        : this(values.Length) => values.CopyTo(Span);

    /// <summary>The number of elements.</summary>
    public int Length => Span.Length;

    /// <summary>The elements.</summary>
    public Span<T> Span => storage.GetSpan();

    /// <summary>The elements. A slice can be shared if it starts a multiple of 64 bytes in.</summary>
    public Memory<T> Memory => storage.Memory;

    /// <summary>One element.</summary>
    public ref T this[int index] => ref Span[index];

    private sealed class Storage : MemoryManager<T>
    {
        // Words, since an array of T might have no element at an aligned address.
        private readonly long[] words;
        private readonly int first;
        private readonly int length;

        public Storage(int length)
        {
            this.length = length;
            words = GC.AllocateArray<long>(checked((int)((((long)length * sizeof(T)) + Tensor.Alignment + 7) / 8)), pinned: true);
            first = (int)((-(long)Unsafe.AsPointer(ref words[0]) & (Tensor.Alignment - 1)) / 8);
        }

        public override Span<T> GetSpan() => MemoryMarshal.CreateSpan(ref Unsafe.As<long, T>(ref words[first]), length);

        public override MemoryHandle Pin(int elementIndex = 0)
        {
            ArgumentOutOfRangeException.ThrowIfGreaterThan((uint)elementIndex, (uint)length);
            return new((T*)Unsafe.AsPointer(ref words[first]) + elementIndex, GCHandle.Alloc(words));
        }

        // The pin's own handle is all that keeps the array.
        public override void Unpin()
        {
        }

        protected override void Dispose(bool disposing)
        {
        }
    }
}
