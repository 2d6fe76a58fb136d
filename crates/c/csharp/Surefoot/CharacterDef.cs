using System.Collections.Generic;

namespace Surefoot;

/// <summary>A kind of character: a rig, its clips and its settings. Its characters outlive it.</summary>
public sealed class CharacterDef : Resource
{
    internal CharacterDef(ulong bits) : base(bits, Native.sf_def_free)
    {
        Native.DefJoints(this, out var joints, out var count);
        Joints = Native.Read<Joint>(joints, count);
        Native.DefClips(this, out var clips, out count);
        Clips = Native.Read<Clip>(clips, count);
        Native.DefRoles(this, out var roles, out count);
        Roles = Native.Read<Role>(roles, count);
        Native.DefBodySettings(this, out var body);
        Body = body;
        Native.DefGuesses(this, out var guesses, out count);
        Guesses = Native.Read<Guess>(guesses, count);
        Native.DefNotes(this, out var notes, out count);
        Notes = Native.ReadLines(notes, count);
    }

    /// <summary>In the order of a pose's.</summary>
    public IReadOnlyList<Joint> Joints { get; }

    /// <summary>Events and states tell a clip by its index among these.</summary>
    public IReadOnlyList<Clip> Clips { get; }

    /// <summary>The parts of locomotion and of moves that have a clip.</summary>
    public IReadOnlyList<Role> Roles { get; }

    /// <summary>The main settings that its characters start with.</summary>
    public BodySettings Body { get; }

    /// <summary>What was guessed about its model.</summary>
    public IReadOnlyList<Guess> Guesses { get; }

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
