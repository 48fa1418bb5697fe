using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Tenrill.Interop;

/// <summary>What a native function returns: nothing, or an error.</summary>
[StructLayout(LayoutKind.Sequential)]
internal readonly struct Status
{
    // A callback runs on the thread of the call that its exception then ends.
    [ThreadStatic]
    private static ExceptionDispatchInfo? fromCallback;

    private readonly nint error;

    /// <summary>For a callback to return, since no exception may pass through native code.</summary>
    public static Status Of(Exception exception)
    {
        fromCallback = ExceptionDispatchInfo.Capture(exception);
        return Native.tenrill_error_new(ErrorCode.Aborted, "a callback threw");
    }

    public void Check()
    {
        if (error != 0) Throw();
    }

    private void Throw()
    {
        ErrorCode code = Native.tenrill_error_code(error);
        string message = Native.TextAt(Native.tenrill_error_message(error));
        Native.tenrill_release(error);
        Interlocked.Exchange(ref fromCallback, null)?.Throw();
        // It starts with the name of a C function, which the caller has never seen.
        throw new TenrillException(code, message.Split(": ", 2)[^1]);
    }
}
