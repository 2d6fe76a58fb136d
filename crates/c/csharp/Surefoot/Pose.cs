using System;
using System.Numerics;

namespace Surefoot;

/// <summary>A character as it is drawn. One can serve any number in turn, on one thread at a time.</summary>
public sealed class Pose() : Resource(Create(), Native.sf_pose_free)
{
    private PoseView view;

    /// <summary>Where its model goes.</summary>
    public Vec3 Position => view.Position;

    /// <summary>The radians about Y that its model is turned by.</summary>
    public double Yaw => view.Yaw;

    /// <summary>How many joints it has.</summary>
    public int JointCount => (int)view.JointCount;

    /// <summary>From a joint's space to the model's. It is read straight from the library's memory.</summary>
    public Matrix4x4 this[int joint]
    {
        get
        {
            var matrix = Matrices[joint];
            GC.KeepAlive(this);
            return matrix;
        }
    }

    // Private, since a span could outlive the memory. .NET's rows are the library's columns.
    private unsafe ReadOnlySpan<Matrix4x4> Matrices
    {
        get
        {
            ObjectDisposedException.ThrowIf(Bits == 0, this);
            return new((void*)view.Matrices, JointCount);
        }
    }

    /// <summary>Becomes a character's, a share of the way from the tick before its last to its last.</summary>
    public void Write(Character character, double alpha = 1)
    {
        view = default;
        Native.CharacterPose(character.World, character.Id, alpha, this, out var written);
        view = written;
    }

    /// <summary>Writes all its matrices, such as to a buffer for skinning.</summary>
    public void CopyTo(Span<Matrix4x4> matrices)
    {
        Matrices.CopyTo(matrices);
        GC.KeepAlive(this);
    }

    /// <summary>Writes each joint of a definition in its parent's space, for an engine with bones of its own.</summary>
    public unsafe void CopyLocalsTo(CharacterDef def, Span<Transform> locals)
    {
        Native.PoseLocals(this, def, out var first, out var count);
        new ReadOnlySpan<Transform>((void*)first, (int)count).CopyTo(locals);
    }

    private static ulong Create()
    {
        Native.PoseNew(out var bits);
        return bits;
    }
}
