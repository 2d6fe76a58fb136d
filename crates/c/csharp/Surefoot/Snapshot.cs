using System;
using System.Runtime.InteropServices;

namespace Surefoot;

/// <summary>A whole world, as it was. It shares the level, so it is quick to take.</summary>
public sealed class Snapshot : Resource
{
    /// <summary>That of an empty world.</summary>
    public Snapshot() : this(Empty()) { }

    private Snapshot(ulong bits) : base(bits, Native.sf_snapshot_free) { }

    /// <summary>Reads a saved game. It holds no rigs, so give the definitions of its characters.</summary>
    public static Snapshot FromBytes(byte[] bytes, params CharacterDef[] defs)
    {
        ulong[] handles = Array.ConvertAll(defs, def => def.Bits);
        Native.SnapshotFromBytes(bytes, (nuint)bytes.Length, handles, (nuint)handles.Length, out var bits);
        GC.KeepAlive(defs);
        return new(bits);
    }

    /// <summary>As a saved game, which later releases read.</summary>
    public byte[] ToBytes()
    {
        Native.SnapshotToBytes(this, out var first, out var count);
        byte[] bytes = new byte[count];
        Marshal.Copy(first, bytes, 0, bytes.Length);
        return bytes;
    }

    /// <summary>What its bytes named that today's definitions lack, and what was done about that.</summary>
    public string[] GetNotes()
    {
        Native.SnapshotNotes(this, out var notes, out var count);
        return Native.ReadLines(notes, count);
    }

    private static ulong Empty()
    {
        Native.SnapshotNew(out var bits);
        return bits;
    }
}
