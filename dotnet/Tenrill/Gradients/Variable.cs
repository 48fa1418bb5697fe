using Tenrill.Interop;

namespace Tenrill;

/// <summary>A tensor that can be replaced. Ops read it wherever they take a tensor. No <see cref="DisposeScope"/> disposes it.</summary>
public sealed class Variable : TensorLike
{
    /// <summary>A new one. While a graph is being built, it becomes part of that.</summary>
    /// <param name="value">Its first value. Shared memory is copied.</param>
    /// <param name="trainable">Whether tapes watch it without being asked.</param>
    /// <param name="name">What messages and graphs call it.</param>
    public Variable(Tensor value, bool trainable = true, string? name = null)
        : this(Create(value, trainable, name))
    {
    }

    internal Variable(nint owned)
        : base(owned)
    {
        Native.tenrill_variable_info(Handle, out NativeInfo info).Check();
        (Name, DType, Shape) = (Native.TextAt(info.Name), info.DType, info.Shape.ToShape());
        Handle.Report(BytesOf(info));
    }

    /// <summary>The name that it was given.</summary>
    public string Name { get; }

    /// <inheritdoc/>
    public override DType DType { get; }

    /// <inheritdoc/>
    public override Shape Shape { get; }

    /// <summary>Whether tapes watch it without being asked.</summary>
    public bool IsTrainable
    {
        get
        {
            Native.tenrill_variable_info(Handle, out NativeInfo info).Check();
            return info.Flags.HasFlag(InfoFlags.Trainable);
        }
    }

    /// <summary>Its value now, which later changes leave alone.</summary>
    public Tensor Read()
    {
        Native.tenrill_variable_read(Handle, out nint value).Check();
        return new(value);
    }

    /// <summary>Replaces its value. A number is given to every element.</summary>
    public void Assign(Operand value)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_variable_assign(Handle, arguments.Value(value)).Check();
    }

    /// <summary>Adds to it, as one step that no other update splits.</summary>
    public void AssignAdd(Operand value)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_variable_assign_add(Handle, arguments.Value(value)).Check();
    }

    /// <summary>Subtracts from it, likewise.</summary>
    public void AssignSub(Operand value)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_variable_assign_sub(Handle, arguments.Value(value)).Check();
    }

    /// <summary>The resource tensor that the <see cref="Raw"/> ops on variables take.</summary>
    public Tensor GetResource()
    {
        Native.tenrill_variable_resource(Handle, out nint resource).Check();
        return new(resource);
    }

    /// <summary>What a <see cref="Session"/> must run before a graph's variable is used.</summary>
    public Operation GetInitializer()
    {
        Native.tenrill_variable_initializer(Handle, out nint initializer).Check();
        return new(initializer);
    }

    /// <summary>Its name, dtype and shape.</summary>
    public override string ToString() => $"{Name}: {DType}{Shape}";

    private static nint Create(Tensor value, bool trainable, string? name)
    {
        using var arguments = Arguments.Rent();
        Native.tenrill_variable_new(HandleOf(value), arguments.Options(("trainable", trainable), ("name", name)), out nint variable).Check();
        return variable;
    }
}
