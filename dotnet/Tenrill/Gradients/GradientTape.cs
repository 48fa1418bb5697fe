using Tenrill.Interop;

namespace Tenrill;

/// <summary>Records this thread's ops from now on, to differentiate them. Only this thread can use it.</summary>
/// <param name="persistent">Keep the record after a gradient, so that there can be another.</param>
/// <param name="watchVariables">Watch every trainable variable that is read.</param>
public sealed class GradientTape(bool persistent = false, bool watchVariables = true) : NativeObject(Create(persistent, watchVariables))
{
    /// <summary>Records what is computed from it.</summary>
    public void Watch(TensorLike source) => Native.tenrill_tape_watch(Handle, HandleOf(source)).Check();

    /// <summary>Stops recording. Gradients can still be taken.</summary>
    public void Stop() => Native.tenrill_tape_stop(Handle).Check();

    /// <summary>The gradient of the sum of the target's elements; null if it does not depend on the source.</summary>
    public Tensor? Gradient(Tensor target, TensorLike source) => Gradient(target, [source])[0];

    /// <summary>The gradient for each source.</summary>
    /// <param name="target">What is differentiated.</param>
    /// <param name="sources">Watched tensors, and variables.</param>
    /// <param name="outputGradient">The weight of each of the target's elements in the sum.</param>
    public Tensor?[] Gradient(Tensor target, IEnumerable<TensorLike> sources, Tensor? outputGradient = null)
    {
        using var arguments = Arguments.Rent();
        NativeValues options = arguments.Options(("output_gradients", outputGradient));
        Native.tenrill_tape_gradient(Handle, arguments.Of([target]), arguments.Of([.. sources]), options, out nint gradients).Check();
        return Results.Gradients(gradients);
    }

    private static nint Create(bool persistent, bool watchVariables)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_tape_new(arguments.Options(("persistent", persistent), ("watch_variables", watchVariables)), out nint tape).Check();
        return tape;
    }
}
