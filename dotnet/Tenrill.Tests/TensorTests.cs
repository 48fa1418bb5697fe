using System.Numerics;

namespace Tenrill.Tests;

public class TensorTests
{
    [Fact]
    public void EveryElementTypeKeepsItsValues()
    {
        static void Check<T>(DType dtype, params T[] values)
            where T : unmanaged
        {
            using var x = Tensor.From<T>(values);
            Assert.Equal((dtype, new Shape(values.Length)), (x.DType, x.Shape));
            Assert.Equal(values, x.ToArray<T>());
        }
        Check(DType.Float32, 1.5f, float.NaN);
        Check(DType.Float64, 0.1);
        Check(DType.Float16, Half.MaxValue);
        Check(DType.Int8, sbyte.MinValue);
        Check(DType.Int16, short.MinValue);
        Check(DType.Int32, int.MinValue);
        Check(DType.Int64, long.MinValue);
        Check(DType.UInt8, byte.MaxValue);
        Check(DType.UInt16, ushort.MaxValue);
        Check(DType.UInt32, uint.MaxValue);
        Check(DType.UInt64, ulong.MaxValue);
        Check(DType.Bool, true, false);
        Check(DType.Complex128, new Complex(1, -2));
        Check<float>(DType.Float32);
        Assert.Equal(1f, Ops.Cast(Tensor.FromBytes(DType.BFloat16, [0x80, 0x3F], []), DType.Float32).Item<float>());
    }

    [Fact]
    public void ArraysOfAnyRankAreCopied()
    {
        var values = new[,] { { 1, 2, 3 }, { 4, 5, 6 } };
        using var x = Tensor.From(values);
        values[1, 0] = 0;
        Assert.Equal([2, 3], x.Shape.ToArray());
        Assert.Equal("[[1 2 3]\n [4 5 6]]", x.ToString());
        Assert.Equal((6, "/device:CPU:0", false), (x.Length, x.Device, x.IsShared));
        Assert.Equal(["a", "b"], Tensor.From(new[,] { { "a" }, { "b" } }).ToStrings());
    }

    [Fact]
    public void TextStaysText()
    {
        string[] texts = ["straße", "", "a\0b", "😀", new('x', 9000)];
        Assert.Equal(texts, Tensor.From(texts).ToStrings());
        using var bytes = Tensor.FromByteStrings([[0xFF, 0]], [1]);
        Assert.Equal([0xFF, 0], bytes.ToByteStrings()[0]);
        Assert.Contains("ToByteStrings", Assert.Throws<InvalidOperationException>(bytes.ToStrings).Message);
        Assert.ThrowsAny<ArgumentException>(() => Tensor.Scalar("\uD800"));
        Assert.Throws<ArgumentException>(() => Model.Load(Support.Source("examples/demo/model\0.bak")));
    }

    [Fact]
    public void MistakesAreExceptions()
    {
        using var x = Tensor.From([1f, 2f]);
        var error = Assert.Throws<TenrillException>(x.ToArray<int>);
        Assert.Equal((ErrorCode.InvalidArgument, "the tensor is float32[2]; expected int32"), (error.Code, error.Message));
        Assert.Throws<InvalidOperationException>(() => x.Item<float>());
        Assert.Contains("float32[3]", Assert.Throws<TenrillException>(() => Tensor.From([1f], [3])).Message);
        Assert.Throws<ArgumentException>(() => Tensor.From([1m]));
        Assert.Throws<ArgumentException>(() => Tensor.From(new[] { new[] { 1 } }));
        Assert.Throws<ArgumentNullException>(() => Tensor.From(["a", null!]));
        Assert.Throws<ArgumentNullException>(() => Ops.Exp(null!));
    }

    [Fact]
    public void ADisposedOneThrows()
    {
        var x = Tensor.From([1f]);
        using Tensor second = x.Retain();
        x.Dispose();
        x.Dispose();
        Assert.All<Func<object>>(
            [() => x.Shape, x.ToArray<float>, x.Lease<float>, () => x + 1, () => x[0], x.Retain, () => new Variable(x)],
            use => Assert.Throws<ObjectDisposedException>(use));
        Assert.Equal(1, second.Item<float>());
    }

    [Fact]
    public async Task AScopeDisposesWhatItDoesNotKeep()
    {
        using var before = Tensor.Scalar(1f);
        Tensor kept, dropped, late;
        using (new DisposeScope())
        {
            using (var inner = new DisposeScope())
            {
                dropped = before + 1;
                kept = inner.Keep(dropped * 2);
                await Task.Yield();
                late = kept + 1;
            }
            Assert.Equal((true, true, 4), (dropped.IsDisposed, late.IsDisposed, kept.Item<float>()));
        }
        Assert.Equal((true, false), (kept.IsDisposed, before.IsDisposed));
    }

    [Fact]
    public void TheCollectorKnowsOfNativeMemory()
    {
        Support.Collect();
        long before = TensorFlowRuntime.LiveObjects;
        var bytes = new byte[16 << 20];
        for (int i = 0; i < 40; i++) Tensor.From(bytes);
        GC.WaitForPendingFinalizers();
        Assert.InRange(TensorFlowRuntime.LiveObjects - before, 0, 35);
    }

    [Fact]
    public void ATensorIsDisposedAtOnceAlsoWhileItIsRead()
    {
        var x = Tensor.From([1f, 2f]);
        x.Read<float>(values =>
        {
            x.Dispose();
            Assert.Throws<ObjectDisposedException>(() => x + 1);
            Assert.Equal(2, values[1]);
        });
    }

    [Fact]
    public void ANullArgumentIsNamed()
    {
        int releases = 0;
        Assert.Throws<ArgumentNullException>("memory", () => Tensor.Share((AlignedArray<float>)null!, [1], () => releases++));
        Assert.Equal(1, releases);
        Assert.Throws<ArgumentNullException>("graph", () => new Session(null!));
    }
}
