namespace Tenrill.Tests;

public class ModelTests : InScratchFolder
{
    private readonly TensorMap samples = TensorMap.LoadNpz(Support.Source("examples/demo/samples.npz"));

    [SharedModelsFact]
    public void ThirdPartyModelsGivePythonsAnswers()
    {
        string[] cases = Directory.GetFiles(Support.SharedModels, "*.in.npz", SearchOption.AllDirectories);
        Assert.True(cases.Length >= 8);
        foreach (string file in cases)
        {
            using var scope = new DisposeScope();
            using var model = Model.Load(Path.GetFullPath("../../model", file));
            string signature = Path.GetFileName(file).Replace(".in.npz", "").Replace('+', '/');
            TensorMap outputs = model.GetSignature(signature).Call(TensorMap.LoadNpz(file));
            var expected = TensorMap.LoadNpz(file.Replace(".in.npz", ".out.npz"));
            Assert.Equal(expected.Keys.Order(), outputs.Keys.Order());
            foreach ((string name, Tensor answer) in expected) Support.AssertSame(answer, outputs[name], 1e-4, file);
        }
    }

    [SharedModelsFact]
    public void ThirdPartyGraphsRun()
    {
        using var dense = Model.FromBytes(File.ReadAllBytes(Path.Combine(Support.SharedModels, "graphs/frozen-dense.pb")));
        Assert.Equal(0.56563216, dense.Call(Ops.Ones([1, 5])).Only.Item<float>(), 1e-6);
        using var old = Model.Load(Path.Combine(Support.SharedModels, "graphs/multiply-2016.pb"));
        old.Run([], targets: ["i"]);
        Assert.Equal(81, Ops.Cast(old.Run(["output:0"])["output:0"][^1], DType.Int32).Item<int>());
    }

    [Fact]
    public void OpsThatReadFilesAreRefusedOnRequest()
    {
        using var graph = new Graph();
        graph.Add("ReadFile", [graph.Placeholder(DType.String, [], "path")], name: "read");
        using var trusted = Model.FromBytes(graph.ToGraphDef());
        Assert.Contains("ReadFile", Assert.Throws<TenrillException>(() => Model.FromBytes(graph.ToGraphDef(), new() { RefuseIO = true })).Message);
    }

    [Fact]
    public void ASignatureSaysWhatItTakes()
    {
        var model = Model.Load("examples/demo/model", new() { Session = new() { IntraOpThreads = 1, Timeout = TimeSpan.FromMinutes(1) } });
        model.Warmup();
        Signature serve = model.DefaultSignature;
        Assert.Same(serve, model.Signatures["serving_default"]);
        Assert.Equal(new TensorInfo { Name = "image", DType = DType.Float32, Shape = [-1, 28, 28] }, Assert.Single(serve.Inputs));
        Assert.Contains("float32[?,28,28]", Assert.Throws<TenrillException>(() => model.Call(Ops.Ones([2]))).Message);
        Assert.Contains("\"serving_default\"", Assert.Throws<TenrillException>(() => model.GetSignature("other")).Message);
        Assert.Throws<ArgumentNullException>(() => model.Call(("image", null!)));

        using TensorMap outputs = model.Call(("image", samples["image"]));
        model.Dispose();
        Assert.Throws<ObjectDisposedException>(() => serve.Call(samples["image"]));
        Assert.Contains("\"probabilities\"", Assert.Throws<KeyNotFoundException>(() => outputs["scores"]).Message);
        TensorMap.SaveNpz("out.npz", outputs);
        Support.AssertSame(samples["expected"], TensorMap.LoadNpz("out.npz")["probabilities"]);
    }

    [Fact]
    public async Task AsyncCallsKeepTheirInputs()
    {
        using var model = Model.Load("examples/demo/model");
        TensorMap[] all = await Task.WhenAll(Enumerable.Range(0, 64).Select(i =>
        {
            using Tensor image = samples["image"] + 0;
            return i % 2 == 0 ? model.CallAsync(image) : model.CallAsync(new Dictionary<string, Tensor> { ["image"] = image });
        }));
        Assert.All(all, outputs => Support.AssertSame(samples["expected"], outputs.Only));
        await Assert.ThrowsAnyAsync<OperationCanceledException>(() => model.CallAsync(samples["image"], new CancellationToken(true)));
    }

    [Fact]
    public async Task NoScopeDisposesTheOutputsOfAnAsyncCall()
    {
        using var model = Model.Load("examples/demo/model");
        TensorMap later, kept;
        Tensor other;
        using (var scope = new DisposeScope())
        {
            later = await model.CallAsync(samples["image"]);
            kept = scope.Keep(model.Call(samples["image"]));
            other = samples["image"] + 0;
        }
        Assert.Equal([false, false, true], [later.Only.IsDisposed, kept.Only.IsDisposed, other.IsDisposed]);
        Assert.False(model.DefaultSignature.Inputs[0].IsCopied);
    }

    [Fact]
    public void TheRuntimeIsConfiguredOnlyBeforeItLoads()
    {
        Assert.StartsWith("2.", TensorFlowRuntime.Version);
        Assert.True(File.Exists(TensorFlowRuntime.Path));
        Assert.Contains("/device:CPU:0", TensorFlowRuntime.Devices);
        Assert.Equal(typeof(Model).Assembly.GetName().Version!.ToString(3), TensorFlowRuntime.TenrillVersion);
        var error = Assert.Throws<TenrillException>(() => TensorFlowRuntime.Configure(logLevel: TensorFlowLogLevel.Info, eager: new() { CpuDevices = 2 }));
        Assert.Equal(ErrorCode.FailedPrecondition, error.Code);
        Assert.Contains("absent.so", Assert.Throws<TenrillException>(() => TensorFlowRuntime.LoadOpLibrary("absent.so")).Message);
    }
}
