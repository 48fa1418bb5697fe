using System.Runtime.CompilerServices;
using Tenrill.Interop;

namespace Tenrill;

/// <summary>
/// Something that lives in native code. Dispose it to free it at once; otherwise the collector does.
/// What was made from it stays valid either way.
/// </summary>
public abstract class NativeObject : IDisposable
{
    private readonly NativeHandle handle;

    private protected NativeObject(nint owned) => handle = new(owned);

    /// <summary>Whether it was disposed, after which using it throws.</summary>
    public bool IsDisposed => handle.IsDisposed;

    internal NativeHandle Handle
    {
        get
        {
            ObjectDisposedException.ThrowIf(handle.IsDisposed, this);
            return handle;
        }
    }

    /// <summary>Lets go of it. A second call does nothing.</summary>
    public void Dispose()
    {
        handle.Dispose();
        DisposeParts();
    }

    internal static NativeHandle HandleOf(NativeObject given, [CallerArgumentExpression(nameof(given))] string? name = null) =>
        (given ?? throw new ArgumentNullException(name)).Handle;

    /// <summary>Tells the collector that it holds about as much as the file or folder that it came from.</summary>
    private protected void ReportSizeOf(string path)
    {
        var all = new EnumerationOptions { RecurseSubdirectories = true, MaxRecursionDepth = 2 };
        IEnumerable<FileInfo> files = Directory.Exists(path) ? new DirectoryInfo(path).EnumerateFiles("*", all) : [new(path)];
        handle.Report(files.Sum(file => file.Exists ? file.Length : 0));
    }

    private protected virtual void DisposeParts()
    {
    }
}
