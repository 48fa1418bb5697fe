// What C# adds to a model call, and what sharing a frame costs. `make bench` runs it.
//
// usage: Tenrill.Benchmarks DEMO_MODEL THIRD_PARTY_MODELS

using System.Diagnostics;
using System.Runtime.InteropServices;
using Tenrill;

var random = new Random(0);

Console.WriteLine($"\n{"A model call, in µs",-20}{"C#",10}{"C++",10}{"more",10}{"ratio",10}");
string demoInputs = Path.GetTempFileName();
TensorMap.SaveNpz(demoInputs, [new("image", Ops.Zeros([1, 28, 28]))]);
CompareCalls("demo", args[0], demoInputs);
File.Delete(demoInputs);
foreach (string folder in Directory.Exists(args[1]) ? Directory.GetDirectories(args[1]).Order().ToArray() : [])
{
    string inputs = Path.Combine(folder, "cases/serving_default.in.npz");
    if (File.Exists(inputs)) CompareCalls(Path.GetFileName(folder), Path.Combine(folder, "model"), inputs);
}

Console.WriteLine($"\n{"Sharing, in µs",-20}{"1080p",10}{"1 value",10}{"more",10}{"ratio",10}");
AlignedArray<float> frame = new(1080 * 1920 * 3), value = new(1);
Report("share and dispose", Rounds(Repeated(ShareFrame), Repeated(() => Tensor.Share(value, [1, 1, 1]).Dispose()), 400));
long before = GC.GetAllocatedBytesForCurrentThread();
ShareFrame();
Console.WriteLine($"A frame allocates {GC.GetAllocatedBytesForCurrentThread() - before} managed bytes.");

void ShareFrame() => Tensor.Share(frame, [1080, 1920, 3]).Dispose();

void CompareCalls(string name, string folder, string file)
{
    using var arrays = TensorMap.LoadNpz(file);
    (string, Tensor)[] inputs = [.. arrays.Select(pair => (pair.Key, pair.Value))];
    List<(double, double)> rounds = [];
    // Two sessions of one model differ by a few percent, so several pairs take part, loaded in either order.
    for (int pair = 0; pair < 8; pair++)
    {
        nint caller = pair % 2 == 0 ? Cpp.Load(folder, file) : 0;
        using var model = Model.Load(folder);
        if (caller == 0) caller = Cpp.Load(folder, file);
        rounds.AddRange(Rounds(Repeated(() => model.Call(inputs).Dispose()), calls => Cpp.Run(caller, calls), 30));
        Cpp.Free(caller);
    }
    Report(name, rounds);
}

// Rounds of about 5 ms, back to back and in random order, each after a call that is not timed.
IEnumerable<(double, double)> Rounds(Action<int> subject, Action<int> baseline, int count)
{
    static double Time(Action<int> work, int calls)
    {
        work(1);
        long start = Stopwatch.GetTimestamp();
        work(calls);
        return Stopwatch.GetElapsedTime(start).TotalMicroseconds / calls;
    }
    int calls = (int)Math.Ceiling(5000 / Math.Min(Time(baseline, 3), Time(baseline, 3)));
    Time(subject, calls);
    for (int round = 0; round < count; round++)
    {
        bool isFirst = random.Next(2) == 0;
        (double first, double second) = (Time(isFirst ? subject : baseline, calls), Time(isFirst ? baseline : subject, calls));
        yield return isFirst ? (first, second) : (second, first);
    }
}

static Action<int> Repeated(Action work) => calls =>
{
    for (int i = 0; i < calls; i++) work();
};

static void Report(string name, IEnumerable<(double Subject, double Baseline)> rounds)
{
    (double Subject, double Baseline)[] all = [.. rounds];
    double Median(Func<(double Subject, double Baseline), double> of) => all.Select(of).Order().ElementAt(all.Length / 2);
    Console.WriteLine(
        $"{name,-20}{Median(r => r.Subject),10:F2}{Median(r => r.Baseline),10:F2}" +
        $"{Median(r => r.Subject - r.Baseline),10:F2}{Median(r => r.Subject / r.Baseline),10:F3}");
}

internal static partial class Cpp
{
    [LibraryImport("cpp_caller", EntryPoint = "load_caller", StringMarshalling = StringMarshalling.Utf8)]
    public static partial nint Load(string folder, string inputs);

    [LibraryImport("cpp_caller", EntryPoint = "run_caller")]
    public static partial void Run(nint caller, int calls);

    [LibraryImport("cpp_caller", EntryPoint = "free_caller")]
    public static partial void Free(nint caller);
}
