using System.Buffers;
using System.Runtime.InteropServices;
using Tenrill.Interop;

namespace Tenrill;

public sealed unsafe partial class Tensor
{
    /// <summary>The address of memory that is shared is a multiple of this.</summary>
    public const int Alignment = 64;

    /// <summary>
    /// A tensor over your memory, with no copy. The memory is pinned until the last tensor over it is
    /// gone. TensorFlow never writes to it, and until then you must not.
    /// </summary>
    /// <param name="memory">The elements, in row-major order.</param>
    /// <param name="shape">Their shape.</param>
    /// <param name="released">Called once, on any thread, when the memory is yours again: also if this throws. It must not throw.</param>
    /// <exception cref="ArgumentException">The memory is not aligned, as that of an <see cref="AlignedArray{T}"/> always is.</exception>
    public static Tensor Share<T>(ReadOnlyMemory<T> memory, ReadOnlySpan<long> shape, Action? released = null)
        where T : unmanaged
    {
        var pin = new Pin(released);
        DType dtype;
        nint argument;
        try
        {
            dtype = Elements.Of<T>();
            // If the library cannot be loaded, that shows here, while the pin is still ours to release.
            _ = Native.tenrill_dtype_size(dtype);
            pin.Memory = memory.Pin();
            nuint past = (nuint)pin.Memory.Pointer % Alignment;
            if (past != 0 && !memory.IsEmpty)
            {
                throw new ArgumentException(
                    $"The memory cannot be shared: it starts {past} bytes past a multiple of {Alignment}, and TensorFlow's " +
                    "kernels need that alignment. Keep the values in an AlignedArray<T>, or copy them with Tensor.From.",
                    nameof(memory));
            }
            argument = GCHandle.ToIntPtr(GCHandle.Alloc(pin));
        }
        catch
        {
            pin.Release();
            throw;
        }
        fixed (long* sizes = shape)
        {
            nuint size = (nuint)memory.Length * (nuint)sizeof(T);
            Native.tenrill_tensor_borrow(dtype, new(sizes, shape.Length), pin.Memory.Pointer, size, &Unpin, argument, 0, out nint tensor).Check();
            return new(tensor);
        }
    }

    /// <inheritdoc cref="Share{T}(ReadOnlyMemory{T}, ReadOnlySpan{long}, Action)"/>
    public static Tensor Share<T>(Memory<T> memory, ReadOnlySpan<long> shape, Action? released = null)
        where T : unmanaged => Share((ReadOnlyMemory<T>)memory, shape, released);

    /// <inheritdoc cref="Share{T}(ReadOnlyMemory{T}, ReadOnlySpan{long}, Action)"/>
    public static Tensor Share<T>(AlignedArray<T> memory, ReadOnlySpan<long> shape, Action? released = null)
        where T : unmanaged
    {
        if (memory is null) released?.Invoke();
        ArgumentNullException.ThrowIfNull(memory);
        return Share(memory.Memory, shape, released);
    }

    /// <summary>A tensor over the memory of a <c>DLManagedTensor</c>, which it takes over even if it throws.</summary>
    /// <param name="managed">Its address.</param>
    /// <param name="allowCopy">Copy memory that cannot be shared, instead of throwing.</param>
    public static Tensor FromDLPack(nint managed, bool allowCopy = false)
    {
        Native.tenrill_tensor_from_dlpack(managed, allowCopy ? 1u : 0u, out nint tensor).Check();
        return new(tensor);
    }

    /// <summary>A <c>DLManagedTensor</c> that lends its memory, to be read only, until its deleter is called.</summary>
    public nint ToDLPack()
    {
        Native.tenrill_tensor_to_dlpack(Handle, out nint managed).Check();
        return managed;
    }

    [UnmanagedCallersOnly]
    private static void Unpin(nint argument)
    {
        var handle = GCHandle.FromIntPtr(argument);
        var pin = (Pin)handle.Target!;
        handle.Free();
        pin.Release();
    }

    private sealed class Pin(Action? released)
    {
        public MemoryHandle Memory;

        public void Release()
        {
            Memory.Dispose();
            released?.Invoke();
        }
    }
}
