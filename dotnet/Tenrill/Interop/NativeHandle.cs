using System.Runtime.InteropServices;

namespace Tenrill.Interop;

/// <summary>Owns a handle of any type, and tells the collector of the memory behind it.</summary>
internal sealed class NativeHandle : SafeHandle
{
    private long pressure;
    private volatile bool isDisposed;

    public NativeHandle(nint owned)
        : base(0, ownsHandle: true) => SetHandle(owned);

    public override bool IsInvalid => handle == 0;

    // IsClosed stays false for as long as calls overlap.
    public bool IsDisposed => isDisposed;

    public void Report(long bytes)
    {
        // Less than this is not worth the call: the managed objects around it weigh nearly as much.
        const long Least = 1024;
        if (bytes >= Least)
        {
            GC.AddMemoryPressure(bytes);
            Interlocked.Add(ref pressure, bytes);
        }
    }

    protected override void Dispose(bool disposing)
    {
        isDisposed = true;
        base.Dispose(disposing);
    }

    protected override bool ReleaseHandle()
    {
        Native.tenrill_release(handle);
        if (pressure > 0) GC.RemoveMemoryPressure(pressure);
        return true;
    }
}

/// <summary>While it lives, pointers that came from a handle stay valid, even if that is disposed.</summary>
internal readonly ref struct HandleUse
{
    public HandleUse(NativeHandle handle)
    {
        bool isAdded = false;
        handle.DangerousAddRef(ref isAdded);
        Handle = handle;
    }

    public NativeHandle Handle { get; }

    public void Dispose() => Handle.DangerousRelease();
}
