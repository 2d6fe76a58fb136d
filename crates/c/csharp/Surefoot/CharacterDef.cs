using System.Collections.Generic;

namespace Surefoot;

/// <summary>A kind of character: a rig, its clips and its settings. Its characters outlive it.</summary>
public sealed class CharacterDef : Resource
{
    private CharacterDef(ulong bits) : base(bits, Native.sf_def_free)
    {
        Native.DefJoints(this, out var joints, out var count);
        Joints = Native.Read<Joint>(joints, count);
        Native.DefClips(this, out var clips, out count);
        Clips = Native.Read<Clip>(clips, count);
        Native.DefNotes(this, out var notes, out count);
        Notes = Native.ReadLines(notes, count);
    }

    /// <summary>In the order of a pose's.</summary>
    public IReadOnlyList<Joint> Joints { get; }

    /// <summary>Events and states tell a clip by its index among these.</summary>
    public IReadOnlyList<Clip> Clips { get; }

    /// <summary>What was left out of its files, or is off for want of a bone or a clip.</summary>
    public IReadOnlyList<string> Notes { get; }

    /// <summary>The built-in character.</summary>
    public static CharacterDef Mannequin()
    {
        Native.DefMannequin(out var bits);
        return new(bits);
    }

    /// <summary>Reads a model or a character file: from the files that are given, or else from the disk.</summary>
    public static CharacterDef Load(string path, IReadOnlyDictionary<string, byte[]>? files = null) =>
        new(Native.Load(files, (all, count, out bits) => Native.DefLoad(path, all, count, out bits)));
}
