namespace Tenrill;

public static partial class Ops
{
    /// <summary>The matrix product, over the last two axes.</summary>
    public static Tensor MatMul(TensorLike a, TensorLike b, bool transposeA = false, bool transposeB = false) =>
        Apply("matmul", [a, b], ("transpose_a", transposeA), ("transpose_b", transposeB));

    /// <summary>NumPy's dot product.</summary>
    public static Tensor Dot(TensorLike a, TensorLike b) => Apply("dot", [a, b]);

    /// <summary>The product of each element of one with each of the other.</summary>
    public static Tensor Outer(TensorLike a, TensorLike b) => Apply("outer", [a, b]);

    /// <summary>A sum of products in Einstein's notation, such as "ij,jk->ik".</summary>
    public static Tensor Einsum(string equation, params TensorLike[] operands) => Apply("einsum", [equation, operands]);
}
