using System.Runtime.InteropServices.Marshalling;

namespace Tenrill.Interop;

/// <summary>Passes a string as UTF-8, and refuses one that C would cut short.</summary>
[CustomMarshaller(typeof(string), MarshalMode.ManagedToUnmanagedIn, typeof(CText))]
internal static unsafe class CText
{
    public static string? Checked(string? text) =>
        text is not null && text.Contains('\0')
            ? throw new ArgumentException("A name or a path has a null character in it.")
            : text;

    public static byte* ConvertToUnmanaged(string? text) =>
        Utf8StringMarshaller.ConvertToUnmanaged(Checked(text));

    public static void Free(byte* text) => Utf8StringMarshaller.Free(text);
}
