using Tenrill.Interop;

namespace Tenrill;

/// <summary>The least severe messages that TensorFlow writes to the standard error stream.</summary>
public enum TensorFlowLogLevel
{
    /// <summary>All.</summary>
    Info,
    /// <summary>Warnings.</summary>
    Warning,
    /// <summary>Errors.</summary>
    Error,
    /// <summary>Only those before an abort.</summary>
    Fatal,
}

/// <summary>The TensorFlow that this process uses. It is loaded with the first tensor or model.</summary>
public static class TensorFlowRuntime
{
    /// <summary>Its version, such as "2.18.0".</summary>
    public static string Version => Info["version"];

    /// <summary>Its library's file.</summary>
    public static string Path => Info["path"];

    /// <summary>The version of tenrill's native library.</summary>
    public static string TenrillVersion => Native.TextAt(Native.tenrill_version());

    /// <summary>The devices that eager ops can use, such as "/device:CPU:0".</summary>
    public static IReadOnlyList<string> Devices
    {
        get
        {
            Native.tenrill_devices(out nint names).Check();
            return Results.Texts(names);
        }
    }

    /// <summary>How many native objects are alive, for tests that look for leaks.</summary>
    public static long LiveObjects => (long)Native.tenrill_handle_count();

    private static Dictionary<string, string> Info
    {
        get
        {
            Native.tenrill_runtime_info(out nint info).Check();
            return Results.NamedTexts(info);
        }
    }

    /// <summary>
    /// Sets how it will be loaded, and throws once it has been. Native code does not see a variable
    /// that <see cref="Environment.SetEnvironmentVariable(string, string)"/> sets, so use this.
    /// </summary>
    /// <param name="library">libtensorflow, or a folder that holds it.</param>
    /// <param name="logLevel">How much it logs.</param>
    /// <param name="eager">The threads and devices of eager ops.</param>
    public static void Configure(string? library = null, TensorFlowLogLevel? logLevel = null, SessionOptions? eager = null)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_configure(arguments.Options([("library", library), ("log_level", (int?)logLevel), .. eager?.Values ?? []])).Check();
    }

    /// <summary>Loads a library of custom ops, and gives their names.</summary>
    public static IReadOnlyList<string> LoadOpLibrary(string path)
    {
        Native.tenrill_load_op_library(path, out nint names).Check();
        return Results.Texts(names);
    }
}
