using System.Runtime.CompilerServices;

namespace Tenrill;

public static partial class Ops
{
    /// <summary>Zeros.</summary>
    public static Tensor Zeros(Shape shape, DType dtype = DType.Float32) => Apply("zeros", [shape], ("dtype", dtype));

    /// <summary>Ones.</summary>
    public static Tensor Ones(Shape shape, DType dtype = DType.Float32) => Apply("ones", [shape], ("dtype", dtype));

    /// <summary>One value everywhere.</summary>
    public static Tensor Full(Shape shape, Operand value, DType? dtype = null) =>
        Apply("full", [shape, value], ("dtype", dtype));

    /// <summary>Zeros in the shape of a tensor.</summary>
    public static Tensor ZerosLike(TensorLike x, DType? dtype = null) => Apply("zeros_like", [x], ("dtype", dtype));

    /// <summary>Ones in the shape of a tensor.</summary>
    public static Tensor OnesLike(TensorLike x, DType? dtype = null) => Apply("ones_like", [x], ("dtype", dtype));

    /// <summary>The numbers from 0 to before <paramref name="stop"/>.</summary>
    public static Tensor Arange(Operand stop, DType? dtype = null) => Arange(0, stop, 1, dtype);

    /// <summary>The numbers from <paramref name="start"/> to before <paramref name="stop"/>.</summary>
    [OverloadResolutionPriority(1)] // or a stop of 0 would be taken for a dtype
    public static Tensor Arange(Operand start, Operand stop, Operand? step = null, DType? dtype = null) =>
        Apply("arange", [start, stop, step ?? 1], ("dtype", dtype));

    /// <summary>Evenly spaced numbers, both ends included.</summary>
    public static Tensor Linspace(Operand start, Operand stop, long count, DType? dtype = null) =>
        Apply("linspace", [start, stop, count], ("dtype", dtype));

    /// <summary>A matrix with ones on its diagonal.</summary>
    public static Tensor Eye(long rows, long? columns = null, DType dtype = DType.Float32) =>
        Apply("eye", [rows], ("columns", columns), ("dtype", dtype));

    /// <summary>For each index, a vector with a 1 at that place.</summary>
    public static Tensor OneHot(TensorLike indices, long depth, DType dtype = DType.Float32) =>
        Apply("one_hot", [indices, depth], ("dtype", dtype));

    /// <summary>Random numbers from <paramref name="minval"/> to before <paramref name="maxval"/>.</summary>
    public static Tensor RandomUniform(Shape shape, double minval = 0, double maxval = 1, DType dtype = DType.Float32) =>
        Apply("random::uniform", [shape], ("minval", minval), ("maxval", maxval), ("dtype", dtype));

    /// <summary>Random numbers of a normal distribution.</summary>
    public static Tensor RandomNormal(Shape shape, double mean = 0, double stddev = 1, DType dtype = DType.Float32) =>
        Apply("random::normal", [shape], ("mean", mean), ("stddev", stddev), ("dtype", dtype));

    /// <summary>Random whole numbers from <paramref name="low"/> to before <paramref name="high"/>.</summary>
    public static Tensor RandomIntegers(Shape shape, long low, long high, DType dtype = DType.Int32) =>
        Apply("random::randint", [shape, low, high], ("dtype", dtype));

    /// <summary>Restarts the process's stream of random numbers.</summary>
    public static void SetSeed(long seed) => Interop.Native.tenrill_set_seed(seed).Check();
}
