using System.Reflection;
using static Tenrill.Ops;

namespace Tenrill.Tests;

public class OpsTests
{
    private readonly TensorMap inputs = TensorMap.LoadNpz(Support.Reference("inputs.npz"));
    private readonly TensorMap answers = TensorMap.LoadNpz(Support.Reference("answers.npz"));

    [Fact]
    public void EveryFunctionGivesNumPysAnswer()
    {
        Dictionary<string, Tensor> results = Calls(inputs["x"], inputs["y"], inputs["image"]);
        MethodInfo[] methods = typeof(Ops).GetMethods(BindingFlags.Public | BindingFlags.Static);
        foreach (MethodInfo method in methods.Where(each => !each.Name.StartsWith("Random") && each.Name != "SetSeed"))
        {
            Tensor x = Abs(inputs["x"]);
            object[] plain = method.GetParameters().Length == 1 ? [x] : [(Operand)x, (Operand)inputs["y"]];
            Tensor result = results.GetValueOrDefault(method.Name) ?? (Tensor)method.Invoke(null, plain)!;
            Support.AssertSame(answers[method.Name], result, what: method.Name);
        }
    }

    [Fact]
    public void RandomNumbersFollowTheSeedAndTheirDistributions()
    {
        SetSeed(1);
        float[] uniform = RandomUniform([4000], 2, 4).ToArray<float>();
        SetSeed(1);
        Assert.Equal(uniform, RandomUniform([4000], 2, 4).ToArray<float>());
        Assert.Equal(3, uniform.Average(), 0.05);
        double[] normal = RandomNormal([4000], 5, 2, DType.Float64).ToArray<double>();
        Assert.Equal(5, normal.Average(), 0.15);
        Assert.Equal(4, normal.Average(value => Math.Pow(value - 5, 2)), 0.4);
        Assert.Equal([3, 4], RandomIntegers([100], 3, 5).ToArray<int>().Distinct().Order());
    }

    [Fact]
    public void OperatorsTakeNumbersOnEitherSide()
    {
        var x = Tensor.From([-3, 4]);
        Assert.Equal([12, 11], ((2 * x) - x + 1 + (-x) + 10 + (x % 2)).ToArray<int>());
        Assert.Equal([-1.5, 2], (x / 2).ToArray<double>());
        Assert.Equal([true, false], ((x < 0) & (-3 <= x) & !(x > 0)).ToArray<bool>());
        Assert.Equal([false, true], ((x >= 4) | (x > (x + 0))).ToArray<bool>());
        Assert.Equal(0.1, (Tensor.Scalar(1.0) * 0.1).Item<double>());
        Assert.Throws<TenrillException>(() => x + 0.5);
    }

    [Fact]
    public void RangesAndIndicesMeanWhatTheyDoForArrays()
    {
        int[] values = [10, 11, 12, 13];
        var x = Tensor.From(values);
        Index[] ends = [.. Enumerable.Range(0, 5).SelectMany(i => new[] { i, ^i })];
        foreach (Index start in ends)
        {
            if (start.GetOffset(4) < 4) Assert.Equal(values[start], x[start].Item<int>());
            else Assert.ThrowsAny<Exception>(() => x[start]);
            foreach (Index end in ends.Where(end => end.GetOffset(4) >= start.GetOffset(4)))
            {
                Assert.Equal(values[start..end], x[start..end].ToArray<int>());
            }
        }
        Assert.Equal([13, 11], x[TensorIndex.Slice(step: -2)].ToArray<int>());
        Assert.Equal([12, 13], x[x > 11].ToArray<int>());
        Assert.Equal(new Shape(1, 4, 1), x["None", TensorIndex.Ellipsis, TensorIndex.NewAxis].Shape);
        Assert.Equal([10, 0, 0, 13], x.With([1..^1], 0).ToArray<int>());
    }

    [Fact]
    public void RawHasEveryPublicOp()
    {
        IEnumerable<string> methods = typeof(Raw).GetMethods().Select(method => method.Name);
        Assert.Empty(Raw.Names.Where(name => !name.StartsWith('_')).Except(methods));
        Assert.True(Raw.Names.Count > 1400);
    }

    [Fact]
    public void RawOpsTakeEveryKindOfAttributeAndSplitTheirLists()
    {
        var x = Tensor.From([3f, 1f, 2f]);
        Assert.Equal([0, 2], Raw.TopKV2(x, Tensor.Scalar(2)).Indices.ToArray<int>());
        Assert.Equal([3f, 3f, 2f], Raw.Cumsum(Raw.Relu(x - Tensor.From([3f, 0f, 0f])), Tensor.Scalar(0), reverse: true).ToArray<float>());
        Assert.Equal(-0.5f, Raw.LeakyRelu(Tensor.Scalar(-1f), alpha: 0.5f).Item<float>());
        Assert.Equal(["a+b"], Raw.StringJoin([Tensor.Scalar("a"), Tensor.Scalar("b")], "+").ToStrings());
        Assert.Equal(3, Raw.Unpack(x, 3).Length);
        Assert.Equal([3, 1, 2], Raw.Const(x, DType.Float32).ToArray<float>());
        Assert.Throws<TenrillException>(() => Raw.EnsureShape(x, [4]));
        Assert.Equal([2, 1, 2], Raw.Bucketize(x, [0, 2]).ToArray<int>());
        var none = Tensor.From(Array.Empty<string>());
        var parsed = Raw.ParseExampleV2(
            Tensor.Scalar(""), none, Tensor.From(["a", "b"]), Tensor.From(["c"]), none, [Tensor.Scalar(7f)], 2, [DType.Int64, DType.String], [], [], [[]]);
        Assert.Equal([DType.Int64, DType.String], parsed.SparseValues.Select(each => each.DType));
        Assert.Equal(7, Assert.Single(parsed.DenseValues).Item<float>());
        Assert.Null(Raw.NoOp());
        Assert.Contains("colour", Assert.Throws<TenrillException>(() => Raw.Run("Relu", [x], ("colour", 1))).Message);
    }

    private Dictionary<string, Tensor> Calls(Tensor x, Tensor y, Tensor image) => new()
    {
        ["Sum"] = Sum(x, 1, true),
        ["Prod"] = Prod(x, 1, true),
        ["Mean"] = Mean(x, 1, true),
        ["Max"] = Max(x, 1, true),
        ["Min"] = Min(x, 1, true),
        ["Median"] = Median(x, 1, true),
        ["ArgMax"] = ArgMax(x, 1, true),
        ["ArgMin"] = ArgMin(x, 1, true),
        ["All"] = All(x > -0.5, 0),
        ["Any"] = Any(x > 0.5, [0, 1]),
        ["LogSumExp"] = LogSumExp(x),
        ["Var"] = Var(x, 0, ddof: 1),
        ["Std"] = Std(x),
        ["CumSum"] = CumSum(x, 1),
        ["Softmax"] = Softmax(x, 0),
        ["LogSoftmax"] = LogSoftmax(x),
        ["Sort"] = Sort(x, descending: true),
        ["ArgSort"] = ArgSort(x, 0),
        ["TopK"] = TopK(x, 2, 0).Values,
        ["Unique"] = Unique(Sign(x)),
        ["ArgWhere"] = ArgWhere(x > 0),
        ["Gather"] = Gather(x, Tensor.From([2, 0]), 1),
        ["TakeAlongAxis"] = TakeAlongAxis(x, answers["ArgSort"], 0),
        ["LogicalAnd"] = LogicalAnd(x > 0, y > 0),
        ["LogicalOr"] = LogicalOr(x > 0, y > 0),
        ["LogicalXor"] = LogicalXor(x > 0, y > 0),
        ["LogicalNot"] = LogicalNot(x > 0),
        ["Relu"] = Relu(x),
        ["LeakyRelu"] = LeakyRelu(x, 0.3),
        ["Gelu"] = Gelu(x, approximate: true),
        ["StopGradient"] = StopGradient(x),
        ["Round"] = Round(x, 1),
        ["Clip"] = Clip(x, 0, 0.5),
        ["Where"] = Where(x > 0, 1, 0.5f),
        ["IsClose"] = IsClose(x, y, 0.1, 0.5),
        ["AllClose"] = AllClose(x, y, atol: 2),
        ["Cast"] = Cast(x * 9, DType.Int16),
        ["ShapeOf"] = ShapeOf(x),
        ["Reshape"] = Reshape(Reshape(x, Tensor.From([12])), [2, -1]),
        ["Flatten"] = Flatten(x),
        ["Squeeze"] = Squeeze(image),
        ["ExpandDims"] = ExpandDims(x, [0, 2]),
        ["BroadcastTo"] = BroadcastTo(x, [2, 3, 4]),
        ["Transpose"] = Transpose(image, [3, 0, 1, 2]),
        ["SwapAxes"] = SwapAxes(image, 1, 3),
        ["MoveAxis"] = MoveAxis(image, 1, 3),
        ["Flip"] = Flip(x, 1),
        ["Concat"] = Concat([x, y], 1),
        ["Stack"] = Stack([x, y], 1),
        ["Unstack"] = Unstack(x, 1)[2],
        ["Split"] = Split(x, 2, 1)[1],
        ["Tile"] = Tile(x, [2, 1]),
        ["Repeat"] = Repeat(x, 2, 1),
        ["Pad"] = Pad(x, [(1, 0), (0, 2)], 7),
        ["Zeros"] = Zeros([2, 1], DType.Int64),
        ["Ones"] = Ones([2]),
        ["Full"] = Full([2], 3),
        ["ZerosLike"] = ZerosLike(x),
        ["OnesLike"] = OnesLike(x, DType.UInt8),
        ["Arange"] = Arange(1, 3, 0.5),
        ["Linspace"] = Linspace(0, 1, 5),
        ["Eye"] = Eye(2, 3),
        ["OneHot"] = OneHot(Tensor.From([2, 0]), 3),
        ["MatMul"] = MatMul(x, y, transposeA: true),
        ["Dot"] = Dot(x, y[0]),
        ["Outer"] = Outer(x[0], y[1]),
        ["Einsum"] = Einsum("ij,kj->ik", x, y),
        ["Conv2D"] = Conv2D(image, inputs["filter"], 2, "same"),
        ["MaxPool2D"] = MaxPool2D(image, 2),
        ["AvgPool2D"] = AvgPool2D(image, 2, 1, "same"),
        ["Resize"] = Resize(image, 3, 5, "bicubic"),
        ["DecodeImage"] = DecodeImage(File.ReadAllBytes(Support.Reference("image.png"))),
    };

    [Fact]
    public void WholeNumbersOfEveryTypeStayExact()
    {
        Tensor zero = Tensor.Scalar(0UL);
        foreach (ulong number in (ulong[])[(1UL << 53) + 1, ulong.MaxValue]) Assert.Equal(number, Ops.Maximum(zero, number).Item<ulong>());
        Assert.Equal(15, (Tensor.Scalar(0) + (byte)1 + (ushort)2 + 3u + (short)4 + (sbyte)5).Item<int>());
        Assert.Equal([-2, -1], Ops.Arange(-2, 0).ToArray<int>());
    }
}
