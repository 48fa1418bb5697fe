namespace Tenrill.Tests;

public class GraphTests
{
    [Fact]
    public void AGraphIsBuiltRunAndDifferentiated()
    {
        using var graph = new Graph();
        Tensor x = graph.Placeholder(DType.Float32, [-1], "x");
        Variable w;
        Tensor y;
        Operation doubling;
        using (graph.Build())
        using (OpScope.Name("line"))
        {
            w = new(Tensor.Scalar(3f));
            y = Ops.Sum(w * x);
            doubling = Raw.AssignVariableOp(w.GetResource(), w * 2)!;
        }
        Tensor?[] slopes = Graph.Gradients([y], [w, graph.Placeholder(DType.Float32)]);
        Assert.Null(slopes[1]);
        Assert.Equal((true, "[?]"), (x.IsSymbolic, x.Shape.ToString()));
        Assert.StartsWith("line/", y.GetProducer().Operation.Name);

        using var session = new Session(graph);
        session.Run([], targets: [w.GetInitializer()]);
        session.Run([], targets: [doubling]);
        Assert.Equal(18, session.Run(y, ("x", Tensor.From([1f, 2f]))).Item<float>());
        Assert.Equal([18, 3], session.Run([y, slopes[0]!], [(x, Tensor.From([1f, 2f]))]).Select(each => each.Item<float>()));
        Assert.Throws<TenrillException>(() => session.Run(y, (new Graph().Placeholder(DType.Float32, name: "x"), Tensor.From([1f]))));
    }

    [Fact]
    public void OperationsTellTheirPartsAndSurviveAGraphDef()
    {
        using var first = new Graph();
        Tensor image = first.Constant(Ops.Ones([1, 2, 2, 1]), "image");
        Operation wait = first.Add("NoOp", [], name: "wait");
        using (first.Build())
        using (OpScope.After(wait))
        using (OpScope.Device("cpu"))
        {
            first.Add("MaxPool", [image], [("ksize", new[] { 1, 2, 2, 1 }), ("strides", new[] { 1, 1, 1, 1 }), ("padding", "VALID")], "pool");
            first.Add("LeakyRelu", [first.Placeholder(DType.Float32, [-1, 2], "x")], [("alpha", 0.25)], "leak");
        }

        using var graph = new Graph();
        graph.Import(first.ToGraphDef(), "in", new Dictionary<string, Tensor> { ["image"] = graph.Constant(Ops.Full([1, 2, 2, 1], 5.0), "five") });
        Operation pool = graph.GetOperation("in/pool");
        Assert.Equal(("MaxPool", "/device:CPU:0"), (pool.Type, pool.Device));
        Assert.Equal("five", Assert.Single(pool.GetInputs()).GetProducer().Operation.Name);
        Assert.Equal("in/wait", Assert.Single(pool.GetControlInputs()).Name);
        Assert.Contains("padding", pool.GetAttributeNames());
        Assert.Equal<object>(["VALID", DType.Float32, new object[] { 1L, 2L, 2L, 1L }], [pool.GetAttribute("padding"), pool.GetAttribute("T"), pool.GetAttribute("ksize")]);
        Assert.Equal(0.25f, graph.GetOperation("in/leak").GetAttribute("alpha"));
        Assert.Equal(new Shape(-1, 2), (Shape)graph.GetOperation("in/x").GetAttribute("shape"));
        Assert.Equal([5, 5, 5, 5], ((Tensor)graph.GetOperations()[0].GetAttribute("value")).ToArray<float>());
        Assert.Equal([5, 5], new Session(graph).Run([graph.GetTensor("in/pool:0"), pool.GetOutputs()[0]]).Select(each => each.Item<float>()));
    }

    [Fact]
    public void AFunctionIsCalledAndPassedToAnOp()
    {
        static Function Of(string name, Func<Tensor, Tensor> body)
        {
            using var graph = new Graph();
            using OpScope scope = graph.Build();
            Tensor x = graph.Placeholder(DType.Int32, []);
            return Function.FromGraph(name, [x], [body(x)]);
        }
        var twice = Function.FromFunctionDef(Of("twice", x => x * 2).ToFunctionDef());
        Assert.Equal(("twice", 6), (twice.Name, twice.Call(Tensor.Scalar(3))[0].Item<int>()));
        Assert.Equal(128, Raw.While([Tensor.Scalar(1)], Of("is_small", x => x < 100), twice)[0].Item<int>());
    }

    [Fact]
    public void AJitTracesOnceAndSeesItsVariables()
    {
        using var calls = new Variable(Tensor.Scalar(0f), trainable: false, "calls");
        using var jit = new Jit(
            x =>
            {
                calls.AssignAdd(1);
                return [x[0] * calls];
            },
            new() { InputSignature = [(DType.Float32, [-1])] });
        Assert.Equal([2], jit.Call(Tensor.From([2f]))[0].ToArray<float>());
        Assert.Equal([2, 4], jit.Call(Tensor.From([1f, 2f]))[0].ToArray<float>());
        Assert.Equal((1, "calls", false), (jit.TraceCount, calls.Name, calls.IsTrainable));
    }

    [Fact]
    public void AnExceptionInAJitComesOutAsItIs()
    {
        using var inner = new Jit(_ => throw new FormatException("mine"));
        using var outer = new Jit(x => inner.Call(x));
        Assert.Equal("mine", Assert.Throws<FormatException>(() => outer.Call(Tensor.Scalar(1))).Message);
        Assert.Throws<TenrillException>(() => Tensor.Scalar(1) + 0.5);
        Assert.False((Tensor.Scalar(1) + 1).IsSymbolic);
    }

    [Fact]
    public void AJitThatRefersToItselfIsCollected()
    {
        WeakReference weak = Support.Apart(() =>
        {
            Jit? jit = null;
            jit = new(x => jit is null ? [] : x);
            return new WeakReference(jit);
        });
        Support.Collect();
        Assert.False(weak.IsAlive);
    }

    [Fact]
    public void TapesGiveDerivativesOfAnyOrder()
    {
        using var w = new Variable(Tensor.Scalar(3.0));
        var x = Tensor.Scalar(2.0);
        using var outer = new GradientTape();
        using var inner = new GradientTape(persistent: true);
        inner.Watch(x);
        Tensor y = w * w * w * x;
        inner.Stop();
        Tensor?[] slopes = inner.Gradient(y, [w, x, new Variable(x)]);
        Assert.Equal([54, 27, null], slopes.Select(each => each?.Item<double>()));
        Assert.Equal(36, outer.Gradient(slopes[0]!, w)!.Item<double>());
        Assert.Equal(270, inner.Gradient(y, [x], Tensor.Scalar(10.0))[0]!.Item<double>());
        w.AssignSub(x);
        Assert.Equal(1, w.Read().Item<double>());
        w.Assign(7);
        Assert.Equal(7, w.Read().Item<double>());
    }
}
