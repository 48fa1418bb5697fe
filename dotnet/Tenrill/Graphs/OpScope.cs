using Tenrill.Interop;

namespace Tenrill;

/// <summary>
/// Says where this thread's ops go until it is disposed. Scopes end in the reverse order of their
/// start and on their own thread, so the compiler keeps one from crossing an <c>await</c>.
/// </summary>
public ref struct OpScope : IDisposable
{
    private ulong scope;

    internal OpScope(ulong scope) => this.scope = scope;

    /// <summary>Ops run on a device such as "cpu" or "gpu:1".</summary>
    public static OpScope Device(string device)
    {
        Native.tenrill_scope_device(device, out ulong scope).Check();
        return new(scope);
    }

    /// <summary>The names of new operations start with "name/".</summary>
    public static OpScope Name(string name)
    {
        Native.tenrill_scope_name(name, out ulong scope).Check();
        return new(scope);
    }

    /// <summary>New operations run only after these.</summary>
    public static OpScope After(params ReadOnlySpan<Operation> operations)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_scope_after(arguments.Of(operations), out ulong scope).Check();
        return new(scope);
    }

    /// <summary>Ends it.</summary>
    public void Dispose()
    {
        if (scope != 0) Native.tenrill_scope_end(scope).Check();
        scope = 0;
    }
}
