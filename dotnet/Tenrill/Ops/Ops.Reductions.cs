namespace Tenrill;

public static partial class Ops
{
    /// <summary>The sums.</summary>
    public static Tensor Sum(TensorLike x, Axes axis = default, bool keepDims = false) =>
        Apply("sum", [x], ("axis", axis), ("keepdims", keepDims));

    /// <summary>The products.</summary>
    public static Tensor Prod(TensorLike x, Axes axis = default, bool keepDims = false) =>
        Apply("prod", [x], ("axis", axis), ("keepdims", keepDims));

    /// <summary>The means.</summary>
    public static Tensor Mean(TensorLike x, Axes axis = default, bool keepDims = false) =>
        Apply("mean", [x], ("axis", axis), ("keepdims", keepDims));

    /// <summary>The largest values.</summary>
    public static Tensor Max(TensorLike x, Axes axis = default, bool keepDims = false) =>
        Apply("max", [x], ("axis", axis), ("keepdims", keepDims));

    /// <summary>The smallest values.</summary>
    public static Tensor Min(TensorLike x, Axes axis = default, bool keepDims = false) =>
        Apply("min", [x], ("axis", axis), ("keepdims", keepDims));

    /// <summary>Whether all are true.</summary>
    public static Tensor All(TensorLike x, Axes axis = default, bool keepDims = false) =>
        Apply("all", [x], ("axis", axis), ("keepdims", keepDims));

    /// <summary>Whether any is true.</summary>
    public static Tensor Any(TensorLike x, Axes axis = default, bool keepDims = false) =>
        Apply("any", [x], ("axis", axis), ("keepdims", keepDims));

    /// <summary>The middle values.</summary>
    public static Tensor Median(TensorLike x, Axes axis = default, bool keepDims = false) =>
        Apply("median", [x], ("axis", axis), ("keepdims", keepDims));

    /// <summary>The logarithms of the sums of the powers of e.</summary>
    public static Tensor LogSumExp(TensorLike x, Axes axis = default, bool keepDims = false) =>
        Apply("logsumexp", [x], ("axis", axis), ("keepdims", keepDims));

    /// <summary>The variances.</summary>
    public static Tensor Var(TensorLike x, Axes axis = default, bool keepDims = false, int ddof = 0) =>
        Apply("var", [x], ("axis", axis), ("keepdims", keepDims), ("ddof", ddof));

    /// <summary>The standard deviations.</summary>
    public static Tensor Std(TensorLike x, Axes axis = default, bool keepDims = false, int ddof = 0) =>
        Apply("std", [x], ("axis", axis), ("keepdims", keepDims), ("ddof", ddof));

    /// <summary>The int64 positions of the largest values; with no axis, in the flattened tensor.</summary>
    public static Tensor ArgMax(TensorLike x, int? axis = null, bool keepDims = false) =>
        Apply("argmax", [x], ("axis", axis), ("keepdims", keepDims));

    /// <summary>The int64 positions of the smallest values; with no axis, in the flattened tensor.</summary>
    public static Tensor ArgMin(TensorLike x, int? axis = null, bool keepDims = false) =>
        Apply("argmin", [x], ("axis", axis), ("keepdims", keepDims));

    /// <summary>The running sums; with no axis, of the flattened tensor.</summary>
    public static Tensor CumSum(TensorLike x, int? axis = null) => Apply("cumsum", [x], ("axis", axis));

    /// <summary>Probabilities from scores.</summary>
    public static Tensor Softmax(TensorLike x, int axis = -1) => Apply("softmax", [x], ("axis", axis));

    /// <summary>Their logarithms.</summary>
    public static Tensor LogSoftmax(TensorLike x, int axis = -1) => Apply("log_softmax", [x], ("axis", axis));

    /// <summary>The values in order.</summary>
    public static Tensor Sort(TensorLike x, int axis = -1, bool descending = false) =>
        Apply("sort", [x], ("axis", axis), ("descending", descending));

    /// <summary>The positions that put the values in order.</summary>
    public static Tensor ArgSort(TensorLike x, int axis = -1, bool descending = false) =>
        Apply("argsort", [x], ("axis", axis), ("descending", descending));

    /// <summary>Each value once, in order.</summary>
    public static Tensor Unique(TensorLike x) => Apply("unique", [x]);

    /// <summary>A row with the position of each element that is not zero.</summary>
    public static Tensor ArgWhere(TensorLike x) => Apply("argwhere", [x]);

    /// <summary>The largest values, the largest first, and their positions.</summary>
    public static (Tensor Values, Tensor Indices) TopK(TensorLike x, long k, int axis = -1)
    {
        Tensor[] both = ApplyAll("top_k", [x, k], ("axis", axis));
        return (both[0], both[1]);
    }
}
