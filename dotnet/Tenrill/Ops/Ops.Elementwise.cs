namespace Tenrill;

public static partial class Ops
{
    /// <summary>The sums.</summary>
    public static Tensor Add(Operand a, Operand b) => Apply("add", [a, b]);

    /// <summary>The differences.</summary>
    public static Tensor Subtract(Operand a, Operand b) => Apply("subtract", [a, b]);

    /// <summary>The products of the elements.</summary>
    public static Tensor Multiply(Operand a, Operand b) => Apply("multiply", [a, b]);

    /// <summary>The quotients, which are floats for integers too.</summary>
    public static Tensor Divide(Operand a, Operand b) => Apply("divide", [a, b]);

    /// <summary>The quotients, rounded down.</summary>
    public static Tensor FloorDivide(Operand a, Operand b) => Apply("floor_divide", [a, b]);

    /// <summary>The remainders, with the sign of the divisor.</summary>
    public static Tensor Mod(Operand a, Operand b) => Apply("mod", [a, b]);

    /// <summary>The powers.</summary>
    public static Tensor Pow(Operand a, Operand b) => Apply("pow", [a, b]);

    /// <summary>The larger of each pair.</summary>
    public static Tensor Maximum(Operand a, Operand b) => Apply("maximum", [a, b]);

    /// <summary>The smaller of each pair.</summary>
    public static Tensor Minimum(Operand a, Operand b) => Apply("minimum", [a, b]);

    /// <summary>The angles of the points (b, a).</summary>
    public static Tensor Atan2(Operand a, Operand b) => Apply("atan2", [a, b]);

    /// <summary>Where they are equal.</summary>
    public static Tensor Equal(Operand a, Operand b) => Apply("equal", [a, b]);

    /// <summary>Where they differ.</summary>
    public static Tensor NotEqual(Operand a, Operand b) => Apply("not_equal", [a, b]);

    /// <summary>Where the first is less.</summary>
    public static Tensor Less(Operand a, Operand b) => Apply("less", [a, b]);

    /// <summary>Where the first is not more.</summary>
    public static Tensor LessEqual(Operand a, Operand b) => Apply("less_equal", [a, b]);

    /// <summary>Where the first is more.</summary>
    public static Tensor Greater(Operand a, Operand b) => Apply("greater", [a, b]);

    /// <summary>Where the first is not less.</summary>
    public static Tensor GreaterEqual(Operand a, Operand b) => Apply("greater_equal", [a, b]);

    /// <summary>Where both are true.</summary>
    public static Tensor LogicalAnd(Operand a, Operand b) => Apply("logical_and", [a, b]);

    /// <summary>Where either is true.</summary>
    public static Tensor LogicalOr(Operand a, Operand b) => Apply("logical_or", [a, b]);

    /// <summary>Where just one is true.</summary>
    public static Tensor LogicalXor(Operand a, Operand b) => Apply("logical_xor", [a, b]);

    /// <summary>The negatives.</summary>
    public static Tensor Negative(TensorLike x) => Apply("negative", [x]);

    /// <summary>The magnitudes.</summary>
    public static Tensor Abs(TensorLike x) => Apply("abs", [x]);

    /// <summary>The signs, as -1, 0 or 1.</summary>
    public static Tensor Sign(TensorLike x) => Apply("sign", [x]);

    /// <summary>The squares.</summary>
    public static Tensor Square(TensorLike x) => Apply("square", [x]);

    /// <summary>One over each.</summary>
    public static Tensor Reciprocal(TensorLike x) => Apply("reciprocal", [x]);

    /// <summary>The square roots.</summary>
    public static Tensor Sqrt(TensorLike x) => Apply("sqrt", [x]);

    /// <summary>One over the square roots.</summary>
    public static Tensor Rsqrt(TensorLike x) => Apply("rsqrt", [x]);

    /// <summary>The powers of e.</summary>
    public static Tensor Exp(TensorLike x) => Apply("exp", [x]);

    /// <summary>The powers of e, less 1, exact near 0.</summary>
    public static Tensor Expm1(TensorLike x) => Apply("expm1", [x]);

    /// <summary>The natural logarithms.</summary>
    public static Tensor Log(TensorLike x) => Apply("log", [x]);

    /// <summary>The logarithms to base 2.</summary>
    public static Tensor Log2(TensorLike x) => Apply("log2", [x]);

    /// <summary>The logarithms to base 10.</summary>
    public static Tensor Log10(TensorLike x) => Apply("log10", [x]);

    /// <summary>The natural logarithms of 1 more, exact near 0.</summary>
    public static Tensor Log1p(TensorLike x) => Apply("log1p", [x]);

    /// <summary>The sines.</summary>
    public static Tensor Sin(TensorLike x) => Apply("sin", [x]);

    /// <summary>The cosines.</summary>
    public static Tensor Cos(TensorLike x) => Apply("cos", [x]);

    /// <summary>The tangents.</summary>
    public static Tensor Tan(TensorLike x) => Apply("tan", [x]);

    /// <summary>The inverse sines.</summary>
    public static Tensor Asin(TensorLike x) => Apply("asin", [x]);

    /// <summary>The inverse cosines.</summary>
    public static Tensor Acos(TensorLike x) => Apply("acos", [x]);

    /// <summary>The inverse tangents.</summary>
    public static Tensor Atan(TensorLike x) => Apply("atan", [x]);

    /// <summary>The hyperbolic sines.</summary>
    public static Tensor Sinh(TensorLike x) => Apply("sinh", [x]);

    /// <summary>The hyperbolic cosines.</summary>
    public static Tensor Cosh(TensorLike x) => Apply("cosh", [x]);

    /// <summary>The hyperbolic tangents.</summary>
    public static Tensor Tanh(TensorLike x) => Apply("tanh", [x]);

    /// <summary>The error function.</summary>
    public static Tensor Erf(TensorLike x) => Apply("erf", [x]);

    /// <summary>Each rounded down.</summary>
    public static Tensor Floor(TensorLike x) => Apply("floor", [x]);

    /// <summary>Each rounded up.</summary>
    public static Tensor Ceil(TensorLike x) => Apply("ceil", [x]);

    /// <summary>Where it is not a number.</summary>
    public static Tensor IsNaN(TensorLike x) => Apply("isnan", [x]);

    /// <summary>Where it is infinite.</summary>
    public static Tensor IsInfinity(TensorLike x) => Apply("isinf", [x]);

    /// <summary>Where it is neither infinite nor NaN.</summary>
    public static Tensor IsFinite(TensorLike x) => Apply("isfinite", [x]);

    /// <summary>Where it is false.</summary>
    public static Tensor LogicalNot(TensorLike x) => Apply("logical_not", [x]);

    /// <summary>Each, or 0 if that is more.</summary>
    public static Tensor Relu(TensorLike x) => Apply("relu", [x]);

    /// <summary>The logistic function.</summary>
    public static Tensor Sigmoid(TensorLike x) => Apply("sigmoid", [x]);

    /// <summary>Each times its sigmoid.</summary>
    public static Tensor Silu(TensorLike x) => Apply("silu", [x]);

    /// <summary>A smooth relu.</summary>
    public static Tensor Softplus(TensorLike x) => Apply("softplus", [x]);

    /// <summary>The same values, which gradients take for constants.</summary>
    public static Tensor StopGradient(TensorLike x) => Apply("stop_gradient", [x]);

    /// <summary>Each rounded, halves to the even neighbour.</summary>
    public static Tensor Round(TensorLike x, int decimals = 0) => Apply("round", [x], ("decimals", decimals));

    /// <summary>Each kept between two bounds.</summary>
    public static Tensor Clip(TensorLike x, Operand low, Operand high) => Apply("clip", [x, low, high]);

    /// <summary>The first where the condition holds, and the second elsewhere.</summary>
    public static Tensor Where(TensorLike condition, Operand a, Operand b) => Apply("where", [condition, a, b]);

    /// <summary>Where they differ by at most <c>atol + rtol * |b|</c>.</summary>
    public static Tensor IsClose(Operand a, Operand b, double rtol = 1e-5, double atol = 1e-8) =>
        Apply("isclose", [a, b], ("rtol", rtol), ("atol", atol));

    /// <summary>Whether they are close everywhere, as a scalar.</summary>
    public static Tensor AllClose(Operand a, Operand b, double rtol = 1e-5, double atol = 1e-8) =>
        Apply("allclose", [a, b], ("rtol", rtol), ("atol", atol));

    /// <summary>A relu with a slope below 0.</summary>
    public static Tensor LeakyRelu(TensorLike x, double alpha = 0.2) => Apply("leaky_relu", [x], ("alpha", alpha));

    /// <summary>Each times the normal distribution's share below it.</summary>
    public static Tensor Gelu(TensorLike x, bool approximate = false) =>
        Apply("gelu", [x], ("approximate", approximate));

    /// <summary>The values in another dtype.</summary>
    public static Tensor Cast(TensorLike x, DType dtype) => Apply("cast", [x, dtype]);
}
