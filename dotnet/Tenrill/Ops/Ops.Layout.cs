namespace Tenrill;

public static partial class Ops
{
    /// <summary>Its sizes as a tensor, which in a graph has those that are unknown too.</summary>
    public static Tensor ShapeOf(TensorLike x) => Apply("shape", [x]);

    /// <summary>The same elements under another shape, of which one size can be -1.</summary>
    public static Tensor Reshape(TensorLike x, Shape shape) => Apply("reshape", [x, shape]);

    /// <summary>The same elements under the sizes in a tensor.</summary>
    public static Tensor Reshape(TensorLike x, TensorLike sizes) => Apply("reshape", [x, sizes]);

    /// <summary>The elements as a vector.</summary>
    public static Tensor Flatten(TensorLike x) => Apply("flatten", [x]);

    /// <summary>Without these axes of size 1, or without all.</summary>
    public static Tensor Squeeze(TensorLike x, Axes axis = default) => Apply("squeeze", [x], ("axis", axis));

    /// <summary>With new axes of size 1.</summary>
    public static Tensor ExpandDims(TensorLike x, Axes axis) => Apply("expand_dims", [x, axis]);

    /// <summary>Repeated to fill a shape.</summary>
    public static Tensor BroadcastTo(TensorLike x, Shape shape) => Apply("broadcast_to", [x, shape]);

    /// <summary>With its axes in another order, by default the reverse.</summary>
    public static Tensor Transpose(TensorLike x, Axes order = default) => Apply("transpose", [x], ("order", order));

    /// <summary>With two axes exchanged.</summary>
    public static Tensor SwapAxes(TensorLike x, int a, int b) => Apply("swapaxes", [x, a, b]);

    /// <summary>With one axis elsewhere.</summary>
    public static Tensor MoveAxis(TensorLike x, int source, int destination) =>
        Apply("moveaxis", [x, source, destination]);

    /// <summary>Backwards along some axes.</summary>
    public static Tensor Flip(TensorLike x, Axes axis = default) => Apply("flip", [x], ("axis", axis));

    /// <summary>Joined along an axis that they have.</summary>
    public static Tensor Concat(IEnumerable<TensorLike> tensors, int axis = 0) => Apply("concat", [tensors], ("axis", axis));

    /// <summary>Joined along a new axis.</summary>
    public static Tensor Stack(IEnumerable<TensorLike> tensors, int axis = 0) => Apply("stack", [tensors], ("axis", axis));

    /// <summary>Its slices along an axis.</summary>
    public static Tensor[] Unstack(TensorLike x, int axis = 0) => ApplyAll("unstack", [x], ("axis", axis));

    /// <summary>Cut into equal parts.</summary>
    public static Tensor[] Split(TensorLike x, int parts, int axis = 0) => ApplyAll("split", [x, parts], ("axis", axis));

    /// <summary>The whole, so many times along each axis.</summary>
    public static Tensor Tile(TensorLike x, long[] repeats) => Apply("tile", [x, repeats]);

    /// <summary>Each element so many times; with no axis, flattened.</summary>
    public static Tensor Repeat(TensorLike x, long repeats, int? axis = null) =>
        Apply("repeat", [x, repeats], ("axis", axis));

    /// <summary>With a value before and after it along each axis.</summary>
    public static Tensor Pad(TensorLike x, (long Before, long After)[] widths, Operand? value = null) =>
        Apply("pad", [x, widths.Select(each => each.Before), widths.Select(each => each.After), value ?? 0]);

    /// <summary>The slices at some positions.</summary>
    public static Tensor Gather(TensorLike x, TensorLike indices, int axis = 0) =>
        Apply("gather", [x, indices], ("axis", axis));

    /// <summary>The element at each position, such as those that <see cref="ArgSort"/> gives.</summary>
    public static Tensor TakeAlongAxis(TensorLike x, TensorLike indices, int axis = -1) =>
        Apply("take_along_axis", [x, indices], ("axis", axis));
}
