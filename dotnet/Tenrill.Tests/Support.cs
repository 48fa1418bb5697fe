using System.Runtime.CompilerServices;

// Some tests count the process's native objects, or change its folder.
[assembly: CollectionBehavior(DisableTestParallelization = true)]

namespace Tenrill.Tests;

internal static class Support
{
    public static string SharedModels => Environment.GetEnvironmentVariable("TEST_SHARED_MODELS") ?? "";

    public static string Source(string name) => Path.Combine(Variable("TEST_SOURCE"), name);

    public static string Reference(string name) => Path.Combine(Variable("TEST_REFERENCE"), name);

    public static void AssertSame(Tensor expected, Tensor actual, double tolerance = 1e-5, string what = "")
    {
        Assert.Equal((what, expected.DType, expected.Shape), (what, actual.DType, actual.Shape));
        if (expected.DType == DType.Float32)
        {
            Assert.All(expected.ToArray<float>().Zip(actual.ToArray<float>()), pair =>
                Assert.True(Math.Abs(pair.First - pair.Second) <= tolerance * (1 + Math.Abs(pair.First)), $"{what}: {pair}"));
        }
        else if (expected.DType == DType.String)
        {
            Assert.Equal(expected.ToByteStrings(), actual.ToByteStrings());
        }
        else
        {
            Assert.True(expected.ToBytes().SequenceEqual(actual.ToBytes()), $"{what}: {actual}, not {expected}");
        }
    }

    public static void Collect()
    {
        for (int round = 0; round < 2; round++)
        {
            GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
            GC.WaitForPendingFinalizers();
        }
    }

    /// <summary>So that nothing of the work stays on the caller's stack.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static T Apart<T>(Func<T> work) => work();

    private static string Variable(string name) =>
        Environment.GetEnvironmentVariable(name) ?? throw new InvalidOperationException($"{name} is not set. Run `make test`.");
}

internal sealed class SharedModelsFactAttribute : FactAttribute
{
    public SharedModelsFactAttribute() => Skip = Directory.Exists(Support.SharedModels) ? null : "There are no third-party models.";
}

/// <summary>Runs each test in a folder that has the examples and a Keras model of four inputs and outputs.</summary>
public abstract class InScratchFolder : IDisposable
{
    private readonly string before = Environment.CurrentDirectory;
    private readonly string folder = Directory.CreateTempSubdirectory("tenrill-").FullName;

    protected InScratchFolder()
    {
        Environment.CurrentDirectory = folder;
        Directory.CreateSymbolicLink("examples", Support.Source("examples"));
        File.Copy(Support.Reference("model.keras"), "model.keras");
    }

    public void Dispose()
    {
        Environment.CurrentDirectory = before;
        Directory.Delete(folder, recursive: true);
    }
}
