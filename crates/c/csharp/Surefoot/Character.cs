using System;
using System.Runtime.InteropServices;

namespace Surefoot;

/// <summary>A character of a world. Its input holds until it is changed.</summary>
public readonly record struct Character(World World, CharacterId Id)
{
    /// <summary>As the last tick left it.</summary>
    public unsafe CharacterState GetState()
    {
        // It is written as the library lays it out, and aligned as its numbers are.
        double* state = stackalloc double[Marshal.SizeOf<CharacterState>() / sizeof(double)];
        Native.CharacterState(World, Id, (IntPtr)state);
        return Marshal.PtrToStructure<CharacterState>((IntPtr)state);
    }

    /// <summary>Its kind, as a new object.</summary>
    public CharacterDef GetDef()
    {
        Native.CharacterDef(World, Id, out var bits);
        return new(bits);
    }

    /// <summary>Those of its feet that are planted.</summary>
    public Footprint[] GetFootprints()
    {
        Native.CharacterFootprints(World, Id, out var footprints, out var count);
        return Native.Read<Footprint>(footprints, count);
    }

    /// <summary>Whether it has the room to stand up.</summary>
    public bool CanStand()
    {
        Native.CharacterCanStand(World, Id, out bool canStand);
        return canStand;
    }

    /// <summary>Sets its wished velocity along X and Z, in m/s.</summary>
    public void Move(double x, double z) => Native.CharacterMove(World, Id, x, z);

    /// <summary>Holds or releases crouch. It stands up only where it has the room.</summary>
    public void Crouch(bool isHeld = true) => Native.CharacterCrouch(World, Id, isHeld);

    /// <summary>Presses jump, or releases it to cut the jump short.</summary>
    public void Jump(bool isPressed = true) => Native.CharacterJump(World, Id, isPressed);

    /// <summary>Gives it any input, as a JSON list of commands: <c>[{"face": 1.57}, "dash"]</c>.</summary>
    public void Input(string json) => Native.CharacterInput(World, Id, json);

    /// <summary>Plays the clip of that name. It ends with one event that says so.</summary>
    public void Play(string clip, PlayOptions options = default) => Native.CharacterPlay(World, Id, clip, options);

    /// <summary>Fades out what plays on a layer. With none, locomotion resumes.</summary>
    public void Stop(string? layer = null, double seconds = 0.2) => Native.CharacterStop(World, Id, layer, seconds);

    /// <summary>Sets the collision layers that it is on, and those that it meets: a bit for each.</summary>
    public void SetLayers(uint layers, uint mask) => Native.CharacterSetLayers(World, Id, layers, mask);

    /// <summary>Removes it.</summary>
    public void Despawn() => Native.CharacterDespawn(World, Id);
}

/// <summary>Steers one character to a goal. It is no part of a snapshot: to roll it back, keep a clone beside that.</summary>
public sealed class Follower : Resource
{
    /// <summary>One who goes at a speed in m/s; 0 stands for the character's own.</summary>
    public Follower(Vec3 goal, double speed = 0) : this(Create(goal, speed)) { }

    private Follower(ulong bits) : base(bits, Native.sf_follower_free) { }

    /// <summary>Another, which is as far on its way.</summary>
    public Follower Clone()
    {
        Native.FollowerClone(this, out var bits);
        return new(bits);
    }

    /// <summary>This may be done in every tick, to chase something.</summary>
    public void SetGoal(Vec3 goal) => Native.FollowerSetGoal(this, goal);

    /// <summary>Gives a character its input for the next tick.</summary>
    public Progress Steer(Character character, double dt)
    {
        Native.FollowerSteer(this, character.World, character.Id, dt, out var progress);
        return progress;
    }

    /// <summary>Stops its character on the way, and gives that back the stance that it had.</summary>
    public void Stop(Character character) => Native.FollowerStop(this, character.World, character.Id);

    private static ulong Create(Vec3 goal, double speed)
    {
        Native.FollowerNew(goal, speed, out var bits);
        return bits;
    }
}
