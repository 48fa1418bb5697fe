using System.Text.Unicode;
using Tenrill.Interop;

namespace Tenrill;

/// <summary>A node of a graph.</summary>
public sealed class Operation : NativeObject
{
    internal Operation(nint owned)
        : base(owned)
    {
        Native.tenrill_operation_info(Handle, out nint list).Check();
        Dictionary<string, string> info = Results.NamedTexts(list);
        (Name, Type, Device) = (info["name"], info["type"], info["device"]);
    }

    /// <summary>Its name, which is unique in its graph.</summary>
    public string Name { get; }

    /// <summary>The op or function that it runs, such as "MatMul".</summary>
    public string Type { get; }

    /// <summary>The device that it was given; empty if TensorFlow chooses.</summary>
    public string Device { get; }

    /// <summary>The symbolic tensors that it takes.</summary>
    public Tensor[] GetInputs()
    {
        Native.tenrill_operation_inputs(Handle, out nint tensors).Check();
        return Results.Tensors(tensors);
    }

    /// <summary>The symbolic tensors that it gives.</summary>
    public Tensor[] GetOutputs()
    {
        Native.tenrill_operation_outputs(Handle, out nint tensors).Check();
        return Results.Tensors(tensors);
    }

    /// <summary>The operations that must run before it, beyond those that give its inputs.</summary>
    public Operation[] GetControlInputs()
    {
        Native.tenrill_operation_control_inputs(Handle, out nint operations).Check();
        return Results.Operations(operations);
    }

    /// <summary>The names of its attributes.</summary>
    public string[] GetAttributeNames()
    {
        Native.tenrill_operation_attribute_names(Handle, out nint names).Check();
        return Results.Texts(names);
    }

    /// <summary>
    /// An attribute: a bool, long, float, string, <see cref="DType"/>, <see cref="Shape"/> or <see cref="Tensor"/>, or
    /// an <c>object[]</c> of them. A function is given as its name, and text that is not UTF-8 as a <c>byte[]</c>.
    /// </summary>
    public object GetAttribute(string name)
    {
        Native.tenrill_operation_attribute(Handle, name, out nint list, out int isList).Check();
        object[] values = Results.Take<object>(list, static value => value.Kind switch
        {
            ValueKind.Bool => value.Integer != 0,
            ValueKind.Int => value.Integer,
            ValueKind.Float => (float)value.Real,
            ValueKind.DType => (DType)value.Integer,
            ValueKind.Shape => value.Shape.ToShape(),
            ValueKind.Handle => new Tensor(value.Handle),
            _ => Utf8.IsValid(value.Text.Span) ? value.Text.ToString() : value.Text.Span.ToArray(),
        });
        return isList == 0 && values.Length == 1 ? values[0] : values;
    }

    /// <summary>Its name and its type.</summary>
    public override string ToString() => $"{Name} ({Type})";
}
