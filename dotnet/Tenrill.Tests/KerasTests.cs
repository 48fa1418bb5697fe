namespace Tenrill.Tests;

public class KerasTests : InScratchFolder
{
    private readonly TensorMap keras = TensorMap.LoadNpz(Support.Reference("training.npz"));
    private readonly Tensor x = TensorMap.LoadNpz(Support.Reference("inputs.npz"))["x"];
    private readonly Tensor y = TensorMap.LoadNpz(Support.Reference("inputs.npz"))["y"];

    [Fact]
    public void ItTrainsAsKerasDoesAndSavesEachWay()
    {
        using var model = KerasModel.Load("model.keras");
        Support.AssertSame(keras["before"], model.Predict(x));
        var history = model.Fit(x, y, new() { Epochs = 3, BatchSize = 2, Shuffle = false, ValidationData = ([y], [x]) });
        foreach (string name in new[] { "loss", "mae", "val_loss", "val_mae" })
        {
            Assert.Equal(keras[name].ToArray<double>(), history.Select(epoch => epoch.Logs[name]), (a, b) => Math.Abs(a - b) < 1e-5);
        }
        Assert.Equal(keras["val_mae"].ToArray<double>()[2], model.Evaluate(y, x)["mae"], 1e-5);

        model.Save("trained.keras");
        model.SaveWeights("trained.weights.h5");
        model.Export("exported");
        using var again = KerasModel.Load("model.keras", compile: false);
        again.LoadWeights("trained.weights.h5");
        Support.AssertSame(keras["after"], again.Predict([x])["out"]);
        Support.AssertSame(keras["after"], KerasModel.Load("trained.keras").Predict(x));
        Support.AssertSame(keras["after"], Model.Load("exported").Call(("in", x))["out"]);
    }

    [Fact]
    public void AFrozenLayerStays()
    {
        using var model = KerasModel.Load("model.keras", compile: false);
        Assert.Contains("hidden", model.Summary());
        Assert.Contains("not compiled", Assert.Throws<TenrillException>(() => model.Fit(x, y)).Message);
        float[][] Weights() => [.. model.GetVariables().Select(weight => weight.Read().ToArray<float>())];
        float[][] before = Weights();
        model.SetTrainable(false, "hidden");
        model.Compile("sgd", "mse", learningRate: 0.5);
        model.Fit(x, y);
        Assert.Equal(before[0], Weights()[0]);
        // The mean squared error's slope by a bias is twice the mean error, over the 4 outputs.
        Support.AssertSame(Ops.Mean(y - keras["before"], 0) / 4, model.GetVariables()[3].Read());
    }

    [Fact]
    public void ACallbackCanStopPredictOrThrow()
    {
        using var model = KerasModel.Load("model.keras");
        Assert.Equal(2, model.Fit(x, y, new() { Epochs = 9, StopWhen = epoch => model.Predict(x).Length > 0 && epoch.Epoch == 1 }).Count);
        Assert.Throws<FormatException>(() => model.Fit(x, y, new() { OnEpochEnd = _ => throw new FormatException() }));
        Assert.Single(model.Fit(x, y));
    }
}
