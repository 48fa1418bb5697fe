namespace Tenrill;

public static partial class Ops
{
    /// <summary>Images [batch, height, width, in] convolved with a filter [height, width, in, out]. The padding is "valid" or "same".</summary>
    public static Tensor Conv2D(TensorLike x, TensorLike filter, int strides = 1, string padding = "valid", int dilations = 1) =>
        Apply("conv2d", [x, filter], ("strides", strides), ("padding", padding), ("dilations", dilations));

    /// <summary>The largest value in each window. By default the windows do not overlap.</summary>
    public static Tensor MaxPool2D(TensorLike x, int window, int? strides = null, string padding = "valid") =>
        Apply("max_pool2d", [x, window], ("strides", strides), ("padding", padding));

    /// <summary>The mean of each window.</summary>
    public static Tensor AvgPool2D(TensorLike x, int window, int? strides = null, string padding = "valid") =>
        Apply("avg_pool2d", [x, window], ("strides", strides), ("padding", padding));

    /// <summary>Images at another size, as <c>tf.image.resize</c> makes them.</summary>
    public static Tensor Resize(TensorLike images, long height, long width, string method = "bilinear", bool antialias = false) =>
        Apply("image::resize", [images, height, width], ("method", method), ("antialias", antialias));

    /// <summary>The uint8 pixels of a PNG, JPEG, BMP or GIF file, with its own number of channels by default.</summary>
    public static Tensor DecodeImage(byte[] file, int channels = 0)
    {
        using var contents = Tensor.FromByteStrings([file], []);
        return Apply("image::decode_image", [contents], ("channels", channels));
    }
}
