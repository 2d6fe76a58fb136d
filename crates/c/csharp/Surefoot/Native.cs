using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Surefoot;

/// <summary>A failed call, with the library's message. It has changed nothing.</summary>
public sealed class SurefootException(Status status, string? message) : Exception(message)
{
    /// <summary>Which kind of failure it is.</summary>
    public Status Status { get; } = status;
}

/// <summary>Something of the library's. Once it is disposed of, its use throws.</summary>
public abstract class Resource : IDisposable
{
    private readonly Func<ulong, Status> free;

    private protected Resource(ulong bits, Func<ulong, Status> free) => (Bits, this.free) = (bits, free);

    /// <summary>Frees it, if it has not been disposed of.</summary>
    ~Resource() => free?.Invoke(Bits);

    internal ulong Bits { get; private set; }

    /// <inheritdoc/>
    public void Dispose()
    {
        free(Bits);
        Bits = 0;
        GC.SuppressFinalize(this);
    }
}

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
internal delegate void Listener(IntPtr user, IntPtr heard);

internal static partial class Native
{
    private const string Library = "surefoot_c";

    internal delegate void Loader(File[] files, nuint count, out ulong bits);

    /// <summary>Copies an array that is lent.</summary>
    internal static T[] Read<T>(IntPtr first, nuint count) where T : struct
    {
        var (items, size) = (new T[count], Marshal.SizeOf<T>());
        for (int index = 0; index < items.Length; index++)
        {
            items[index] = Marshal.PtrToStructure<T>(first + index * size);
        }
        return items;
    }

    internal static string[] ReadLines(IntPtr first, nuint count) =>
        Array.ConvertAll(Read<IntPtr>(first, count), line => Marshal.PtrToStringUTF8(line)!);

    /// <summary>Keeps the files' bytes in place while they are read.</summary>
    internal static ulong Load(IReadOnlyDictionary<string, byte[]>? contents, Loader load)
    {
        var (pins, files) = (new List<GCHandle>(), new List<File>());
        try
        {
            foreach (var (path, bytes) in contents ?? new Dictionary<string, byte[]>())
            {
                pins.Add(GCHandle.Alloc(bytes, GCHandleType.Pinned));
                files.Add(new File { Path = path, Bytes = pins[^1].AddrOfPinnedObject(), Size = (nuint)bytes.Length });
            }
            load([.. files], (nuint)files.Count, out ulong bits);
            return bits;
        }
        finally
        {
            pins.ForEach(pin => pin.Free());
        }
    }

    private static void Check(Status status)
    {
        if (status != Status.Ok)
        {
            throw new SurefootException(status, Marshal.PtrToStringUTF8(sf_last_error()));
        }
    }

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    private static extern IntPtr sf_last_error();
}
