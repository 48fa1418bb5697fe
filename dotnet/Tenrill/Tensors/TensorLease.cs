using System.Buffers;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Tenrill.Interop;

namespace Tenrill;

/// <summary>
/// A tensor's elements, which stay where they are until this is disposed. The collector cannot see
/// that a span is in use, so it never ends a lease: one that is not disposed keeps the memory for good.
/// </summary>
public sealed unsafe class TensorLease<T> : IDisposable
    where T : unmanaged
{
    private readonly Owner owner;

    internal TensorLease(NativeHandle tensor) => owner = new(tensor);

    /// <summary>The elements. Do not keep the span past the lease.</summary>
    public ReadOnlySpan<T> Span => owner.GetSpan();

    /// <summary>The elements, for asynchronous code. It throws once the lease has ended; a pin outlasts that.</summary>
    public ReadOnlyMemory<T> Memory => owner.Memory;

    /// <summary>Lets go of the memory. A second call does nothing.</summary>
    public void Dispose() => ((IDisposable)owner).Dispose();

    private sealed class Owner : MemoryManager<T>
    {
        private readonly T* data;
        private readonly int length;
        private nint handle;

        public Owner(NativeHandle tensor)
        {
            using var use = new HandleUse(tensor);
            ReadOnlySpan<T> values = Tensor.SpanOf<T>(tensor, Elements.Of<T>());
            data = (T*)Unsafe.AsPointer(ref MemoryMarshal.GetReference(values));
            length = values.Length;
            Native.tenrill_retain(tensor, out handle).Check();
        }

        public override Span<T> GetSpan()
        {
            ObjectDisposedException.ThrowIf(handle == 0, typeof(TensorLease<T>));
            return new(data, length);
        }

        public override MemoryHandle Pin(int elementIndex = 0)
        {
            ArgumentOutOfRangeException.ThrowIfGreaterThan((uint)elementIndex, (uint)GetSpan().Length);
            Native.tenrill_retain(handle, out nint second).Check();
            return new(data + elementIndex, pinnable: new Pinned(second));
        }

        // Each pin has an object of its own to unpin.
        public override void Unpin()
        {
        }

        protected override void Dispose(bool disposing) => Native.tenrill_release(Interlocked.Exchange(ref handle, 0));
    }

    private sealed class Pinned(nint handle) : IPinnable
    {
        private nint handle = handle;

        public MemoryHandle Pin(int elementIndex) => throw new NotSupportedException("Pin the lease's memory.");

        public void Unpin() => Native.tenrill_release(Interlocked.Exchange(ref handle, 0));
    }
}
